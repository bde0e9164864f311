"""The commands. Each takes a step and returns its reply's text, or raises BrowserError."""

from collections.abc import Awaitable, Callable

from tieout_browser.commands import entering, looking, moving, pointing, screenshot, waiting
from tieout_browser.commands.step import Step

COMMANDS: dict[str, Callable[[Step], Awaitable[str]]] = {
    "open": moving.open_url,
    "back": moving.back,
    "tab": moving.tab,
    "scroll": moving.scroll,
    "download": moving.download,
    "snapshot": looking.snapshot,
    "text": looking.text,
    "screenshot": screenshot.screenshot,
    "wait": waiting.wait,
    "assertText": waiting.assert_text,
    "assertUrl": waiting.assert_url,
    "hover": pointing.hover,
    "click": pointing.click,
    "check": pointing.check,
    "uncheck": pointing.check,
    "fill": entering.fill,
    "type": entering.type_text,
    "select": entering.select,
    "press": entering.press,
    "upload": entering.upload,
}
