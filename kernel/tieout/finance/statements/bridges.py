"""Tables that lead from one basis to another: restatements and reconciliations."""

import re
from collections.abc import Iterator

from tieout.evidence.document import Document, Table
from tieout.finance.statements.finding import Found
from tieout.finance.statements.wording import WORDING

_MOST_PAGES = 4
"""Of each kind. An earnings release may hold dozens, and laying out a page is the costly step."""
_LONGEST_TITLE = 120


def find_bridges(document: Document) -> Iterator[Found]:
    lowered = [page.lower() for page in document.pages]
    for page in [n for n, text in enumerate(lowered, 1) if _may_restate(text)][:_MOST_PAGES]:
        yield from (
            Found("restatement", (table,)) for table in document.tables(page) if _restates(table)
        )
    for page in [n for n, text in enumerate(lowered, 1) if _may_reconcile(text)][:_MOST_PAGES]:
        yield from (
            Found("reconciliation", (table,))
            for table in document.tables(page)
            if _reconciles(table)
        )


def _may_restate(text: str) -> bool:
    if "调整前" in text:
        return True
    return ("previously" in text or "as reported" in text or "originally" in text) and bool(
        re.search(r"\b(?:restated|as\srevised|as\scorrected)\b", text)
    )


def _may_reconcile(text: str) -> bool:
    if "reconciliation" not in text or not ("adjusted" in text or "non-gaap" in text):
        return False
    return any(
        len(line) < _LONGEST_TITLE and WORDING["title.reconciliation"].search(line)
        for line in text.split("\n")
        if "reconciliation" in line
    )


def _restates(table: Table) -> bool:
    bases = {column.basis for column in table.columns if column.period}
    return {"original", "restated"} <= bases and not WORDING["title.part"].search(table.title)


def _reconciles(table: Table) -> bool:
    bases = {row.basis for row in table.rows}
    return (
        {"reported", "adjustment", "adjusted"} <= bases
        and bool(WORDING["title.reconciliation"].search(table.title))
        and not WORDING["title.part"].search(table.title)
        and any(cell and cell.unit == "money" for row in table.rows for cell in row.cells)
    )
