"""The blocks of a Word, Markdown or text file."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from tieout.evidence.drafts.wrapping import joined, opens_item
from tieout.evidence.sheets.sheet import Line, Sheet
from tieout.ledger import media
from tieout.ledger.papers import Block

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_RUNS_ON = re.compile(r"[a-z$€£¥(\d]|[^\x00-\x7f]")
_LABELLED = re.compile(r"[^\d:：.。]{1,60}[:：]")
_LONGEST_TITLE = 2
"""In words, of a short line that a number may follow without being part of it."""
_WRAPPED = 36
"""Bytes of UTF-8. Nobody wraps narrower, so a shorter line was ended on purpose."""


def written_blocks(sheets: Sequence[Sheet], media_type: str) -> list[Block]:
    lines = [_without_colours(line) for sheet in sheets for line in sheet.lines]
    blocks: list[Block] = []
    tables = 0
    for (is_row, _), group in groupby(lines, _table_of):
        run = list(group)
        filled = [line for line in run if line.slots]
        if is_row:
            tables += 1
            blocks += _rows(filled, tables)
        elif media_type in (media.MARKDOWN, media.PLAIN_TEXT):
            blocks += _unwrapped(run)
        else:
            blocks += (Block(cells=(line.text,), heading=line.heading) for line in filled)
    return blocks


def _without_colours(line: Line) -> Line:
    """Text that is pasted from a terminal has codes in it, whose digits claim nothing."""
    slots = (slot._replace(text=_COLOUR.sub("", slot.text)) for slot in line.slots)
    return line._replace(slots=[slot for slot in slots if slot.text])


def _table_of(line: Line) -> tuple[bool, int | None]:
    is_row = line.table is not None or len(line.slots) > 1
    return is_row, line.table


def _rows(lines: Sequence[Line], table: int) -> Iterator[Block]:
    """A merged cell's text stands in its first column, and the others are blank."""
    columns = sorted({slot.column for line in lines for slot in line.slots})
    for line in lines:
        texts = {slot.column: slot.text for slot in line.slots}
        yield Block(cells=tuple(texts.get(column, "") for column in columns), table=table)


def _unwrapped(lines: Sequence[Line]) -> Iterator[Block]:
    paragraphs: list[list[Line]] = []
    for last, line in pairwise([Line([]), *lines]):
        if last.slots and line.slots and _continues(last, line):
            paragraphs[-1].append(line)
        elif line.slots:
            paragraphs.append([line])
    for each in paragraphs:
        yield Block(cells=(joined([line.text for line in each]),), heading=each[0].heading)


def _continues(last: Line, line: Line) -> bool:
    if last.heading or line.heading or opens_item(line.text):
        return False
    if line.text[0].islower():
        return True
    ended = len(last.text.encode()) < _WRAPPED
    if _LABELLED.match(last.text) and _LABELLED.match(line.text):
        return False
    unfinished = last.text[-1].islower() and len(last.text.split()) > _LONGEST_TITLE
    return not ended or bool(unfinished and _RUNS_ON.match(line.text))
