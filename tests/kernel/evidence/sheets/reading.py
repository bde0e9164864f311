"""Small files built in a test, and their tables in a form that is easy to compare."""

import zipfile
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from io import BytesIO
from textwrap import dedent

from tieout.evidence.document import Table
from tieout.evidence.formats import media_type_of, sheet_document
from tieout.evidence.sheets.document import SheetDocument


def document(content: str | bytes, name: str = "figures.csv") -> SheetDocument:
    data = dedent(content).lstrip("\n").encode() if isinstance(content, str) else content
    return sheet_document(data, name, "0" * 64, media_type_of(name, data))


def tables(content: str | bytes, name: str = "figures.csv") -> list[Table]:
    read = document(content, name)
    return [table for page in range(len(read.sheets)) for table in read.tables(page + 1)]


def table(content: str | bytes, name: str = "figures.csv") -> Table:
    (only,) = tables(content, name)
    return only


def amounts(found: Table) -> dict[str, list[Decimal | None]]:
    """Each row's numbers, with their scales applied."""
    return {
        row.label: [cell and Decimal(cell.value).scaleb(cell.scale) for cell in row.cells]
        for row in found.rows
    }


def periods(found: Table) -> list[tuple[int, date | None, int | None] | None]:
    return [(p := column.period) and (p.year, p.end, p.months) for column in found.columns]


def years(found: Table) -> list[int | None]:
    return [column.period and column.period.year for column in found.columns]


def zipped(parts: Mapping[str, str | bytes]) -> bytes:
    data = BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content, zipfile.ZIP_STORED if name == "mimetype" else None)
    return data.getvalue()
