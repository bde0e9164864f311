"""What has happened since the last reply, and waiting for more to happen."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from tieout.net.allowlist import Denial, Endpoint
from tieout_browser.errors import BrowserError
from tieout_browser.records import Artifact, Blocked, Event

MOST = 20
"""Of each kind in one reply, however many a page causes."""


@dataclass
class Bulletin:
    events: list[Event] = field(default_factory=list)
    blocked: list[Blocked] = field(default_factory=list)
    artifacts: list[Artifact] = field(default_factory=list)
    acted: bool = False


class News:
    def __init__(self) -> None:
        self.bulletin = Bulletin()
        self.latest_denial: dict[Endpoint, Denial] = {}
        self.failure: BrowserError | None = None
        """A navigation or download that went wrong during the present command."""
        self._changed = asyncio.Event()

    def take(self) -> Bulletin:
        taken, self.bulletin = self.bulletin, Bulletin()
        return taken

    def tell(self, event: Event) -> None:
        if sum(each.kind == event.kind for each in self.bulletin.events) < MOST:
            self.bulletin.events.append(event)

    def deny(self, endpoint: Endpoint, denial: Denial) -> None:
        if denial.reason in ("private", "console"):
            self.latest_denial[endpoint] = denial
        blocked = Blocked(host=str(endpoint), message=denial.message, grant=denial.grant)
        if blocked not in self.bulletin.blocked and len(self.bulletin.blocked) < MOST:
            self.bulletin.blocked.append(blocked)

    def wake(self) -> None:
        self._changed.set()

    async def until(self, condition: Callable[[], object], within: float | None = None) -> bool:
        """Whatever can make a condition true calls `wake`."""
        if not condition():
            with suppress(TimeoutError):
                async with asyncio.timeout(within):
                    while not condition():
                        self._changed.clear()
                        await self._changed.wait()
        return bool(condition())
