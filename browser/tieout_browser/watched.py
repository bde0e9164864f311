"""What a host that records each step needs of a browser, beyond its commands."""

import time
from typing import Any

from tieout_browser.browser import Browser
from tieout_browser.commands.screenshot import screenshot
from tieout_browser.commands.step import Step
from tieout_browser.grammar import Command
from tieout_browser.records import Target


class WatchedBrowser(Browser):
    def __init__(self, *, first_ref: int, **options: Any) -> None:
        super().__init__(**options)
        self._session._refs._count = first_ref - 1

    @property
    def lost(self) -> bool:
        window = self._session.window
        return self._session._lost or bool(window and not window.alive)

    def picture(self, ref: str | None) -> bytes:
        async def take(step: Step) -> bytes:
            await screenshot(step)
            path = step.window.news.bulletin.artifacts.pop().path
            data = path.read_bytes()
            path.unlink()
            return data

        return self._wait(self._session.ask(Command("screenshot", ref), take))

    def find(
        self,
        role: str | None = None,
        name: str | None = None,
        *,
        row: str | None = None,
        wait: float = 0,
    ) -> list[Target]:
        deadline = time.monotonic() + wait
        while not (found := super().find(role, name, row=row)) and time.monotonic() < deadline:
            time.sleep(0.1)
        return found
