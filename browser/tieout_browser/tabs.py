"""The open tabs, which of them commands go to, and what happens when that drifts."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import suppress

from playwright.async_api import Error, Page

from tieout_browser.chromium import Chromium
from tieout_browser.errors import BrowserError
from tieout_browser.news import News
from tieout_browser.records import Event
from tieout_browser.tab import Tab

MOST_TABS = 20


class Tabs:
    def __init__(
        self,
        chromium: Chromium,
        news: News,
        names: Iterator[str],
        watch: Callable[[Page], None],
    ) -> None:
        self._chromium = chromium
        self._news = news
        self._names = names
        self._watch = watch
        self._attaching: dict[Page, asyncio.Task[Tab | None]] = {}
        self.open: dict[str, Tab] = {}
        self.current: Tab | None = None
        self.arrivals: list[Tab] = []
        """Tabs that pages have opened, and that no reply has yet mentioned."""
        self._left: Tab | None = None
        """The tab that a pop-up took over from, until a command shows which one is meant."""
        chromium.context.on("page", self._adopt)

    def _adopt(self, page: Page) -> None:
        self._watch(page)
        self._attaching[page] = asyncio.create_task(self._attach(page))

    async def _attach(self, page: Page) -> Tab | None:
        try:
            if len(self.open) >= MOST_TABS:
                await page.close()
                return None
            tab = await Tab.attach(next(self._names), page, self._news)
            tab.opener = self.of(await page.opener())
        except Error:  # It closed at once, as one that only starts a download does.
            return None
        else:
            self.open[tab.name] = tab
            self.arrivals.append(tab)
            page.on("close", lambda _: self._forget(tab))
            return tab
        finally:
            self._news.wake()

    def _forget(self, tab: Tab) -> None:
        self.open.pop(tab.name, None)
        self._attaching.pop(tab.page, None)
        self._news.wake()

    def of(self, page: Page | None) -> Tab | None:
        return next((tab for tab in self.open.values() if tab.page is page), None)

    async def new(self) -> Tab:
        tab = await self._attaching[await self._chromium.new_page()]
        if tab is None:
            raise BrowserError("usage", f"{MOST_TABS} tabs are open. Close one with `tab close`.")
        self.arrivals.remove(tab)
        self.current, self._left = tab, None
        return tab

    def named(self, name: str) -> Tab:
        tab = self.open.get(name if name.startswith("t") else f"t{name}")
        if tab is None:
            known = ", ".join(self.open) or "none"
            raise BrowserError("usage", f"There is no tab {name!r}. Open now: {known}.")
        return tab

    async def switch(self, tab: Tab) -> None:
        self.current, self._left = tab, None
        await tab.page.bring_to_front()

    async def close(self, tab: Tab) -> None:
        with suppress(Error):
            await tab.page.close()
        self._forget(tab)
        if self.current is tab:
            others = list(self.open.values())
            self.current = tab.opener if tab.opener in others else next(reversed(others), None)
            self._left = None

    def follow(self, popup: Tab) -> None:
        """Go to the tab that an action opened, as a person would."""
        self.arrivals.remove(popup)
        self.current, self._left = popup, self.current
        self._tell(f"Tab {popup.name} opened at {popup.url}, and is now the current one.")

    def mention_arrivals(self) -> None:
        for tab in self.arrivals:
            if not tab.ended:
                self._tell(f"Tab {tab.name} opened at {tab.url}. Go to it with `tab {tab.name}`.")
        self.arrivals.clear()

    def leave_closed(self) -> bool:
        """If the current tab has closed itself, go back to its opener and to no other."""
        tab = self.current
        if tab is None or not tab.page.is_closed():
            return False
        opener = tab.opener if tab.opener and not tab.opener.ended else None
        self.current, self._left = opener, None
        now = (
            f"The current one is {opener.name}, which opened it." if opener else "None is current."
        )
        self._tell(f"Tab {tab.name} closed. {now}")
        return True

    def here(self, *, blind: bool = False) -> Tab:
        """The current tab. A `blind` command has no ref to prove that it meant that one."""
        if self.leave_closed() and (blind or self.current is None):
            raise BrowserError("tab_drift", "The current tab has closed, so nothing was done.")
        if self.current is None:
            raise BrowserError("no_page", "No page is open. Use `open URL`, or `tab` to list tabs.")
        if self.current.crashed:
            raise BrowserError("crashed", "The page crashed. Use `open` to start afresh.")
        return self.current

    def settle_here(self) -> None:
        """The caller has looked at the current tab, so it knows where it is."""
        self._left = None

    def would_accept(self, tab: Tab) -> bool:
        closed = self.current is not None and self.current.page.is_closed()
        fallback = self.current.opener if self.current and closed else self._left
        return not tab.page.is_closed() and tab in (self.current, fallback)

    async def require(self, tab: Tab) -> None:
        """Make a ref's tab current, if the only thing that moved us off it was a pop-up."""
        self.leave_closed()
        if tab is not self.current:
            await self.switch(tab)
            self._tell(f"Went back to tab {tab.name}, to which that ref belongs.")
        self._left = None
        self.here()

    def _tell(self, text: str) -> None:
        self._news.tell(Event(kind="tab", text=text))
