"""Tables that lead from one basis to another: restatements and reconciliations."""

from collections.abc import Callable, Iterator

from tieout.evidence.document import Document, Table
from tieout.finance.statements.found import Found
from tieout.finance.statements.wording import WORDING

_MOST_PAGES = 4
"""Of each kind. An earnings release may hold dozens, and laying out a page is the costly step."""
_LONGEST_TITLE = 120


def find_bridges(document: Document) -> Iterator[Found]:
    for page in _pages(document, _may_restate):
        yield from (
            Found("restatement", (table,)) for table in document.tables(page) if _restates(table)
        )
    for page in _pages(document, _may_reconcile):
        yield from (
            Found("reconciliation", (table,))
            for table in document.tables(page)
            if _reconciles(table)
        )


def _pages(document: Document, promising: Callable[[str], bool]) -> list[int]:
    return [n for n, text in enumerate(document.pages, 1) if promising(text)][:_MOST_PAGES]


def _mentions(text: str, word: str) -> bool:
    """In any usual case. This runs on every page, and is far quicker than a pattern."""
    return word[1:] in text or word.upper() in text


def _may_restate(text: str) -> bool:
    if "调整前" in text:
        return True
    return _mentions(text, "reported") and bool(WORDING["bridge.restated"].search(text))


def _may_reconcile(text: str) -> bool:
    if not _mentions(text, "reconciliation"):
        return False
    lines = text.lower().split("\n")
    titled = any(
        len(line) < _LONGEST_TITLE and WORDING["title.reconciliation"].search(line)
        for line in lines
        if "reconciliation" in line
    )
    return titled and any(map(WORDING["bridge.adjusted"].search, lines))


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
