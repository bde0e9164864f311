"""One tab: where it is, what it is loading, and the documents in it."""

import asyncio
from contextlib import suppress
from typing import Any, Self

from playwright.async_api import CDPSession, Error, Frame, Page, Request

from tieout.net.allowlist import Endpoint, endpoint_of
from tieout_browser.errors import BrowserError, DocumentGoneError
from tieout_browser.news import News
from tieout_browser.records import Event
from tieout_browser.world import World

_READABLE = ("http:", "https:", "about:blank", "blob:http")


class Tab:
    def __init__(self, name: str, page: Page, cdp: CDPSession, news: News) -> None:
        self.name = name
        self.page = page
        self.cdp = cdp
        self._news = news
        self.opener: Tab | None = None
        self.frame = ""
        self.url = "about:blank"
        self.failed = False
        """It shows Chromium's error page, in place of `url`."""
        self.status = 200
        self.crashed = False
        self.commits = 0
        self.parsed = True
        self.requested: set[str] = set()
        """Frames that have asked to navigate, and have not yet begun."""
        self.loading: set[str] = set()
        self.navigating = False
        """A new document has been asked for, and has neither come nor been given up."""
        self.fetching: set[Request] = set()
        self.popups_due = False
        self.set_off = False
        """The present command began a navigation, whatever came of it."""
        self.moved_within = False
        """The present command changed the address without loading a document."""
        self.challenge = ""
        """What the page asked of a person, when it was last acted on."""
        self._world: World | None = None
        self._remote: dict[Frame, str] = {}

    @classmethod
    async def attach(cls, name: str, page: Page, news: News) -> Self:
        tab = cls(name, page, await page.context.new_cdp_session(page), news)
        for event in (
            "frameRequestedNavigation",
            "frameStartedLoading",
            "frameStoppedLoading",
            "frameDetached",
            "frameNavigated",
            "navigatedWithinDocument",
            "domContentEventFired",
            "windowOpen",
        ):
            tab.cdp.on(f"Page.{event}", lambda params, event=event: tab._note(event, params))
        page.on("crash", lambda _: tab._note("crash", {}))
        await tab.cdp.send("Page.enable")
        frame = (await tab.cdp.send("Page.getFrameTree"))["frameTree"]["frame"]
        tab.frame = frame["id"]
        tab._arrive(frame)
        return tab

    @property
    def ended(self) -> bool:
        return self.crashed or self.page.is_closed()

    def begin(self) -> None:
        """A command waits only for what it set going itself."""
        self.popups_due = self.set_off = self.moved_within = False
        self.fetching.clear()
        self.requested.clear()
        if not self.navigating:
            self.loading.clear()

    def _note(self, event: str, params: dict[str, Any]) -> None:
        frame = params.get("frameId", "")
        match event:
            case "frameRequestedNavigation" if params["disposition"] == "currentTab":
                self.requested.add(frame)
            case "frameRequestedNavigation" | "windowOpen":
                self.popups_due |= params.get("userGesture", True)  # Any other is blocked.
            case "frameStartedLoading":
                self.requested.discard(frame)
                self.loading.add(frame)
                self.navigating |= frame == self.frame
                self.set_off |= frame == self.frame
            case "frameStoppedLoading" | "frameDetached":
                self.loading.discard(frame)
                if frame == self.frame:
                    self.navigating, self.parsed = False, True
                elif event == "frameDetached":
                    self.requested.discard(frame)
            case "frameNavigated" if "parentId" not in params["frame"]:
                self._commit(params["frame"])
            case "navigatedWithinDocument" if frame == self.frame:
                self.requested.discard(frame)
                self.moved_within = True
                if params["url"] != self.url:
                    self.url = params["url"]
                    self._news.tell(Event(kind="navigation", text=f"Now at {self.url}"))
            case "domContentEventFired":
                self.parsed = True
            case "crash":
                self.crashed = True
        self._news.wake()

    def _commit(self, frame: dict[str, Any]) -> None:
        self.commits += 1
        self.navigating = self.parsed = False
        self.requested.clear()
        self.fetching.clear()
        self.loading &= {self.frame}
        if self._world:
            self._world.gone = True
        self._arrive(frame)
        if not self.failed:
            status = f" (HTTP {self.status})" if self.status >= 400 else ""
            self._news.tell(Event(kind="navigation", text=f"Now at {self.url}{status}"))

    def _arrive(self, frame: dict[str, Any]) -> None:
        self.failed = "unreachableUrl" in frame
        url = frame["url"] + frame.get("urlFragment", "")
        self.url = frame.get("unreachableUrl") or url or "about:blank"

    @property
    def endpoint(self) -> Endpoint | None:
        endpoint = endpoint_of(self.url)
        return endpoint if isinstance(endpoint, Endpoint) else None

    async def until_parsed(self) -> None:
        await self._news.until(lambda: self.parsed or self.ended)

    def require_readable(self) -> None:
        # A person can take a shown window anywhere, such as to a file or the browser's settings.
        if self.failed or not self.url.startswith(_READABLE):
            raise BrowserError("no_page", "This tab shows no web page. Use `open` or `back`.")

    async def world(self) -> World:
        self.require_readable()
        if self._world is None or self._world.gone:
            self._world = await World.enter(self.cdp, self.frame, None)
            try:
                self.require_readable()
            except BrowserError:
                self._world.gone = True
                raise
        return self._world

    async def inside(self, parent: World, key: int) -> World:
        """The document in a frame element, whichever process holds it."""
        known = parent.children.get(key)
        if known and not known.gone:
            return known
        frame = await parent.frame_of(key)
        if frame is None:
            raise DocumentGoneError
        try:
            world = await World.enter(parent.cdp, frame, (parent, key))
        except DocumentGoneError:
            world = await World.enter(await self._session_of(frame), frame, (parent, key))
        parent.children[key] = world
        return world

    async def _session_of(self, wanted: str) -> CDPSession:
        """Only a frame that is in a process of its own has a session."""
        frames = [each for each in self.page.frames if each.parent_frame]
        self._remote = {each: known for each, known in self._remote.items() if each in frames}
        for frame in frames:
            with suppress(Error):
                if frame in self._remote and self._remote[frame] != wanted:
                    continue
                cdp = await self.page.context.new_cdp_session(frame)
                target = (await cdp.send("Target.getTargetInfo"))["targetInfo"]["targetId"]
                self._remote[frame] = target
                if target != wanted:
                    await cdp.detach()
                else:
                    cdp.on("Page.windowOpen", lambda params: self._note("windowOpen", params))
                    await cdp.send("Page.enable")
                    return cdp
        raise DocumentGoneError

    async def answers(self, within: float) -> bool:
        """Give up any navigation, and say whether the page then responds."""
        with suppress(Error, TimeoutError):
            async with asyncio.timeout(within):
                if self.navigating or not self.parsed:
                    await self.cdp.send("Page.stopLoading")
                await self.cdp.send("Runtime.evaluate", {"expression": "0"})
                return True
        return False
