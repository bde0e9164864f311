"""Tools that read the granted files."""

from typing import Annotated, Any

from pydantic import Field

from tieout.errors import ToolError
from tieout.evidence import search as index
from tieout.evidence.document import Document, Table
from tieout.evidence.grid import GridCell, GridColumn, GridRow, grid
from tieout.gate.tools import tool
from tieout.ledger.figure import Basis, CellUnit, Period
from tieout.ledger.media import PDF, WORKBOOKS
from tieout.ledger.record import Record
from tieout.runtime.context import Context
from tieout.text import counted

Number = Annotated[int, Field(ge=1)]
_MOST_ROWS = 200


class Ingested(Record):
    document: str
    sha256: str
    pages: int
    pages_without_text: list[int]
    entity: str | None
    unread: str | None
    """Why some pages or sheets were not read, and what to do."""


class PageLines(Record):
    document: str
    page: int
    lines: dict[int, str]
    more: bool


class ListedCell(Record):
    cell: str
    text: str
    unit: CellUnit
    scale: int


class ListedColumn(Record):
    heading: str
    period: Period | None
    basis: Basis


class ListedRow(Record):
    label: str
    section: tuple[str, ...]
    cells: list[ListedCell | None]


class ListedTable(Record):
    title: str
    currency: str | None
    columns: list[ListedColumn]
    rows: list[ListedRow]
    more: bool


def _passages_brief(passages: list[dict[str, Any]]) -> str:
    found = ("[{document}, page {page}, line {line}]\n{text}".format(**each) for each in passages)
    return "\n".join(found) or "Nothing matches."


def _lines_brief(page: dict[str, Any]) -> str:
    numbers = list(page["lines"]) or ["none"]
    more = "; more follow" if page["more"] else ""
    head = f"[{page['document']}, page {page['page']}, lines {numbers[0]} to {numbers[-1]}{more}]"
    return "\n".join([head, *page["lines"].values()])


def _tables_brief(tables: list[dict[str, Any]]) -> str:
    grids = (
        grid(
            " ".join(filter(None, (each["title"], each["currency"]))),
            [GridColumn(c["heading"], c["period"], c["basis"]) for c in each["columns"]],
            [
                GridRow(
                    row["label"],
                    row["section"],
                    [
                        c and GridCell(c["cell"], c["text"], c["unit"], c["scale"])
                        for c in row["cells"]
                    ],
                )
                for row in each["rows"]
            ],
        )
        + "\n[More rows follow.]" * each["more"]
        for each in tables
    )
    return "\n".join(grids) or "There is no table on this page."


@tool(effect="read", target="file")
def ingest(context: Context, file: str) -> Ingested:
    """Read one of the task's files, by name, into numbered pages and lines."""
    library = context.documents
    source = library.source(file)

    def outline() -> bytes:
        document = library[file]
        blank = [n for n, text in enumerate(document.pages, 1) if not text.strip()]
        return (
            Ingested(
                document=file,
                sha256=source.sha256,
                pages=len(document.pages),
                pages_without_text=blank if source.media_type == PDF else [],
                entity=document.entity,
                unread=document.unread,
            )
            .model_dump_json()
            .encode()
        )

    kept = Ingested.model_validate_json(library.reading(source, "outline", outline))
    pages = counted(kept.pages, "sheet" if source.media_type in WORKBOOKS else "page")
    context.summary = f"{pages}, SHA-256 {source.sha256[:12]}…"
    context.summary += f". {kept.unread}" if kept.unread else ""
    return kept.model_copy(update={"document": file})


@tool(effect="read", target="document", brief=_passages_brief)
def search(
    context: Context,
    query: str,
    document: str | None = None,
    limit: Annotated[int, Field(ge=1, le=50)] = 8,
) -> list[index.Passage]:
    """Find the passages that best match some words, in one document or in all."""
    library = context.documents
    if not library:
        raise ToolError("This task has no documents to search.")
    passages = index.search(library, [document] if document else library, query, limit)
    context.summary = counted(len(passages), "passage")
    return passages


@tool(effect="read", target="document", brief=_lines_brief)
def read(
    context: Context,
    document: str,
    page: Number,
    line: Number = 1,
    count: Annotated[int, Field(ge=1, le=500)] = 200,
) -> PageLines:
    """Read the lines of a page, from a given line on."""
    lines = _with_page(context, document, page).pages[page - 1].split("\n")
    chosen = dict(enumerate(lines[line - 1 : line - 1 + count], line))
    context.summary = f"{counted(len(chosen), 'line')} of page {page}"
    return PageLines(document=document, page=page, lines=chosen, more=line + count <= len(lines))


@tool(effect="read", target="document", brief=_tables_brief)
def table(context: Context, document: str, page: Number, row: Number = 1) -> list[ListedTable]:
    """List the tables on a page or sheet, from a given row on, with each cell's address."""
    tables = _with_page(context, document, page).tables(page)
    context.summary = f"{counted(len(tables), 'table')} on page {page}"
    return [_listed(each, row - 1) for each in tables]


def _with_page(context: Context, name: str, page: int) -> Document:
    document = context.documents.open(name)
    if page > len(document.pages):
        raise ToolError(f"{name} has {len(document.pages)} pages, so there is no page {page}.")
    return document


def _listed(table: Table, first: int) -> ListedTable:
    columns = [
        ListedColumn(heading=each.heading, period=each.period, basis=each.basis)
        for each in table.columns
    ]
    rows = []
    for r, row in enumerate(table.rows[first : first + _MOST_ROWS], first):
        cells = [
            cell
            and ListedCell(
                cell=table.address(r, c), text=cell.mark.text, unit=cell.unit, scale=cell.scale
            )
            for c, cell in enumerate(row.cells)
        ]
        rows.append(ListedRow(label=row.label, section=row.section, cells=cells))
    more = len(table.rows) > first + _MOST_ROWS
    return ListedTable(
        title=table.title, currency=table.currency, columns=columns, rows=rows, more=more
    )
