"""Refs: names for elements that are never given twice, even after a restart."""

from dataclasses import dataclass
from typing import Any

from tieout_browser.errors import BrowserError, DocumentGoneError, PageRefusalError
from tieout_browser.records import Target
from tieout_browser.tab import Tab
from tieout_browser.world import World


@dataclass(frozen=True)
class Element:
    tab: Tab
    world: World
    key: int
    target: Target

    def __str__(self) -> str:
        return f"@{self.target.ref} ({phrase(self.target)})"

    async def call(self, name: str, *args: object) -> Any:
        try:
            return await self.world.call(name, self.key, *args)
        except (PageRefusalError, DocumentGoneError) as error:
            raise self.refusal(error) from error

    def refusal(self, error: BrowserError) -> BrowserError:
        if error.code == "needs_human":
            return error
        why = "its page has been replaced" if isinstance(error, DocumentGoneError) else str(error)
        advice = " Take a new snapshot." if error.code == "stale_ref" else ""
        return BrowserError(error.code, f"{self} was not used, as {why}.{advice}")


def phrase(target: Target) -> str:
    return f'{target.role} "{target.name[:100]}"' if target.name else target.role


class Refs:
    def __init__(self, first: int) -> None:
        self._count = first - 1
        self._elements: dict[str, Element] = {}
        self._refs: dict[tuple[World, int], str] = {}

    def name(self, tab: Tab, world: World, key: int, role: str, name: str, row: str) -> str:
        ref = self._refs.get((world, key))
        if ref is None:
            self._count += 1
            ref = self._refs[world, key] = f"e{self._count}"
            target = Target(ref=ref, role=role, name=name, row=row)
            self._elements[ref] = Element(tab, world, key, target)
            if self._count % 5000 == 0:
                self._drop_dead()
        return ref

    def element(self, ref: str) -> Element:
        if ref not in self._elements:
            given = 0 < int(ref[1:]) <= self._count
            why = "belongs to a page that has gone" if given else "is in no snapshot"
            raise BrowserError("stale_ref", f"@{ref} {why}. Take a new snapshot.")
        return self._elements[ref]

    def _drop_dead(self) -> None:
        self._elements = {
            ref: each
            for ref, each in self._elements.items()
            if not (each.world.gone or each.tab.ended)
        }
        self._refs = {place: ref for place, ref in self._refs.items() if ref in self._elements}
