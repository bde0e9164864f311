"""Run the checks, and vouch for a figure only when all of them hold."""

from collections.abc import Mapping, Sequence
from typing import final

from tieout.errors import CheckError
from tieout.figures.verifier.arithmetic import recalculate
from tieout.figures.verifier.headings import check_column
from tieout.figures.verifier.mixing import check_mixing
from tieout.figures.verifier.page import Page, Pages
from tieout.figures.verifier.rows import check_row
from tieout.figures.verifier.scales import check_scale
from tieout.figures.verifier.values import check_value
from tieout.ledger.figure import Figure, Mark, TiedCell
from tieout.ledger.record import digest

MAX_MARKS = 12
MAX_TEXT = 2_000
MAX_PAGES_BACK = 5
"""A table that runs on may borrow its headings from this many pages before."""

_PROOF = object()


@final
class VerifiedFigure:
    """A figure that `verify` has reread and recalculated. Nothing else can make one."""

    __slots__ = ("_figure",)

    def __init__(self, figure: Figure, proof: object = None) -> None:
        if proof is not _PROOF:
            raise TypeError("A VerifiedFigure comes only from verify().")
        self._figure = figure

    @property
    def figure(self) -> Figure:
        return self._figure


def verify(figure: Figure, sources: Mapping[str, bytes]) -> VerifiedFigure:
    """Redo a figure from its sources, which are keyed by SHA-256."""
    recalculate(figure)
    check_mixing(figure)
    for sha256 in dict.fromkeys(cell.sha256 for cell in figure.inputs):
        cells = [cell for cell in figure.inputs if cell.sha256 == sha256]
        if sha256 not in sources:
            raise CheckError(f"{cells[0].document} is not among the sources, or has been changed.")
        _reread_all(cells, sources[sha256])
    return VerifiedFigure(figure, _PROOF)


def reread(cell: TiedCell, data: bytes) -> None:
    """Check that a PDF prints this value, on this row, in this column, at this scale."""
    _reread_all([cell], data)


def check_cell(cell: TiedCell, pages: Mapping[int, Page]) -> None:
    check_value(cell, pages)
    check_row(cell, pages)
    check_column(cell, pages)
    check_scale(cell, pages)


def _reread_all(cells: Sequence[TiedCell], data: bytes) -> None:
    if digest(data) != cells[0].sha256:
        raise CheckError(f"{cells[0].document} is not the file that was read: its digest differs.")
    with Pages(data, cells[0].document) as pages:
        for cell in cells:
            try:
                _check_bounds(cell)
                check_cell(cell, pages)
            except CheckError as error:
                place = f"Cell {cell.cell[:30]} of {cell.document[:200]}"
                raise CheckError(f"{place} does not reread: {error}") from None


def _check_bounds(cell: TiedCell) -> None:
    if max(map(len, (cell.row_marks, cell.column_marks, cell.section))) > MAX_MARKS:
        raise CheckError(f"it has a label or heading of over {MAX_MARKS} pieces.")
    marks: list[Mark] = [cell.mark, *cell.row_marks, *cell.column_marks]
    marks += [cell.scale_mark] if cell.scale_mark else []
    texts = [cell.value, cell.row, cell.column, cell.table, *cell.section]
    if max(map(len, [*texts, *(mark.text for mark in marks)])) > MAX_TEXT:
        raise CheckError(f"it has a text of over {MAX_TEXT:,} characters.")
    if any(not -1 <= cell.mark.page - mark.page <= MAX_PAGES_BACK for mark in marks):
        raise CheckError("its label or heading is on a page far from its value.")
    if not cell.cell.startswith(f"p{cell.mark.page}t"):
        raise CheckError(f"its value is marked on page {cell.mark.page}.")
