"""Which tables are the group's primary statements, reading as few pages as will do."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import cast

from tieout.evidence.document import Document, Row, Table
from tieout.finance.filing import StatementKind
from tieout.finance.statements.wording import WORDING

PRIMARY: frozenset[StatementKind] = frozenset(["income", "balance", "cash_flow"])

_NEAR = 4
"""Pages between two statements of one set. The statement of equity may lie between."""
_MOST_SETS = 6
_PAGE_HEAD = 6
_LONGEST_TITLE = 160
_TITLE_LINE = re.compile(
    r"^.*(?:[Ss] ?tatem|STATEM|[Bb]alance|BALANCE|onsolidated [RF]|ONSOLIDATED [RF]|表).*$",
    re.MULTILINE,
)
_ROW_END = re.compile(r"[\d)—–] ?%? *$", re.MULTILINE)


@dataclass(frozen=True)
class Found:
    """A statement's tables, one for each page that it runs over."""

    kind: StatementKind
    tables: tuple[Table, ...]

    @property
    def rows(self) -> list[Row]:
        return [row for table in self.tables for row in table.rows]


def find_primary(document: Document) -> list[Found]:
    """The statements of the fullest set, and the earliest if several are alike.

    Footing plays no part in the choice: a subsidiary's statements foot as well as the group's.
    """
    runs = sorted(_runs(document.pages), key=lambda run: -len(_kinds_in(run)))
    sets: list[list[Found]] = []
    for run in runs[:_MOST_SETS]:
        if sets and len(_kinds_in(run)) < max(len(_kinds(found)) for found in sets):
            break
        sets.append(_own(list(_read(document, sorted(run))), document.entity))
    if not any(sets):
        return []
    best = max(map(_merit, sets))
    peers = [found for found in sets if _merit(found) == best]
    fullest = max(map(_size, peers))
    return min(
        (found for found in peers if _size(found) >= 0.7 * fullest),
        key=lambda found: found[0].tables[0].page,
    )


def _kinds_in(run: dict[int, set[StatementKind]]) -> frozenset[StatementKind]:
    kinds = {kind for page in run.values() for kind in page}
    return PRIMARY & (kinds | {"income"} if "comprehensive_income" in kinds else kinds)


def _kinds(statements: Sequence[Found]) -> frozenset[StatementKind]:
    return PRIMARY & {found.kind for found in statements}


def _merit(statements: Sequence[Found]) -> tuple[bool, int]:
    of_group = any(
        WORDING["title.group"].search(_squashed(found.tables[0].title)) for found in statements
    )
    return of_group and len(_kinds(statements)) > 1, len(_kinds(statements))


def _size(statements: Sequence[Found]) -> int:
    return sum(len(found.rows) for found in statements if found.kind in PRIMARY)


def _runs(pages: Sequence[str]) -> list[dict[int, set[StatementKind]]]:
    """Stretches of pages whose text has statements' titles, with the kinds on each page."""
    runs: list[dict[int, set[StatementKind]]] = []
    for number, text in enumerate(pages, 1):
        for kind, end in _titles(text):
            # A title at the foot of a page heads a table on the next.
            page = number + (len(_ROW_END.findall(text, end)) < 4 and text.count("\n", end) < 8)
            if page <= len(pages) and _has_table(pages[page - 1]):
                if not runs or page - max(runs[-1]) > _NEAR:
                    runs.append({})
                runs[-1].setdefault(page, set()).add(kind)
    return runs


def _titles(text: str) -> Iterator[tuple[StatementKind, int]]:
    for match in _TITLE_LINE.finditer(text):
        line = match[0].strip()
        opening = line.split(maxsplit=3)[:2]
        if line.endswith((".", ",")) and not line.endswith(("Inc.", "INC.")):
            continue
        if len(line) < _LONGEST_TITLE and not opening[0].islower():
            # A title may wrap.
            wrapped = (
                line + text[match.end() : match.end() + 30]
                if line.lower().endswith((" of", "statements"))
                else line
            )
            if (kind := title_kind(wrapped)) and not re.search(r"[a-z)S] (?:F-)?\d{1,3}$", line):
                yield kind, match.end()


def _has_table(text: str) -> bool:
    head = text.split("\n", _PAGE_HEAD)[:_PAGE_HEAD]
    return len(_ROW_END.findall(text)) >= 4 and not any(
        WORDING["title.other_page"].search(line.strip()) for line in head
    )


def _squashed(title: str) -> str:
    return WORDING["title.harmless"].sub("", "".join(title.split()))


def title_kind(title: str) -> StatementKind | None:
    """The statement that a title names, unless it names a part or a digest of one."""
    text = _squashed(title)
    kind = WORDING.first("kind", text)
    if kind is None or WORDING["title.other"].search(text) or _is_sentence(title):
        return None
    return cast("StatementKind", kind)


def _is_sentence(title: str) -> bool:
    return bool(
        re.search(
            r"\b(?:in|on|within|to|from) (?:the|our|its)\b|\b(?:is|are|was|were)\b",
            title,
            re.IGNORECASE,
        )
    )


def _read(document: Document, pages: Sequence[int]) -> Iterator[Found]:
    taken: set[str] = set()
    for page in pages:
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
    if last.page == len(document.pages) or not _ROW_END.search(document.pages[last.page]):
        return None
    # A page that opens another statement need not be laid out to know that this one has ended.
    head = "\n".join(document.pages[last.page].split("\n", _PAGE_HEAD)[:_PAGE_HEAD])
    if WORDING["title.next"].search("".join(head.split())) and not any(
        kind == found.kind for kind, _ in _titles(head)
    ):
        return None
    return next(iter(document.tables(last.page + 1)), None)


def _goes_on(found: Found, table: Table) -> bool:
    last = found.tables[-1]
    if table.continues == last.id:
        return True
    if _periods(table) != _periods(last) or table.entity != last.entity:
        return False
    repeated = [row.label for row in table.rows[:3]] == [row.label for row in found.rows[:3]]
    if title_kind(table.title) == found.kind:
        return (
            not repeated
            and _squashed(table.title)[:12].lower() == _squashed(last.title)[:12].lower()
        )
    return bool(WORDING["title.second_part"].match(_squashed(table.title))) and found.kind in (
        "balance",
        "cash_flow",
    )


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
    owner = entity if entity in entities else next(iter(entities), None)
    of_group = any(
        WORDING["title.group"].search(_squashed(found.tables[0].title)) for found in statements
    )
    kept: list[Found] = []
    for found in statements:
        first = found.tables[0]
        periods = {column.period for column in first.columns if column.period}
        earlier = [other.tables[0] for other in kept if other.kind == found.kind]
        repeats = any(column.period in periods for table in earlier for column in table.columns)
        plain = of_group and not WORDING["title.group"].search(_squashed(first.title))
        outranked = plain and any(
            other.kind == found.kind
            and WORDING["title.group"].search(_squashed(other.tables[0].title))
            for other in statements
        )
        if first.entity == owner and not repeats and not outranked:
            kept.append(found)
    return kept
