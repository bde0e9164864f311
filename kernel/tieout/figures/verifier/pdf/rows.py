"""Reread a cell's row label, and check that it is the whole label of the cell's own line."""

from collections.abc import Sequence
from itertools import pairwise

from tieout.errors import CheckError
from tieout.figures.verifier.numbers import read_number
from tieout.figures.verifier.pdf.page import Glyph, Page, Pages, Run
from tieout.figures.verifier.wording import gist, has_words
from tieout.ledger.figure import TiedCell


def check_row(cell: TiedCell, pages: Pages) -> None:
    page = pages[cell.mark.page]
    value = page.at(cell.mark, "its value")
    lines = [pages[mark.page].at(mark, "its row label") for mark in cell.row_marks]
    printed = " ".join(line.text for line in lines)
    if gist(printed) != gist(cell.row):
        raise CheckError(f"its row is labelled {printed[:200]!r}, not {cell.row[:200]!r}.")
    here = [run for run, m in zip(lines, cell.row_marks, strict=True) if m.page == cell.mark.page]
    if not lines:
        if _has_words(page.beside(value)[0]):
            raise CheckError("its line has a label, and none is recorded.")
        return
    if not here or not _is_level(here, value):
        raise CheckError(f"the label {printed[:200]!r} is not on its line.")
    for upper, lower in pairwise(here):
        # No label begins with an amount, so a line that does may follow after a blank one.
        reach = 3.1 if lower.text.startswith("$") else 2.5
        if not 0 <= lower.base - upper.base + 0.3 * lower.size < reach * lower.size:
            raise CheckError(f"the lines of {printed[:200]!r} do not follow each other.")
    for line in here:
        _check_whole(page, line)
        if abs(line.base - value.base) > 0.5 * value.size and _has_own_amount(page, line, value):
            raise CheckError(f"{line.text[:200]!r} is the label of another row.")


def _is_level(label: Sequence[Run], value: Run) -> bool:
    """A number stands on a line of its label, or between them where a table centres its cells."""
    slack = 0.6 * value.size
    beside = all(line.left < value.left for line in label)
    return beside and label[0].base - slack <= value.base <= label[-1].base + slack


def _check_whole(page: Page, line: Run) -> None:
    before, after = page.beside(line)
    cut_before = _touching(line.left, line.size, before)
    cut_after = _touching(line.right, line.size, after)
    if any(map(_has_words, (cut_before, cut_after))):
        raise CheckError(f"the box around {line.text[:200]!r} cuts off part of the label.")


def _touching(edge: float, size: float, glyphs: Sequence[Glyph]) -> list[Glyph]:
    """The glyphs that run on from an edge with no more than a space between them."""
    taken = []
    for glyph in glyphs:
        near, far = sorted((glyph.left, glyph.right), key=lambda side: abs(side - edge))
        if abs(near - edge) > 0.6 * size:
            break
        taken.append(glyph)
        edge = far
    return taken


def _has_words(glyphs: Sequence[Glyph]) -> bool:
    return bool(glyphs) and has_words(Run(glyphs).text)


def _has_own_amount(page: Page, line: Run, value: Run) -> bool:
    after = page.beside(line)[1]
    return bool(after) and any(
        part.distance(value) < 0 and read_number(part.text) is not None
        for part in Run(after).phrases
    )
