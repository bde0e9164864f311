"""What a command works with."""

from dataclasses import dataclass

from tieout_browser.errors import BrowserError
from tieout_browser.grammar import Command
from tieout_browser.refs import Element, Refs
from tieout_browser.window import Window


@dataclass(frozen=True)
class Step:
    command: Command
    window: Window
    refs: Refs
    deadline: float
    """By the event loop's clock."""

    def peek(self) -> Element:
        """The command's element, without going to its tab."""
        element = self.refs.element(self.command.ref or "e0")
        if not self.window.tabs.would_accept(element.tab):
            name = element.tab.name
            advice = "has closed" if element.tab.ended else f"is not current. Use `tab {name}`"
            raise BrowserError("stale_ref", f"{element} is in tab {name}, which {advice}.")
        return element

    async def element(self) -> Element:
        element = self.peek()
        await self.window.tabs.require(element.tab)
        return element
