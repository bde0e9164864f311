"""Reread a cell's number, and check that its box leaves no part of the number outside."""

import re
from collections.abc import Sequence
from fractions import Fraction

from tieout.errors import CheckError
from tieout.figures.verifier.numbers import read_number
from tieout.figures.verifier.pdf.page import Glyph, Pages, Run
from tieout.ledger.figure import TiedCell


def check_value(cell: TiedCell, pages: Pages) -> None:
    page = pages[cell.mark.page]
    run = page.at(cell.mark, "its value")
    value = read_number(run.text)
    if value is None or sum(any(map(str.isdigit, part.text)) for part in run.split(0.45)) > 1:
        raise CheckError(f"{run.text[:60]!r} is not one number.")
    if value != Fraction(cell.value):
        raise CheckError(f"the page prints {run.text}, not {cell.value[:60]}.")
    if "%" in run.text and cell.unit != "percent":
        raise CheckError(f"{run.text} is a percentage, not {cell.unit}.")
    before, after = page.beside(run)
    if _starts_earlier(run, before) or _ends_later(run, after, cell):
        raise CheckError(f"the box around {run.text} cuts off part of the number.")


def _starts_earlier(run: Run, before: Sequence[Glyph]) -> bool:
    edge = run.left
    for glyph in before:
        gap = (edge - glyph.right) / run.size
        if glyph.text in "$€£¥":
            edge = glyph.left
            continue
        if glyph.text == "(":
            return "(" not in run.text
        if glyph.text == ".":
            # Leaders are dots too, but they do not come singly.
            return gap < 0.14 and [g.text for g in before[:2]] != [".", "."]
        return gap < (0.4 if glyph.text == "-" else 0.14) and glyph.text in "0123456789,-"
    return False


def _ends_later(run: Run, after: Sequence[Glyph], cell: TiedCell) -> bool:
    if not after:
        return False
    first, following = after[0], "".join(glyph.text for glyph in after[:2])
    gap = (first.left - run.right) / run.size
    if first.text == ")":
        return ")" not in run.text
    if first.text == "%":
        return gap < 1 and cell.unit != "percent"
    is_footnote = first.size < 0.85 * run.size
    return gap < 0.14 and not is_footnote and bool(re.match(r"[,.]?[0-9]", following))
