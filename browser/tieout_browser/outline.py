"""Joining the lines of a page's frames, and setting them out in pages."""

import asyncio
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from tieout.text import storable
from tieout_browser.errors import DocumentGoneError
from tieout_browser.tab import Tab
from tieout_browser.world import World

PAGE_SIZE = 12_000
ALL = 50_000_000
_LINE = 1_000
_ROW = 120
_DEEPEST_FRAME = 8
_FRAME_TIMEOUT = 3
_REF_ALLOWANCE = len(" [ref=e1234]")

Mode = Literal["all", "controls", "text"]


class Line(NamedTuple):
    world: World
    depth: int
    role: str
    name: str
    key: int | None = None
    states: tuple[str, ...] = ()
    value: str = ""
    row: str = ""


@dataclass
class Outline:
    """A reading of a tab. Secrets are removed as lines come in, before any is cut or searched."""

    tab: Tab
    mode: Mode
    clean: Callable[[str], str]
    limit: int = ALL
    find: str = ""
    lines: list[Line] = field(default_factory=list)
    title: str = ""
    more: bool = False
    challenge: str = ""

    async def read(self, world: World, key: int | None = None) -> None:
        self.title = self.clean(await self._read(world, key, 0, 0))

    async def _read(self, world: World, key: int | None, depth: int, nesting: int) -> str:
        found = await self._walk(world, key)
        for indent, role, name, own, states, value, row in found["lines"]:
            name, value, row = (
                _plain(self.clean(each)) if each else "" for each in (name, value, row)
            )
            states = tuple(map(self.clean, states))
            line = Line(world, depth + indent, role, name, own, states, value, row)
            if role != "iframe":
                if self._matches(line):
                    self.lines.append(line)
                continue
            if self.mode == "all" and not self.find:
                self.lines.append(line)
            if nesting < _DEEPEST_FRAME and not self.more:
                await self._frame(line, own, nesting + 1)
            if self.more:
                break
        self.more |= found["more"]
        self.challenge = self.challenge or found["challenge"]
        return str(found["title"])

    async def _walk(self, world: World, key: int | None) -> Any:
        options = {"mode": self.mode, "limit": self.limit, "find": self.find}
        if self.mode == "text":
            return await world.call("outline", options, key)
        news, found = await asyncio.gather(
            world.find_listeners(), world.call("outline", options, key)
        )
        return await world.call("outline", options, key) if news else found

    async def _frame(self, line: Line, key: int, nesting: int) -> None:
        for _ in range(2):  # The document that was last read there may have been replaced.
            try:
                async with asyncio.timeout(_FRAME_TIMEOUT):
                    inner = await self.tab.inside(line.world, key)
                    await self._read(inner, None, line.depth + 1, nesting)
                    return
            except DocumentGoneError:
                continue
            except TimeoutError:
                break
        if self.mode != "text":
            self.lines.append(Line(line.world, line.depth + 1, "text", "(a frame did not answer)"))

    def _matches(self, line: Line) -> bool:
        if not self.find:
            return True
        value = " ".join(line.value.split())
        return self.find in f'{line.role} "{line.name}" {value} {line.row}'.lower()

    def page(self, number: int, ref: Callable[[Line], str]) -> tuple[list[str], bool]:
        """One page's lines, and whether there are more. Only lines that are shown get refs."""
        shown: list[str] = []
        page, size = 1, 0
        for line in self.lines:
            for head, tail in self._set(line):
                length = len(head) + 1 + (0 if tail is None else len(tail) + _REF_ALLOWANCE)
                if size + length > PAGE_SIZE:
                    page, size = page + 1, 0
                if page > number:
                    return shown, True
                size += length
                if page == number:
                    shown.append(head if tail is None else f"{head} [ref={ref(line)}]{tail}")
        return shown, self.more

    def _set(self, line: Line) -> Iterator[tuple[str, str | None]]:
        """The text before and after the line's ref, or all of it and None."""
        flat = self.mode != "all" or bool(self.find)
        lead = "- " if flat else "  " * min(line.depth, 12) + "- "
        if line.role in ("text", "row"):
            lead = "" if self.mode == "text" else f"{lead}{line.role}: "
            yield from ((lead + piece, None) for piece in _pieces(line.name))
            return
        name = json.dumps(_cut(line.name, _LINE), ensure_ascii=False) if line.name else ""
        head = f"{lead}{line.role} {name}".rstrip()
        tail = "".join(f" [{_cut(state, 50)}]" for state in line.states)
        if flat and line.row and line.row != line.name:
            tail += f" (in: {_cut(line.row, _ROW)})"
        first, *rest = _pieces(_exactly(line.value))
        tail += f": {first}" if first else ""
        yield (head + tail, None) if line.key is None else (head, tail)
        yield from ((f"{' ' * len(lead)}{piece}", None) for piece in rest)


def _plain(text: str) -> str:
    """A page cannot write a ref of its own into a snapshot."""
    return storable(text.replace("[ref=", "(ref="))


def _exactly(value: str) -> str:
    """A field's value, quoted if its white space or its own quotes would otherwise be lost."""
    bare = value.isprintable() and value == value.strip() and not value.startswith('"')
    return value if bare else json.dumps(value, ensure_ascii=False)


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > _LINE:
        space = text.rfind(" ", start + _LINE // 2, start + _LINE)
        end = space if space > 0 else start + _LINE
        yield text[start:end]
        start = end + (space > 0)
    yield text[start:]
