"""Reread the note that states a cell's scale, and check that it governs this cell."""

import re
from collections.abc import Iterator

from tieout.errors import CheckError
from tieout.figures.verifier.grid import Grid, Spot
from tieout.figures.verifier.numbers import scale_word
from tieout.figures.verifier.scales import check_stated, check_unit, settles
from tieout.figures.verifier.sheets.column import CAPTION_ROWS, Column
from tieout.figures.verifier.wording import gist, plain
from tieout.ledger.figure import Mark, TiedCell

_LONGEST_NOTE, _LONGEST_PARAGRAPH = 200, 5_000
_FOR_ALL = re.compile(r"\b(?:all|unless|tabular|following tables)\b|除[特另]", re.IGNORECASE)


def check_scale(cell: TiedCell, column: Column, cover: Grid | None) -> None:
    """`cover` is a workbook's first sheet, if the scale is marked there and the cell is not."""
    check_unit(cell, column.around(CAPTION_ROWS))
    if word := scale_word(column.value.text):
        check_stated(cell, f"${word}")
        return
    note, words = None, ""
    if cell.scale_mark and cover:
        general = cover.at(cell.scale_mark, "its scale", in_part=True)
        if not _FOR_ALL.search(general.text[:_LONGEST_PARAGRAPH]):
            raise CheckError("its scale is on another sheet, and is not said of all.")
        words = _whole_phrase(general, cell.scale_mark)
    elif cell.scale_mark:
        note = column.grid.at(cell.scale_mark, "its scale", in_part=True)
        words = _whole_phrase(note, cell.scale_mark)
        if note.top != column.value.top and column.has_amount(column.grid.rows[note.top]):
            raise CheckError(f"{note.text[:200]!r} states the scale of another row.")
    check_stated(cell, words)
    for spot in _nearer(cell, column, note) if cell.unit in ("money", "shares") else ():
        if spot == note or any(settles(cell, words) for words in _remarks(spot.text)):
            return


def _remarks(text: str) -> list[str]:
    """Of a long paragraph, only what is in brackets, and its end, which leads in to the table."""
    text = plain(text[-_LONGEST_PARAGRAPH:])
    asides = re.findall(r"\([^()]{1,200}\)", text[:-_LONGEST_NOTE])
    return [text[-_LONGEST_NOTE:], *reversed(asides)]


def _whole_phrase(note: Spot, mark: Mark) -> str:
    """A mark must not make thousands of "ten thousands" by leaving a word outside."""
    text, part = plain(note.text), plain(mark.text)
    start = text.find(part)
    if start < 0:
        return text[:_LONGEST_NOTE]
    before = re.search(r"(?i)(?:(?:ten|hundred)[ -]|[十百千万\d,.])*$", text[:start][-20:])
    return (before[0] if before else "") + part


def _nearer(cell: TiedCell, column: Column, note: Spot | None) -> Iterator[Spot]:
    """What could state the scale, nearest first: its label, its sections, its heading, and above.

    With no note marked above it, the search ends with the table's own caption.
    """
    rows, value, head = column.grid.rows, column.value, column.head
    yield from (s for s in rows[value.top].spots if s.right < value.left and not s.is_amount)
    while not cell.column_marks and head and rows[head - 1].has_amounts:
        head -= 1
    above = note if note and note.top <= value.top else None
    body = next((top for top in range(head + 1, value.top) if rows[top].has_amounts), value.top)
    sections = {gist(name) for name in cell.section}
    for top in reversed(range(above.top if above else max(0, head - CAPTION_ROWS), value.top)):
        row = rows[top]
        if row.has_amounts and top != head:
            if top < head and not above:
                return
            continue
        if row.table is not None:
            yield from column.over(row)
        for spot in row.spots:
            is_for_all = top < body or gist(spot.text) in sections or spot.text.startswith("(")
            if spot.left < column.start and is_for_all:
                yield spot
