"""Reading a page."""

import asyncio
from datetime import UTC, datetime

from tieout_browser.commands.step import Step
from tieout_browser.errors import DocumentGoneError, PageRefusalError
from tieout_browser.outline import ALL, PAGE_SIZE, Line, Mode, Outline
from tieout_browser.records import PageText, Target

_LAST_PAGE = 4000
_LOOK_AGAIN = 0.1


async def snapshot(step: Step) -> str:
    return await _paged(step, "controls" if "-i" in step.command.options else "all")


async def text(step: Step) -> str:
    return await _paged(step, "text")


async def page_text(step: Step) -> PageText:
    outline = await read(step, "text")
    return PageText(
        url=step.window.terms.secrets.redact(outline.tab.url),
        title=outline.title,
        time=datetime.now(UTC),
        text="\n".join(line.name for line in outline.lines),
    )


async def find(
    step: Step, role: str | None, name: str | None, row: str | None, seconds: float
) -> list[Target]:
    clock = asyncio.get_running_loop().time
    until = clock() + seconds
    while not (found := await _matches(step, role, name, row)) and clock() < until:
        await asyncio.sleep(_LOOK_AGAIN)
    return found


async def _matches(step: Step, role: str | None, name: str | None, row: str | None) -> list[Target]:
    name, row = (None if each is None else _folded(each) for each in (name, row))
    outline = await read(step, "all", find=name or row or role or "")
    lines = [
        line
        for line in outline.lines
        if line.key is not None
        and role in (None, line.role)
        and (name is None or name in _folded(line.name))
        and (row is None or row in _folded(line.row))
    ]
    exact = [line for line in lines if _folded(line.name) == name]
    return [step.refs.element(_ref(step, outline, line)).target for line in exact or lines]


async def read(step: Step, mode: Mode, limit: int = ALL, find: str = "") -> Outline:
    tabs, clean = step.window.tabs, step.window.terms.secrets.redact
    if step.command.ref:
        element = await step.element()
        outline = Outline(element.tab, mode, clean, limit, find)
        try:
            await outline.read(element.world, element.key)
        except (PageRefusalError, DocumentGoneError) as error:
            raise element.refusal(error) from error
        return outline
    for _ in range(5):  # A page that is replaced while it is read is read again.
        tab = tabs.here()
        await tab.until_parsed()
        outline = Outline(tab, mode, clean, limit, find)
        try:
            await outline.read(await tab.world())
        except DocumentGoneError:
            continue
        tabs.settle_here()
        return outline
    raise DocumentGoneError


async def _paged(step: Step, mode: Mode) -> str:
    command = step.command
    number = command.number(command.options.get("--page", "1"), _LAST_PAGE)
    wanted = " ".join(command.options.get("--find", "").lower().split())
    outline = await read(step, mode, number * PAGE_SIZE, wanted)
    lines, more = outline.page(number, lambda line: _ref(step, outline, line))
    if not lines and number > 1:
        raise command.misused(f"There is no page {number}.")
    if outline.challenge:
        lines.insert(0, f"[This page needs a person: it asks for {outline.challenge}.]")
    if more:
        narrow = "a ref" if mode == "text" else "--find TEXT or a ref"
        lines.append(f"[There is more: add --page {number + 1}, or narrow it with {narrow}.]")
    return "\n".join(lines) or ("[Nothing matches.]" if wanted else "[There is nothing to show.]")


def _ref(step: Step, outline: Outline, line: Line) -> str:
    assert line.key is not None
    return step.refs.name(outline.tab, line.world, line.key, line.role, line.name, line.row)


def _folded(text: str) -> str:
    return " ".join(text.lower().split())
