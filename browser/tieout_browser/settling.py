"""Waiting for what an action set going. Each wait ends on an event, and most are never entered."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from playwright.async_api import Error

from tieout_browser.errors import BrowserError, DocumentGoneError, PageRefusalError, needs_human
from tieout_browser.tab import Tab
from tieout_browser.window import Window
from tieout_browser.world import World

# How long, at most, to wait for what may never come.
TO_BEGIN = 1.0
"""A navigation or download that was announced."""
TO_FINISH = 2.0
"""Images, frames and data, once the document itself is there."""
TO_OPEN = 5.0
"""A pop-up, which is known only once its server answers."""


@dataclass
class Action:
    worlds: list[World]
    """The document acted on, then those that hold it."""
    pressed: bool = False
    download: bool = False
    challenge: str = ""
    error_code: str = ""


@asynccontextmanager
async def acting(window: Window, tab: Tab, world: World | None = None) -> AsyncIterator[Action]:
    """Do something to a tab, then wait for its consequences and raise if they are bad."""
    action = Action([])
    while world:
        action.worlds.append(world)
        world = world.owner[0] if world.owner else None
    commits, asked, news = tab.commits, tab.challenge, window.news
    was_acted, news.bulletin.acted = news.bulletin.acted, True
    try:
        yield action
        await _aftermath(action)
    except BrowserError:  # The page's side refuses before it acts.
        news.bulletin.acted = was_acted
        raise
    except Error:
        if not tab.page.is_closed():
            raise
    busy = await _quiet(window, tab)
    stayed = tab.set_off and tab.commits == commits and not news.failure and tab.status != 204
    if action.download or (stayed and not tab.moved_within):
        await news.until(lambda: window.downloads.begun or news.failure, TO_BEGIN)
    popup = await _popup(window, tab)
    await news.until(lambda: not window.downloads.active)
    if tab.failed and (tab.commits > commits or action.error_code):
        raise window.why_failed(tab, action.error_code)
    if news.failure and not (news.failure.code == "blocked" and tab.commits > commits):
        raise _behind(window, news.failure)
    if window.tabs.leave_closed():
        return
    if popup or busy or tab.commits > commits or not action.worlds:
        action.challenge = await challenge_in(popup or tab)
    (popup or tab).challenge = action.challenge
    if action.challenge and (popup or not asked or tab.commits > commits):
        raise needs_human(action.challenge, shown=window.terms.shown)


async def challenge_in(tab: Tab) -> str:
    with suppress(BrowserError):
        return str(await (await tab.world()).call("challenge"))
    return ""


async def _aftermath(action: Action) -> None:
    for world in action.worlds:
        try:
            after = await world.call("aftermath")
        except DocumentGoneError:
            action.pressed = True
            continue
        if refusal := after["refusal"]:
            raise PageRefusalError(refusal["error"], refusal["why"])
        action.pressed |= after["pressed"]
        action.download |= after["download"]
        action.challenge = action.challenge or after["challenge"]


async def _quiet(window: Window, tab: Tab) -> bool:
    """Wait until the tab has loaded what it was asked to. Returns whether there was any."""
    news, busy = window.news, False
    loop = asyncio.get_running_loop()
    patience = None
    while not tab.ended and (tab.requested or tab.loading or tab.fetching or not tab.parsed):
        busy = True
        if not await news.until(lambda: tab.ended or not tab.requested, TO_BEGIN):
            tab.requested.clear()
        await news.until(lambda: tab.ended or (tab.parsed and not tab.navigating))
        patience = patience or loop.time() + TO_FINISH
        await news.until(
            lambda: tab.ended or tab.navigating or not (tab.loading or tab.fetching),
            patience - loop.time(),
        )
        if loop.time() >= patience and not tab.navigating:
            break
        with suppress(BrowserError):  # What has arrived may ask for more.
            await (await tab.world()).call("aftermath")
    return busy


async def _popup(window: Window, tab: Tab) -> Tab | None:
    if not tab.popups_due:
        return None
    tabs, news = window.tabs, window.news

    def arrived() -> Tab | None:
        return next((each for each in tabs.arrivals if each.opener in (tab, None)), None)

    await news.until(lambda: arrived() or window.downloads.begun, TO_OPEN)
    popup = arrived()
    if popup is None:
        return None
    with suppress(Error):
        await popup.page.wait_for_load_state("domcontentloaded")
    await _quiet(window, popup)
    if popup.failed or popup.ended or (window.downloads.begun and popup.url == "about:blank"):
        await tabs.close(popup)
        if popup.failed:
            raise window.why_failed(popup)
        return None
    tabs.follow(popup)
    return popup


def _behind(window: Window, failure: BrowserError) -> BrowserError:
    """A download that the proxy refused looks, to Chromium, like one that merely broke off."""
    blocked = window.news.bulletin.blocked
    if failure.code == "artifact" and "did not finish" in str(failure) and blocked:
        return BrowserError("blocked", f"{failure} {blocked[-1].message}")
    return failure
