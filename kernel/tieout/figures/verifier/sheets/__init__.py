"""Reread a cell of a file that has no pages, by its address and by what lies around it."""

from tieout.errors import CheckError
from tieout.figures.verifier.formats import grid_of, shown_as
from tieout.figures.verifier.scales import check_stated, check_unit
from tieout.figures.verifier.sheets.heads import check_column
from tieout.figures.verifier.sheets.notes import check_scale
from tieout.figures.verifier.sheets.rows import check_row
from tieout.figures.verifier.sheets.values import check_value
from tieout.ledger.figure import TiedCell
from tieout.ledger.media import WORKBOOKS


def check_cell(cell: TiedCell, data: bytes) -> None:
    marks = [*cell.row_marks, *cell.column_marks]
    cover = None
    if cell.media_type in WORKBOOKS and cell.scale_mark:
        if cell.scale_mark.page == 1 < cell.mark.page:
            cover = grid_of(data, cell.sha256, cell.media_type, 1)
        else:
            marks.append(cell.scale_mark)
    if cell.media_type in WORKBOOKS and any(mark.page != cell.mark.page for mark in marks):
        raise CheckError("its label, heading or scale is on another sheet.")
    grid = grid_of(data, cell.sha256, cell.media_type, cell.mark.page)
    value = check_value(cell, grid)
    edge = check_row(cell, grid, value)
    column = check_column(cell, grid, value, edge)
    shown = shown_as(cell, data) if value.stored else None
    if shown and (shown.is_divided or not cell.scale_mark):
        check_unit(cell, ())
        check_stated(cell, "" if shown.is_divided else f"${shown.word}")
    elif cell.tag is None:
        check_scale(cell, column, cover)
