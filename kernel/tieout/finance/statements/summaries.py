"""The table of key figures (主要会计数据) that opens a Chinese report."""

from collections.abc import Iterator

from tieout.evidence.document import Document, Table
from tieout.finance.statements.found import Found
from tieout.finance.statements.labels import names
from tieout.finance.statements.wording import WORDING

_LAST_PAGE = 20


def find_summaries(document: Document) -> Iterator[Found]:
    """Its flows and its balances, which are set under headings of their own."""
    pages = enumerate(document.pages[:_LAST_PAGE], 1)
    opening = (
        (page, WORDING["summary.title"].search(text)) for page, text in pages if "主要" in text
    )
    for page, title in opening:
        if title is None:
            continue
        near = range(page, min(page + 1, len(document.pages)) + 1)
        tables = [table for number in near for table in document.tables(number) if _is_key(table)]
        if tables:
            yield from (Found("summary", (table,), title[0], "group") for table in tables)
            return


def _is_key(table: Table) -> bool:
    periods = [column.period for column in table.columns if column.period]
    # The table of the four quarters has the same rows, and no year in its headings.
    years = {period.year for period in periods}
    cells = [cell for row in table.rows for cell in row.cells if cell and cell.unit == "money"]
    return (
        len(years) > 1
        and all(cell.scale_mark for cell in cells)
        and any(names(row.label, "key_figure") for row in table.rows)
    )
