"""A statement's tables, followed from page to page."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from tieout.evidence.document import Document, Row, Table
from tieout.finance.filing import StatementKind
from tieout.finance.statements.labels import names
from tieout.finance.statements.titles import Scope, may_go_on, read_title, squashed
from tieout.finance.statements.wording import WORDING
from tieout.ledger.figure import Period
from tieout.ledger.media import WORKBOOKS

_NEARLY_BLANK = 40
_FEWEST_LINES = 3
_MOST_LINES = 400
"""A longer list is a ledger, whatever it is called."""


@dataclass(frozen=True)
class Found:
    """A statement's tables, one for each page that it runs over."""

    kind: StatementKind
    tables: tuple[Table, ...]
    title: str = ""
    scope: Scope = "unsaid"
    """Whose it is, by its title."""
    only: Sequence[int] | None = None
    """Which of the tables' rows are its own, if they hold other statements too."""
    at_date: bool = False
    """It is a summary of balances, whatever its columns are headed."""

    @cached_property
    def places(self) -> list[tuple[Table, int]]:
        """The table and index of each row."""
        every = [(table, index) for table in self.tables for index in range(len(table.rows))]
        return every if self.only is None else [every[index] for index in self.only]

    @cached_property
    def rows(self) -> list[Row]:
        return [table.rows[index] for table, index in self.places]

    @property
    def covers(self) -> set[tuple[StatementKind, Period]]:
        return {(self.kind, column.period) for column in self.tables[0].columns if column.period}

    @property
    def of_group(self) -> bool:
        return self.scope == "group" or bool(self.parent_columns)

    @cached_property
    def parent_columns(self) -> set[int]:
        """Those of the parent company alone, where they stand beside the group's."""
        headings = [squashed(column.heading) for column in self.tables[0].columns]
        whole = {i for i, text in enumerate(headings) if WORDING["title.group"].search(text)}
        own = {i for i, text in enumerate(headings) if WORDING["column.parent"].search(text)}
        return own - whole if whole else set()


def titled(document: Document, pages: Iterable[int]) -> Iterator[Found]:
    """The statements that begin on some pages, under their titles."""
    taken: set[str] = set()
    for page in sorted(pages):
        for table in document.tables(page):
            title = read_title(table.title)
            if title and table.id not in taken and any(column.period for column in table.columns):
                found = whole(document, Found(title.kind, (table,), title.text, title.scope))
                taken.update(part.id for part in found.tables)
                if (checked := by_content(found)) is not None:
                    yield checked


def whole(document: Document, found: Found) -> Found:
    """Add the tables that go on with a statement, on its page or the next."""
    while (table := _next_table(document, found)) and _goes_on(found, table):
        found = replace(found, tables=(*found.tables, table))
    return found


def _next_table(document: Document, found: Found) -> Table | None:
    last = found.tables[-1]
    tables = document.tables(last.page)
    if later := tables[[table.id for table in tables].index(last.id) + 1 :]:
        return later[0]
    if document.media_type in WORKBOOKS:
        return None
    following = document.pages[last.page : last.page + 2]
    # A page printed from HTML may overflow onto one that holds only its number.
    skipped = len(following) == 2 and len(following[0].strip()) < _NEARLY_BLANK
    if not following or not may_go_on(found.kind, following[skipped]):
        return None
    return next(iter(document.tables(last.page + 1 + skipped)), None)


def _goes_on(found: Found, table: Table) -> bool:
    last = found.tables[-1]
    # The same rows again are another company's statement, or another period's.
    if [row.label for row in table.rows[:3]] == [row.label for row in found.rows[:3]]:
        return False
    if len(found.rows) > _MOST_LINES or len(table.columns) != len(last.columns):
        return False
    if table.continues == last.id:
        return True
    if _periods(table) != _periods(last) or table.entity != last.entity:
        return False
    title, own = _bare(table.title), _bare(found.tables[0].title)
    second_part = WORDING["title.second_part"].match(title.removeprefix(own))
    return title == own or (bool(second_part) and found.kind in ("balance", "cash_flow"))


def _bare(text: str) -> str:
    title = read_title(text)
    return WORDING["title.asides"].sub("", squashed(title.text if title else text)).lower()


def _periods(table: Table) -> list[object]:
    return [(column.period, column.basis) for column in table.columns]


def by_content(found: Found) -> Found | None:
    """Hold a statement to what its kind must contain, whatever its title says."""
    labels = [row.label for row in found.rows]
    if not _FEWEST_LINES <= len(labels) <= _MOST_LINES:
        return None
    opening = [*labels[:3], *found.rows[0].section]
    if found.kind == "comprehensive_income" and any(names(label, "sales") for label in opening):
        return replace(found, kind="income")
    flows = (names(label, "operating") or names(label, "closing_cash") for label in labels)
    return None if found.kind == "cash_flow" and not any(flows) else found
