"""Which tables are the group's primary statements, reading as few pages as will do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tieout.evidence.document import Document, Row, Table
from tieout.finance.filing import StatementKind
from tieout.finance.statements.titles import Run, may_go_on, squashed, title_kind, titled_runs
from tieout.finance.statements.wording import WORDING
from tieout.ledger.figure import Period

_PRIMARY: frozenset[StatementKind] = frozenset(["income", "balance", "cash_flow"])
_MOST_RUNS = 6
_FARTHEST = 15
"""Pages from the rest of its set at which an earnings release may print a statement."""
_FULL_ENOUGH = 0.7
"""A set or a statement with fewer lines than this share of the fullest is a digest of it."""
_NEARLY_BLANK = 40


@dataclass(frozen=True)
class Found:
    """A statement's tables, one for each page that it runs over."""

    kind: StatementKind
    tables: tuple[Table, ...]

    @property
    def rows(self) -> list[Row]:
        return [row for table in self.tables for row in table.rows]

    @property
    def covers(self) -> set[tuple[StatementKind, Period]]:
        return {(self.kind, column.period) for column in self.tables[0].columns if column.period}

    @property
    def of_group(self) -> bool:
        return bool(WORDING["title.group"].search(squashed(self.tables[0].title)))


def find_primary(document: Document) -> list[Found]:
    """The statements of the fullest set, or of several alike the registrant's, then the earliest.

    Footing plays no part in the choice: a subsidiary's statements foot as well as the group's.
    """
    runs = sorted(titled_runs(document.pages), key=lambda run: -len(_promised(run)))[:_MOST_RUNS]
    sets: list[list[Found]] = []
    for run in runs:
        if any(len(_promised(run)) < len(_kinds(found)) for found in sets):
            break
        sets.append(_own(list(_read(document, run)), document.entity))
    if not any(sets):
        return []
    peers = [found for found in sets if _merit(found) == max(map(_merit, sets))]
    full = [
        found for found in peers if found and _size(found) >= _FULL_ENOUGH * max(map(_size, peers))
    ]
    firsts = [found[0].tables[0] for found in full]
    best = min(firsts, key=lambda table: (table.entity != document.entity, table.page))
    return _completed(document, full[firsts.index(best)], runs)


def _completed(document: Document, chosen: list[Found], runs: Sequence[Run]) -> list[Found]:
    """Add any kind that is missing, if the group's statement of that kind is printed nearby."""
    first = chosen[0].tables[0]
    for run in runs:
        missing = _PRIMARY - _kinds(chosen)
        if missing & _promised(run) and any(abs(page - first.page) <= _FARTHEST for page in run):
            chosen = chosen + [
                found
                for found in _own(list(_read(document, run)), first.entity)
                if found.kind in missing
                and found.of_group
                and found.tables[0].entity == first.entity
            ]
    return chosen


def _promised(run: Run) -> frozenset[StatementKind]:
    kinds = {kind for page in run.values() for kind in page}
    return _PRIMARY & (kinds | {"income"} if "comprehensive_income" in kinds else kinds)


def _kinds(statements: Sequence[Found]) -> frozenset[StatementKind]:
    return _PRIMARY & {found.kind for found in statements}


def _merit(statements: Sequence[Found]) -> tuple[bool, int, bool]:
    """Two consolidated statements outrank three that may be the parent's alone."""
    count, of_group = len(_kinds(statements)), any(found.of_group for found in statements)
    return of_group and count > 1, count, of_group


def _size(statements: Sequence[Found]) -> int:
    return sum(len(found.rows) for found in statements if found.kind in _PRIMARY)


def _read(document: Document, run: Run) -> Iterator[Found]:
    taken: set[str] = set()
    for page in sorted(run):
        for table in document.tables(page):
            kind = title_kind(table.title)
            if kind and table.id not in taken and any(column.period for column in table.columns):
                found = _whole(document, Found(kind, (table,)))
                taken.update(part.id for part in found.tables)
                if (checked := _by_content(found)) is not None:
                    yield checked


def _whole(document: Document, found: Found) -> Found:
    """Add the tables that go on with a statement, on its page or the next."""
    while (table := _next_table(document, found)) and _goes_on(found, table):
        found = Found(found.kind, (*found.tables, table))
    return found


def _next_table(document: Document, found: Found) -> Table | None:
    last = found.tables[-1]
    tables = list(document.tables(last.page))
    if later := tables[tables.index(last) + 1 :]:
        return later[0]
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
    if table.continues == last.id:
        return True
    if _periods(table) != _periods(last) or table.entity != last.entity:
        return False
    title, own = _bare(table.title), _bare(found.tables[0].title)
    second_part = WORDING["title.second_part"].match(title.removeprefix(own))
    return title == own or (bool(second_part) and found.kind in ("balance", "cash_flow"))


def _bare(title: str) -> str:
    return WORDING["title.asides"].sub("", squashed(title)).lower()


def _periods(table: Table) -> list[object]:
    return [(column.period, column.basis) for column in table.columns]


def _by_content(found: Found) -> Found | None:
    """Hold a statement to what its kind must contain, whatever its title says."""
    labels = [row.label for row in found.rows]

    def has(line: str, among: Sequence[str] = labels) -> bool:
        return any(WORDING[f"line.{line}"].search(label) for label in among)

    opening = [*labels[:3], *found.rows[0].section] if labels else []
    if found.kind == "comprehensive_income" and has("sales", opening):
        return Found("income", found.tables)
    if len(labels) < 3 or (
        found.kind == "cash_flow" and not has("operating") and not has("closing_cash")
    ):
        return None
    return found


def _own(statements: Sequence[Found], entity: str | None) -> list[Found]:
    """The first of each kind for each period, and only of the company that reports."""
    entities = [found.tables[0].entity for found in statements]
    # The cover may name the company otherwise than its statements do.
    owner = entity if entities.count(entity) > 1 else next(iter(entities), None)
    grouped = {found.kind for found in statements if found.of_group}
    seen: set[tuple[StatementKind, Period]] = set()
    kept = []
    for found in statements:
        outranked = found.kind in grouped and not found.of_group
        digest = any(_is_digest(found, other) for other in statements)
        if found.tables[0].entity == owner and not (outranked or digest or found.covers & seen):
            kept.append(found)
            seen |= found.covers
    return kept


def _is_digest(found: Found, other: Found) -> bool:
    alike = other.of_group and other.tables[0].entity == found.tables[0].entity
    shorter = len(found.rows) < _FULL_ENOUGH * len(other.rows)
    return alike and shorter and bool(found.covers & other.covers)
