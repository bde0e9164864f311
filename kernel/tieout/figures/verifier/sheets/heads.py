"""Reread a cell's column heading: that it stands over this cell, and says what is claimed."""

import re
from collections.abc import Iterator, Sequence

from tieout.errors import CheckError
from tieout.figures.verifier import headings, periods, wording
from tieout.figures.verifier.grid import Grid, Row, Spot
from tieout.figures.verifier.sheets.column import CAPTION_ROWS, Column
from tieout.ledger.figure import Period, TiedCell

_DATES = re.compile(r"\b(?:dates?|matur\w+|expir\w+|due|term|vest\w+)\b|到期|日期", re.IGNORECASE)
"""The label of a row whose cells are dates, and head nothing."""
_CAPTION = re.compile(r"(?:for the )?\w+[ -](?:months|weeks) ended\b", re.IGNORECASE)
_FORM = re.compile(r"(?:[编編][制製]|金[额額])?[单單]位 ?[:：]")
"""Begins a cell in the line under a form's title, whose date is centred on the page."""
_HEAD_ROWS = 3
"""How far from the marked headings an unmarked one is looked for."""


def check_column(cell: TiedCell, grid: Grid, value: Spot, edge: int) -> Column:
    pieces = [(grid.at(m, "its column heading", in_part=True), m.text) for m in cell.column_marks]
    # A caption comes first, even where it is written under the headings.
    pieces.sort(key=lambda piece: (piece[0].left > edge, piece[0].top))
    texts = [text for _, text in pieces]
    printed = " ".join(texts)
    headings.check_heading(cell, printed)
    column = Column.of(grid, value, edge, pieces[-1][0].top if pieces else value.top)
    for piece, text in pieces:
        if piece.top >= value.top:
            raise CheckError(f"the heading {text[:200]!r} is not above it.")
        _check_over(column, piece, text)
    if pieces:
        for spot in _headings_in(column, grid.rows[column.head + 1 : value.top]):
            headings.check_nearer(cell.period, spot.text)
            if wording.lengths(spot.text) and wording.years(spot.text):
                headings.check_unmarked(cell, spot.text)
        if caption := _last_caption(grid.rows[column.head + 1 : value.top]):
            headings.check_unmarked(cell, caption)
        for row in _head_rows(column):
            over = column.over(row)
            # A length of time covers its neighbours, and a "Restated" may be of its own column.
            is_sure = len(over) == 1 and (
                not over[0].distance(value) or wording.lengths(over[0].text)
            )
            if is_sure and _is_short(over[0]):
                headings.check_unmarked(cell, over[0].text)
    if cell.period:
        _check_period(cell, cell.period, column, texts)
    headings.check_basis(cell, printed, column.around(CAPTION_ROWS))
    return column


def _check_over(column: Column, piece: Spot, text: str) -> None:
    row = column.grid.rows[piece.top]
    over = column.over(row)
    is_caption = row.table is None or any(_FORM.match(spot.text) for spot in row.spots)
    if is_caption or piece.left <= column.edge:
        # A caption, or words in the corner, serve every column that has none of their sort.
        is_rivalled = any(spot != piece and headings.are_alike(text, spot.text) for spot in over)
    elif len(row.spots) > 1 and headings.says_more(piece.text, text):
        raise CheckError(f"its column heading reads {piece.text[:200]!r}, not {text[:200]!r}.")
    else:
        is_rivalled = all(spot.distance(piece) for spot in over)
    if is_rivalled:
        raise CheckError(f"{text[:200]!r} is the heading of another column.")


def _headings_in(column: Column, rows: Sequence[Row]) -> Iterator[Spot]:
    for row in rows:
        if row.table is None or row.has_amounts or not row.spots:
            continue
        if not _DATES.search(row.spots[0].text[:200]):
            over = (spot for spot in row.spots if not spot.distance(column.value))
            yield from (spot for spot in over if spot.left > column.edge and _is_short(spot))


def _last_caption(rows: Sequence[Row]) -> str | None:
    """A row such as "Six months ended June 30:" dates those below it."""
    alone = (row.spots[0].text for row in reversed(rows) if len(row.spots) == 1)
    return next((text for text in alone if _CAPTION.match(text[:200])), None)


def _is_short(spot: Spot) -> bool:
    return len(spot.text) <= headings.LONGEST_HEADING


def _head_rows(column: Column) -> Iterator[Row]:
    """The rows of the same table, on either side of the lowest heading, that have no amounts."""
    rows, head = column.grid.rows, column.head
    above = reversed(rows[max(0, head - _HEAD_ROWS) : head + 1])
    for side in (above, rows[head + 1 : min(head + _HEAD_ROWS, column.value.top)]):
        for row in side:
            if row.has_amounts or row.table is None or row.table != rows[head].table:
                break
            yield row


def _check_period(cell: TiedCell, period: Period, column: Column, texts: Sequence[str]) -> None:
    """The tags in a column give its period. Its year may still be the one that is printed."""
    tagged = {
        (tag.period.end, tag.period.months)
        for spot in column.grid.tagged_with(column.value)
        if not spot.distance(column.value)
        for tag in spot.tags
    }
    if period.end is None or (period.end, period.months) not in tagged:
        periods.check_period(period, texts)
    elif period.year not in {period.end.year, *wording.years(" ".join(texts))}:
        raise CheckError(f"neither its tag nor its heading is of {period.year}.")
    elif not cell.tag:
        headings.check_nearer(period, " ".join(texts))
