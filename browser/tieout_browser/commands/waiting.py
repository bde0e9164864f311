"""Waits and assertions. They see only what a snapshot would, so they cannot probe for a secret."""

import asyncio
import re
from collections.abc import Awaitable, Callable

from tieout_browser.commands.looking import read
from tieout_browser.commands.step import Step
from tieout_browser.errors import BrowserError
from tieout_browser.settling import challenge_in

_POLL = 0.04
_MARGIN = 0.1
"""A wait gives up this long before its time-out, to say what it was waiting for."""


async def assert_text(step: Step) -> str:
    wanted = _wanted(step, step.command.words[0])
    text = await _text(step)
    if wanted not in text:
        where = f"@{step.command.ref}" if step.command.ref else "The page"
        begins = f"It reads: {text[:300]}{'…' if len(text) > 300 else ''}" if text else ""
        raise BrowserError("assertion", f'{where} does not say "{wanted}". {begins}'.strip())
    return f'Found "{wanted}".'


async def assert_url(step: Step) -> str:
    pattern, url = _wanted(step, step.command.words[0]), _url(step)
    if not url_matches(pattern, url):
        raise BrowserError("assertion", f"The address is {url}, which does not match {pattern}.")
    return f"The address is {url}"


async def wait(step: Step) -> str:
    command = step.command
    given = {name: value for name, value in command.options.items() if name != "--timeout"}
    if len(given) + len(command.words) > 1:
        raise command.misused("Wait for one thing at a time.")
    tab = step.window.tabs.here()
    if command.words and re.fullmatch("[0-9]{1,9}", command.words[0]):
        seconds = int(command.words[0]) / 1000
        if asyncio.get_running_loop().time() + seconds > step.deadline:
            raise command.misused("That is longer than the time-out. Add --timeout.")
        await asyncio.sleep(seconds)
        return f"Waited {command.words[0]} ms."
    if not given and not command.words:
        news = step.window.news
        await news.until(lambda: tab.ended or (tab.parsed and not tab.navigating))
        await news.until(lambda: not step.window.downloads.active)
        return "The page has loaded."
    kind, value = next(iter(given.items())) if given else ("--text", command.words[0])
    wanted = "" if kind == "--human" else _wanted(step, value)

    async def holds() -> bool:
        if kind == "--human":
            now = step.window.tabs.here()
            now.challenge = await challenge_in(now)
            return now.parsed and not now.navigating and not now.challenge
        if kind == "--url":
            return url_matches(wanted, _url(step)) and step.window.tabs.here().parsed
        return (wanted in await _text(step)) == (kind == "--text")

    met, unmet = {
        "--text": (f'"{wanted}" is on the page.', f'"{wanted}" did not appear'),
        "--gone": (f'"{wanted}" is gone.', f'"{wanted}" did not go'),
        "--url": (f"The address matches {wanted}.", f"The address did not match {wanted}"),
        "--human": ("The page asks nothing of a person.", "Nobody answered the page's check"),
    }[kind]
    if not await _poll(holds, step.deadline - _MARGIN):
        raise BrowserError("needs_human" if kind == "--human" else "timeout", f"{unmet} in time.")
    return met


def url_matches(pattern: str, url: str) -> bool:
    """With a *, the whole address must match. So must a full address; anything else is a part."""
    if "*" in pattern:
        return re.fullmatch(".*".join(map(re.escape, re.split(r"\*+", pattern))), url) is not None
    if re.match("https?://", pattern):
        return pattern.rstrip("/") in (url.rstrip("/"), re.split("[?#]", url)[0].rstrip("/"))
    return pattern in url


async def _poll(holds: Callable[[], Awaitable[bool]], deadline: float) -> bool:
    clock = asyncio.get_running_loop().time
    while True:
        began = clock()
        if await holds():
            return True
        took = clock() - began  # A long page is left at least half the time to itself.
        if clock() + 2 * took >= deadline:
            return False
        await asyncio.sleep(min(max(_POLL, took), deadline - clock()))


async def _text(step: Step) -> str:
    return " ".join(line.name for line in (await read(step, "text")).lines)


def _url(step: Step) -> str:
    tab = step.window.tabs.here()
    tab.require_readable()
    return step.window.terms.secrets.redact(tab.url)


def _wanted(step: Step, text: str) -> str:
    if not text.strip():
        raise step.command.misused("An empty text would match anything.")
    return " ".join(text.split())
