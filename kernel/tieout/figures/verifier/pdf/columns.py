"""Reread a cell's column heading: that it stands over this cell, and says what is claimed."""

from tieout.errors import CheckError
from tieout.figures.verifier import headings, periods, wording
from tieout.figures.verifier.numbers import read_number
from tieout.figures.verifier.pdf.page import Page, Pages, Run
from tieout.figures.verifier.wording import gist
from tieout.ledger.figure import Period, TiedCell


def check_column(cell: TiedCell, pages: Pages) -> None:
    page = pages[cell.mark.page]
    value = page.at(cell.mark, "its value")
    pieces = {mark: pages[mark.page].at(mark, "its column heading") for mark in cell.column_marks}
    marks = sorted(pieces, key=lambda mark: (mark.page, round(pieces[mark].base / 100)))
    texts = [mark.text for mark in marks]
    printed = " ".join(texts)
    headings.check_heading(cell, printed)

    column = _column(page, value)
    start = _cell_start(page, value)
    for mark, piece in pieces.items():
        if (mark.page, piece.base) >= (cell.mark.page, value.base):
            raise CheckError(f"the heading {piece.text[:200]!r} is not above it.")
        if _is_rivalled(pages[mark.page], piece, column, start, printed, lowest=mark == marks[-1]):
            raise CheckError(f"{piece.text[:200]!r} is the heading of another column.")
    if marks:
        lowest = pieces[marks[-1]]
        since = lowest.base if marks[-1].page == cell.mark.page else 0
        _check_not_superseded(cell.period, page, column, since, value.base)
        _check_nothing_left_out(cell, pages[marks[-1].page], lowest, column)
    if cell.period:
        periods.check_period(cell.period, texts)
    headings.check_basis(cell, printed, (line.text for line in page.lines))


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


def _cell_start(page: Page, value: Run) -> float:
    """Where the number or the label before a value ends."""
    before = (run.right for side in filter(None, page.beside(value)) for run in Run(side).phrases)
    return max((right for right in before if right < value.left), default=value.left)


def _is_rivalled(
    page: Page, piece: Run, column: Run, start: float, heading: str, lowest: bool
) -> bool:
    """Whether another heading on the piece's line is nearer to the column.

    An upper piece may span columns or stand in the margin, so only one of its own sort rivals it.
    One that is set flush left in the value's own cell has no rival in the next.
    """
    is_in_cell = start < piece.left < column.right
    for side in filter(None, page.beside(piece)):
        for phrase in Run(side).phrases:
            if is_in_cell and phrase.left > column.right:
                continue
            is_alike = headings.are_alike(piece.text, phrase.text)
            if is_alike and start < phrase.left < column.right < piece.left:
                return True
            is_rival = is_alike or (lowest and gist(phrase.text) not in gist(heading))
            if is_rival and phrase.distance(column) < piece.distance(column):
                return True
    return False


def _check_not_superseded(
    period: Period | None, page: Page, column: Run, top: float, bottom: float
) -> None:
    for line in page.lines:
        if not top + line.size < line.base < bottom - 0.5 * line.size:
            continue
        phrases = line.phrases
        if any(read_number(part.text) and not wording.years(part.text) for part in phrases):
            continue
        for phrase in phrases:
            if _is_over(phrase, column):
                headings.check_nearer(period, phrase.text)


def _check_nothing_left_out(cell: TiedCell, page: Page, lowest: Run, column: Run) -> None:
    for phrase in page.phrases:
        near = -2.8 * lowest.size < phrase.base - lowest.base < 1.5 * lowest.size
        if near and _is_over(phrase, column):
            headings.check_unmarked(cell, phrase.text)


def _is_over(phrase: Run, column: Run) -> bool:
    return phrase.distance(column) < 0 and len(phrase.text) <= headings.LONGEST_HEADING
