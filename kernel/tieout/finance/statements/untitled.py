"""Statements in a person's own file, which may have no title, or stand one under another."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import PurePath
from typing import cast

from tieout.evidence.document import Document, Row, Table
from tieout.finance.filing import StatementKind
from tieout.finance.statements.found import Found, by_content, whole
from tieout.finance.statements.labels import bare, names
from tieout.finance.statements.titles import (
    Scope,
    Title,
    is_of_a_part,
    names_several,
    read_name,
    read_scope,
    read_title,
)
from tieout.finance.statements.wording import WORDING

_OPENING = 3
"""Rows, among which an income statement gives its revenue."""
_FEWEST_UNNAMED = 4


def find_in_tables(document: Document) -> list[Found]:
    """Every table that is a statement, by its title or else by its name and its lines."""
    titled: list[Found] = []
    others: list[Found] = []
    taken: set[str] = set()
    tables = [t for page in range(1, len(document.pages) + 1) for t in document.tables(page)]
    for table in tables:
        if table.id in taken or not any(column.period for column in table.columns):
            continue
        several = names_several(table.title)
        title = None if several else read_title(table.title)
        if title is None and _is_something_else(document, table):
            continue
        found = Found("summary", (table,), table.title, _scope(document, table))
        if title:
            found = whole(document, replace(found, kind=title.kind, title=title.text))
        taken.update(part.id for part in found.tables)
        name = None if several else title or _name(document, table, alone=len(tables) == 1)
        for part, named in _parts(found, name):
            (titled if title and named else others).append(part)
    # Where a filing titles its statements, its other tables are notes.
    kinds = {found.kind for found in titled}
    if len(kinds) > 1 and any(found.of_group for found in titled):
        return titled
    return [*titled, *(found for found in others if _adds_to(found, titled))]


def _adds_to(found: Found, titled: Sequence[Found]) -> bool:
    if found.kind == "summary":
        return not titled
    rivals = (other for other in titled if other.scope == found.scope)
    return not any(found.covers & other.covers for other in rivals)


def _sheet_name(document: Document, table: Table) -> str:
    cell = next(cell for row in table.rows for cell in row.cells if cell)
    return (document.place(cell.mark) or "").rpartition("!")[0]


def _is_something_else(document: Document, table: Table) -> bool:
    texts = (table.title, _sheet_name(document, table))
    return any(is_of_a_part(text) or WORDING["name.other"].search(text) for text in texts)


def _scope(document: Document, table: Table) -> Scope:
    scopes = map(read_scope, (table.title, _sheet_name(document, table)))
    return next((scope for scope in scopes if scope != "unsaid"), "unsaid")


def _name(document: Document, table: Table, *, alone: bool) -> Title | None:
    texts = (table.title, _sheet_name(document, table), PurePath(document.name).stem * alone)
    return next(filter(None, map(read_name, texts)), None)


def _parts(found: Found, name: Title | None) -> Iterator[tuple[Found, bool]]:
    """The statements in a table, and whether each is named as one."""
    rows = found.rows
    heads = list(_heads(rows, name))
    unplaced: list[int] = []
    for (kind, title), run in groupby(range(len(rows)), key=heads.__getitem__):
        only = list(run)
        own = [rows[index] for index in only]
        part = kind and by_content(replace(found, kind=kind, title=title or found.title, only=only))
        if part and read_title(title):
            sound = _bears_out_title(part.kind, own)
        else:
            sound = part is not None and _is_statement(part.kind, own, named=bool(title))
        if part and sound:
            yield part, bool(title)
        else:
            unplaced += only
    if len(unplaced) == len(rows):
        yield from ((each, False) for each in _key_figures(found))


def _heads(rows: Sequence[Row], name: Title | None) -> Iterator[tuple[StatementKind | None, str]]:
    """For each row, the kind of statement that it is in, and the words that name it, if any."""
    kind, title = (name.kind, name.text) if name else (None, "")
    closed = False
    for index, row in enumerate(rows):
        fresh = [text for text in row.section if not index or text not in rows[index - 1].section]
        headed = next(filter(None, (read_name(text, exact=True) for text in fresh)), None)
        if headed and headed.kind not in (kind, "comprehensive_income"):
            kind, title, closed = headed.kind, headed.text, False
        elif (kind is None or closed) and (opened := _opens(row)) not in (None, kind):
            kind, title, closed = opened, "", False
        # Under its own title, a statement may go on with memoranda of any kind.
        ending = WORDING.first("ending", bare(row.label))
        closed = closed or (ending == kind and not (title and read_title(title)))
        yield kind, title


def _opens(row: Row) -> StatementKind | None:
    kinds = (WORDING.first("beginning", bare(text)) for text in (*row.section, row.label))
    return cast("StatementKind | None", next(filter(None, kinds), None))


def _count(rows: Sequence[Row], *kinds_of_line: str) -> int:
    return sum(any(names(row.label, name) for name in kinds_of_line) for row in rows)


def _bears_out_title(kind: StatementKind, rows: Sequence[Row]) -> bool:
    """A note may be headed "Balance sheet" and have none of its main lines."""
    if kind == "balance":
        return _count(rows, "a_balance", "claims", "net_assets") > 0
    return kind != "income" or _count(rows, "sales", "profit", "net_income") > 0


def _is_statement(kind: StatementKind, rows: Sequence[Row], *, named: bool) -> bool:
    """Whether the lines are those of a whole statement, and not of a note or of segments."""
    if len(rows) < _FEWEST_UNNAMED and not named:
        return False
    if kind == "balance":
        sides = _count(rows, "assets", "net_assets") and _count(rows, "claims", "equity")
        return bool(sides) and _count(rows, "assets") < 2
    if kind == "cash_flow":
        activities = [_count(rows, name) for name in ("operating", "investing", "financing")]
        return all(activities[:1] if named else activities)
    # Segments give their revenue one after another.
    sales = Counter(row.label for row in rows if names(row.label, "sales"))
    if max(sales.values(), default=0) > 1:
        return False
    if named:
        return _count(rows, "net_income", "profit") > 0
    opening = (text for row in rows[:_OPENING] for text in (row.label, *row.section))
    costs = (text for row in rows for text in (row.label, *row.section))
    return (
        any(names(text, "sales") for text in opening)
        and any(names(text, "spending") for text in costs)
        and _count(rows, "net_income") > 0
    )


def _key_figures(found: Found) -> Iterator[Found]:
    """A list of a company's main lines, as its flows and its balances."""
    rows = found.rows
    repeats = len({row.label for row in rows}) < len(rows)
    if repeats or not (_count(rows, "net_income") and _count(rows, "assets", "sales")):
        return
    balances = [index for index, row in enumerate(rows) if names(row.label, "a_balance")]
    flows = [index for index, row in enumerate(rows) if names(row.label, "a_flow")]
    yield replace(found, kind="summary", only=sorted({*flows} - {*balances}))
    yield replace(found, kind="summary", only=balances, at_date=True)
