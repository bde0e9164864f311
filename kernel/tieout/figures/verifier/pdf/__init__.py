"""Reread a cell of a PDF, by the glyphs in its boxes and by what lies around them."""

from tieout.errors import CheckError
from tieout.figures.verifier.pdf.columns import check_column
from tieout.figures.verifier.pdf.notes import check_scale
from tieout.figures.verifier.pdf.page import Pages
from tieout.figures.verifier.pdf.rows import check_row
from tieout.figures.verifier.pdf.values import check_value
from tieout.ledger.figure import TiedCell

MAX_PAGES_BACK = 5
"""A table that runs on may borrow its headings from this many pages before."""


def check_cell(cell: TiedCell, pages: Pages) -> None:
    marks = filter(None, (*cell.row_marks, *cell.column_marks, cell.scale_mark))
    if any(not -1 <= cell.mark.page - mark.page <= MAX_PAGES_BACK for mark in marks):
        raise CheckError("its label or heading is on a page far from its value.")
    if cell.tag:
        raise CheckError("it claims a tag, and a PDF has none.")
    check_value(cell, pages)
    check_row(cell, pages)
    check_column(cell, pages)
    check_scale(cell, pages)
