"""Tie a cell: the proposer gives an address, and the host reads what is there."""

import re
from collections.abc import Mapping

from tieout.errors import CheckError
from tieout.evidence.document import Document, Table
from tieout.figures.request import CellRequest
from tieout.ledger.figure import Period, TiedCell

_INDEX = "([1-9][0-9]{0,5})"
_ADDRESS = re.compile(f"p{_INDEX}t{_INDEX}r{_INDEX}c{_INDEX}")


def tie(request: CellRequest, documents: Mapping[str, Document]) -> TiedCell:
    """Read the cell that a request names, from documents keyed by name."""
    document = documents.get(request.document)
    if document is None:
        known = ", ".join(documents) or "none"
        raise CheckError(f"There is no document {request.document!r}. Those read so far: {known}.")
    address = _ADDRESS.fullmatch(request.cell)
    if address is None:
        raise CheckError(f"{request.cell!r} is not a cell's address. Write it like p70t1r5c2.")
    page, table_number, row_number, column_number = map(int, address.groups())
    table = _table(document, page, f"p{page}t{table_number}")
    place = f"{request.cell} in {document.name}"
    if row_number > len(table.rows) or column_number > len(table.columns):
        raise CheckError(
            f"There is no {place}: the table has {len(table.rows)} rows and "
            f"{len(table.columns)} columns."
        )
    row, column = table.rows[row_number - 1], table.columns[column_number - 1]
    cell = row.cells[column_number - 1]
    if cell is None:
        raise CheckError(f"{place} ({row.label!r}) is blank. Name a cell that holds a number.")
    if not _is_of(request.period, column.period):
        raise CheckError(
            f"{place} stands under {column.heading!r}, whose period is {_show(column.period)}, "
            f"not {_show(request.period)}. Name a cell of the period that you need."
        )
    return TiedCell(
        document=document.name,
        sha256=document.sha256,
        cell=request.cell,
        mark=cell.mark,
        value=cell.value,
        table=table.title,
        section=row.section,
        row=row.label,
        row_marks=row.marks,
        column=column.heading,
        column_marks=column.marks,
        period=column.period,
        unit=cell.unit,
        scale=cell.scale,
        scale_mark=cell.scale_mark,
        currency=table.currency if cell.unit in ("money", "money_per_share") else None,
        entity=table.entity or document.entity,
        basis=column.basis if row.basis == "reported" else row.basis,
        media_type=document.media_type,
        place=document.place(cell.mark),
        tag=cell.tag,
        ocr=table.ocr,
    )


def _table(document: Document, page: int, table_id: str) -> Table:
    if page > len(document.pages):
        raise CheckError(f"{document.name} has no page {page}: it ends at {len(document.pages)}.")
    tables = {table.id: table for table in document.tables(page)}
    if table_id not in tables:
        raise CheckError(
            f"{document.name} has no table {table_id}. "
            f"Those on page {page}: {', '.join(tables) or 'none'}."
        )
    return tables[table_id]


def _is_of(claim: Period | None, printed: Period | None) -> bool:
    """A claim may leave out the last day, and nothing else."""
    if claim is None or printed is None:
        return claim is printed
    same_span = (claim.year, claim.months) == (printed.year, printed.months)
    return same_span and claim.end in (None, printed.end)


def _show(period: Period | None) -> str:
    """As a proposer would have to write it."""
    return period.model_dump_json() if period else "null"
