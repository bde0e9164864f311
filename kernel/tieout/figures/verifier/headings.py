"""Reread a cell's column heading: that it stands over this cell, and says what is claimed."""

import re
from collections.abc import Mapping, Sequence

from tieout.errors import CheckError
from tieout.figures.verifier import wording
from tieout.figures.verifier.page import Page, Run
from tieout.figures.verifier.rows import gist
from tieout.figures.verifier.values import read_number
from tieout.ledger.figure import Period, TiedCell


def check_column(cell: TiedCell, pages: Mapping[int, Page]) -> None:
    page = pages[cell.mark.page]
    value = page.at(cell.mark, "its value")
    pieces = [pages[mark.page].at(mark, "its column heading") for mark in cell.column_marks]
    printed = " ".join(mark.text for mark in cell.column_marks)
    if any(gist(word) not in gist(printed) for word in cell.column.split()):
        raise CheckError(f"its column is headed {printed[:200]!r}, not {cell.column[:200]!r}.")
    column = _column(page, value)
    for mark, piece in zip(cell.column_marks, pieces, strict=True):
        if (mark.page, piece.base) >= (cell.mark.page, value.base):
            raise CheckError(f"the heading {piece.text[:200]!r} is not above it.")
        if _is_rivalled(pages[mark.page], piece, column):
            raise CheckError(f"{piece.text[:200]!r} is the heading of another column.")
    _check_period(cell.period, printed)
    _check_basis(cell, printed)


def _column(page: Page, value: Run) -> Run:
    """A number widened to the amounts aligned with it, since a short one says little of place."""
    aligned = [
        phrase
        for phrase in page.phrases
        if abs(phrase.right - value.right) < 0.8 * value.size and read_number(phrase.text)
    ]
    return Run({glyph for run in [value, *aligned] for glyph in run.glyphs})


def _is_rivalled(page: Page, piece: Run, column: Run) -> bool:
    """Whether another heading of the same sort, on the same line, is nearer to the column."""
    sort = _sort(piece.text)
    rivals = [
        phrase
        for side in page.beside(piece)
        if side
        for phrase in Run(side).split(0.7)
        if sort & _sort(phrase.text) and gist(phrase.text) != gist(piece.text)
    ]
    return any(rival.distance(column) < piece.distance(column) for rival in rivals)


def _sort(text: str) -> set[str]:
    """What a piece of a heading tells."""
    told = {
        "year": wording.years(text),
        "day": wording.days(text),
        "length": wording.months(text),
        "basis": wording.basis(text) != "reported" or re.search("reported", text, re.I),
    }
    return {name for name, says in told.items() if says} or {"other"}


def _check_period(period: Period | None, printed: str) -> None:
    years = wording.years(printed)
    if period is None:
        return
    if period.year not in years or (period.end and period.end.year not in years):
        raise CheckError(f"the heading {printed[:200]!r} is not of {period.year}.")
    if period.end and not wording.is_named(period.end, printed):
        raise CheckError(f"the heading {printed[:200]!r} does not end on {period.end}.")
    if period.months != wording.months(printed):
        length = f"{period.months} months" if period.months else "no stated length"
        raise CheckError(f"the heading {printed[:200]!r} is not of {length}.")


def _check_basis(cell: TiedCell, printed: str) -> None:
    said: Sequence[str] = [wording.basis(cell.row), wording.basis(printed)]
    if cell.basis not in said:
        raise CheckError(f"its label and heading do not say that it is {cell.basis}.")
