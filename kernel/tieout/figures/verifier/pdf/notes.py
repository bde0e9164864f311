"""Reread the note that states a cell's scale, and check that it governs this cell."""

from tieout.figures.verifier.pdf.page import Page, Pages, Run
from tieout.figures.verifier.scales import check_stated, check_unit, settles
from tieout.ledger.figure import TiedCell


def check_scale(cell: TiedCell, pages: Pages) -> None:
    value = pages[cell.mark.page].at(cell.mark, "its value")
    words = ""
    if cell.scale_mark:
        source = pages[cell.scale_mark.page]
        words = _whole_phrase(source, source.at(cell.scale_mark, "its scale"))
    check_stated(cell, words)
    if cell.unit in ("money", "shares"):
        _check_not_overruled(cell, pages, value)
    check_unit(cell, (line.text for line in pages[cell.mark.page].lines))


def _whole_phrase(page: Page, run: Run) -> str:
    """A box must not make thousands of "ten thousands" by leaving a word outside."""
    touching = [part for part in page.line_of(run).phrases if part.distance(run) < 0]
    return " ".join(part.text for part in touching)


def _check_not_overruled(cell: TiedCell, pages: Pages, value: Run) -> None:
    """The nearest statement of scale above an amount is the one that holds."""
    note = cell.scale_mark
    marked = (note.page, pages[note.page].level(note).bottom) if note else (0, 0)
    numbers = {mark.page for mark in (cell.mark, *cell.column_marks)}
    if cell.unit == "money" and not cell.scale_mark:
        # A table that runs on may repeat its headings and not its scale.
        numbers.add(max(1, min(numbers) - 1))
    for number in sorted(numbers, reverse=True):
        for phrase in reversed(pages[number].phrases):
            place = (number, phrase.base)
            if marked < place <= (cell.mark.page, value.base) and settles(cell, phrase.text):
                return
