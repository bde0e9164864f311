"""Going somewhere, and fetching files."""

import re

from playwright.async_api import Error

from tieout.net.allowlist import Denial, endpoint_of
from tieout_browser.commands.pointing import press_on
from tieout_browser.commands.step import Step
from tieout_browser.errors import BrowserError
from tieout_browser.grammar import Command
from tieout_browser.news import News
from tieout_browser.settling import acting
from tieout_browser.tab import Tab
from tieout_browser.window import Terms

_DIRECTIONS = ("up", "down", "left", "right", "top", "bottom")
_BARE_HOST = re.compile(r"[\w.-]+(:[0-9]+)?([/?#]|$)")


def address_in(command: Command) -> str | None:
    """The address that a command would open. One with no scheme is taken as https."""
    words = command.words
    if command.name == "tab":
        words = words[1:] if words[:1] == ("new",) else ()
    elif command.name not in ("open", "download") or command.ref:
        return None
    if not words:
        return None
    url = words[0].strip()
    return f"https://{url}" if _BARE_HOST.match(url) else url


def admit(url: str, terms: Terms, news: News) -> None:
    """Judge an address as it was written, before Chromium can read it as something else."""
    endpoint = endpoint_of(url)
    if isinstance(endpoint, Denial):
        raise BrowserError("blocked", endpoint.message)
    if denial := terms.allowlist.denial(endpoint):
        news.deny(endpoint, denial)
        raise BrowserError("blocked", denial.message)


async def open_url(step: Step) -> str:
    await _go(step, await _usable_tab(step))
    return await _whereabouts(step)


async def back(step: Step) -> str:
    tab = step.window.tabs.here(blind=True)
    history = await tab.cdp.send("Page.getNavigationHistory")
    earlier = history["entries"][: history["currentIndex"]]
    if not earlier or not earlier[-1]["url"].startswith("http"):
        raise BrowserError("no_page", "There is no earlier page in this tab.")
    commits, news = tab.commits, step.window.news
    async with acting(step.window, tab):
        await tab.cdp.send("Page.navigateToHistoryEntry", {"entryId": earlier[-1]["id"]})
        await news.until(lambda: tab.commits > commits or tab.moved_within or tab.loading, 1)
    return await _whereabouts(step)


async def tab(step: Step) -> str:
    tabs = step.window.tabs
    tabs.leave_closed()
    match step.command.words:
        case () | ("list",):
            pass
        case ("new", *url):
            opened = await tabs.new()
            if url:
                await _go(step, opened)
        case ("close", *name):
            await tabs.close(tabs.named(name[0]) if name else tabs.here())
        case (name,):
            await tabs.switch(tabs.named(name))
        case _:
            raise step.command.misused()
    lines = [
        f"- {each.name}{' [current]' if each is tabs.current else ''}: {each.url}"
        for each in tabs.open.values()
    ]
    return "\n".join(lines) or "No tab is open."


async def scroll(step: Step) -> str:
    command = step.command
    direction, *amount = command.words or (None if command.ref else "down",)
    if direction is not None and direction not in _DIRECTIONS:
        raise command.misused()
    pixels = command.number(amount[0], 10**7) if amount and amount[0] else None
    if command.ref:
        element = await step.element()
        async with acting(step.window, element.tab, element.world):
            at, end = await element.call("scroll", direction, pixels)
    else:
        here = step.window.tabs.here()
        world = await here.world()
        async with acting(step.window, here, world):
            at, end = await world.call("scroll", None, direction, pixels)
    return f"Scrolled to {at:,} of {end:,} pixels down."


async def download(step: Step) -> str:
    command, window = step.command, step.window
    names = command.words if command.ref else command.words[1:]
    if len(names) > 1 or not (command.ref or command.words):
        raise command.misused()
    window.downloads.name = names[0] if names else None
    if command.ref:
        element = await step.element()
        link = (await element.call("describe"))["plainLink"]
        window.documents.saving = "all" if link else "files"
        here, commits = element.tab, element.tab.commits
        await press_on(step, element)
    else:
        window.documents.saving = "all"
        here = await _usable_tab(step)
        commits = here.commits
        await _go(step, here)
    if not window.downloads.begun and here.commits > commits and here.status >= 400:
        raise BrowserError("artifact", f"The server answered {here.status}, and sent no file.")
    await window.news.until(lambda: window.downloads.begun and not window.downloads.active)
    if window.news.failure:
        raise window.news.failure
    return ""


async def _usable_tab(step: Step) -> Tab:
    tabs = step.window.tabs
    tabs.leave_closed()
    if (current := tabs.current) and (current.crashed or not await current.answers(1)):
        await tabs.close(current)
        return await tabs.new()
    return current or await tabs.new()


async def _go(step: Step, tab: Tab) -> None:
    news, commits = step.window.news, tab.commits
    step.window.tabs.settle_here()
    async with acting(step.window, tab) as action:
        try:
            went = await tab.cdp.send("Page.navigate", {"url": address_in(step.command)})
        except Error as error:
            if "invalid URL" in error.message:
                raise step.command.misused("That is not a valid address.") from error
            raise
        code = went.get("errorText", "")
        action.download = went.get("isDownload", False)
        if "loaderId" in went and code != "net::ERR_ABORTED":
            action.error_code = code
            await news.until(lambda: tab.commits > commits or tab.ended or not tab.navigating)


async def _whereabouts(step: Step) -> str:
    here = step.window.tabs.here()
    title = (await here.cdp.send("Target.getTargetInfo"))["targetInfo"]["title"]
    title = step.window.terms.secrets.redact(title)[:200]
    return "" if step.window.downloads.begun else f'The page is "{title}".'
