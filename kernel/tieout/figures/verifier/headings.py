"""Reread a cell's column heading: that it stands over this cell, and says what is claimed."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from tieout.errors import CheckError
from tieout.figures.verifier import wording
from tieout.figures.verifier.page import Page, Run
from tieout.figures.verifier.rows import gist
from tieout.figures.verifier.values import read_number
from tieout.ledger.figure import Period, TiedCell

T = TypeVar("T")

_LONGEST_HEADING = 40
"""A longer phrase is a title or a sentence that happens to cross the column."""


def check_column(cell: TiedCell, pages: Mapping[int, Page]) -> None:
    page = pages[cell.mark.page]
    value = page.at(cell.mark, "its value")
    pieces = {mark: pages[mark.page].at(mark, "its column heading") for mark in cell.column_marks}
    marks = sorted(pieces, key=lambda mark: (mark.page, round(pieces[mark].base / 100)))
    texts = [mark.text for mark in marks]
    printed = " ".join(texts)
    if any(gist(word) not in gist(printed) for word in cell.column.split()):
        raise CheckError(f"its column is headed {printed[:200]!r}, not {cell.column[:200]!r}.")

    column = _column(page, value)
    for mark, piece in pieces.items():
        if (mark.page, piece.base) >= (cell.mark.page, value.base):
            raise CheckError(f"the heading {piece.text[:200]!r} is not above it.")
        if _is_rivalled(pages[mark.page], piece, column, printed, lowest=mark == marks[-1]):
            raise CheckError(f"{piece.text[:200]!r} is the heading of another column.")
    if marks:
        lowest = pieces[marks[-1]]
        since = lowest.base if marks[-1].page == cell.mark.page else 0
        _check_not_superseded(cell.period, page, column, since, value.base)
        _check_nothing_left_out(cell, pages[marks[-1].page], lowest, column)
    if cell.period:
        _check_period(cell.period, texts)
    _check_basis(cell, page, printed)


def _column(page: Page, value: Run) -> Run:
    """A number widened to the amounts aligned with it, since a short one says little of place."""
    aligned = [
        phrase
        for phrase in page.phrases
        if abs(phrase.right - value.right) < 0.8 * value.size
        and abs(phrase.base - value.base) < 20 * value.size
        and read_number(phrase.text)
    ]
    return Run({*value.glyphs, *(run.glyphs[0] for run in aligned)})


def _is_rivalled(page: Page, piece: Run, column: Run, heading: str, lowest: bool) -> bool:
    """Whether another heading on the piece's line is nearer to the column.

    An upper piece may span columns or stand in the margin, so only one of its own sort rivals it.
    """
    for side in filter(None, page.beside(piece)):
        for phrase in Run(side).phrases:
            words = gist(phrase.text)
            alike = _sorts(piece.text) & _sorts(phrase.text) and words != gist(piece.text)
            is_rival = alike or (lowest and words not in gist(heading))
            if is_rival and phrase.distance(column) < piece.distance(column):
                return True
    return False


def _sorts(text: str) -> set[Callable[[str], object]]:
    """What a piece of a heading tells."""
    readers = (wording.years, wording.days, wording.lengths, wording.compelled)
    return {read for read in readers if read(text)}


def _check_not_superseded(
    period: Period | None, page: Page, column: Run, top: float, bottom: float
) -> None:
    """A heading governs only as far down as the next line of years."""
    for line in page.lines:
        if period is None or not top + line.size < line.base < bottom - 0.5 * line.size:
            continue
        phrases = line.phrases
        if any(read_number(part.text) and not wording.years(part.text) for part in phrases):
            continue
        for phrase in phrases:
            years = wording.years(phrase.text) if _is_over(phrase, column) else set()
            if years and not years & {period.year, period.end and period.end.year}:
                raise CheckError(f"a nearer heading, {phrase.text!r}, stands over it.")


def _check_nothing_left_out(cell: TiedCell, page: Page, lowest: Run, column: Run) -> None:
    """A claim must not hide "Restated" or "Three Months Ended" by leaving it unmarked."""
    marked = "".join(gist(mark.text) for mark in cell.column_marks)
    for phrase in page.phrases:
        near = -2.8 * lowest.size < phrase.base - lowest.base < 1.5 * lowest.size
        if not near or not _is_over(phrase, column) or gist(phrase.text) in marked:
            continue
        lengths = wording.lengths(phrase.text) - {12}
        if wording.compelled(phrase.text) not in (None, cell.basis) or (
            lengths and cell.period and cell.period.months not in lengths
        ):
            raise CheckError(f"its heading also says {phrase.text!r}.")


def _is_over(phrase: Run, column: Run) -> bool:
    return phrase.distance(column) < 0 and len(phrase.text) <= _LONGEST_HEADING


def _check_period(period: Period, texts: Sequence[str]) -> None:
    printed = " ".join(texts)[:200]
    years = _nearest(texts, wording.years)
    # A heading may name a year apart from its last day: "Fiscal 2022" over "January 28, 2023".
    claimed = {period.year, period.end.year if period.end else period.year}
    if not claimed & years or not claimed <= wording.years(" ".join(texts)):
        raise CheckError(f"the heading {printed!r} is not of {period.year}.")
    if period.end and (period.end.month, period.end.day) not in _nearest(texts, wording.days):
        raise CheckError(f"the heading {printed!r} does not end on {period.end}.")
    lengths: set[int | None] = {*_nearest(texts, wording.lengths)} or {None}
    if lengths <= {None, 12} and re.search(r"fiscal|year|FY|年(?! ?\d)", printed, re.IGNORECASE):
        # A fiscal year's name heads both its flows and its closing balances.
        lengths |= {12} if re.search(r"ended|ending", printed, re.IGNORECASE) else {None, 12}
    if period.months not in lengths:
        length = f"{period.months} months" if period.months else "a single date"
        raise CheckError(f"the heading {printed!r} is not of {length}.")


def _nearest(texts: Sequence[str], read: Callable[[str], set[T]]) -> set[T]:
    """What the lowest pieces say, since a title above them may name every column's period."""
    readings = (read(" ".join(texts[start:])) for start in reversed(range(len(texts))))
    return next(filter(None, readings), set())


def _check_basis(cell: TiedCell, page: Page, heading: str) -> None:
    # Labels use these words in passing ("translation adjustments"), so only an opening one counts.
    by_label = re.match(r"adjusted|nongaap|nonifrs", gist(cell.row))
    compelled = "adjusted" if by_label else wording.compelled(heading)
    words = [cell.row, heading, cell.table, *cell.section]
    if cell.basis == "adjustment":
        # A reconciling item is known by the table that it stands in, and not by its own words.
        words += [line.text for line in page.lines]
    if cell.basis != compelled and (compelled or not wording.permits(" ".join(words), cell.basis)):
        raise CheckError(f"its label and heading say {compelled or 'reported'}, not {cell.basis}.")
