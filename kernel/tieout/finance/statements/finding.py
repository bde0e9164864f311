"""Which tables are the group's primary statements, reading as few pages as will do."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import cast

from tieout.evidence.document import Document, Row, Table
from tieout.finance.filing import StatementKind
from tieout.finance.statements.wording import WORDING
from tieout.ledger.figure import Period

PRIMARY: frozenset[StatementKind] = frozenset(["income", "balance", "cash_flow"])

_NEAR = 4
"""Pages between two statements of one set. The statement of equity may lie between."""
_MOST_SETS = 6
_PAGE_HEAD = 6
_NEARLY_BLANK = 40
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

    @property
    def of_group(self) -> bool:
        return bool(WORDING["title.group"].search(_squashed(self.tables[0].title)))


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
    return any(found.of_group for found in statements) and len(_kinds(statements)) > 1, len(
        _kinds(statements)
    )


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
    following = document.pages[last.page : last.page + 2]
    # A page printed from HTML may overflow onto one that holds only its number.
    skipped = len(following) == 2 and len(following[0].strip()) < _NEARLY_BLANK
    if not following or not _ROW_END.search(following[skipped]):
        return None
    # A page that opens another statement need not be laid out to know that this one has ended.
    head = "\n".join(following[skipped].split("\n", _PAGE_HEAD)[:_PAGE_HEAD])
    titled = [
        line for line in head.split("\n") if WORDING["title.next"].search("".join(line.split()))
    ]
    if titled and all(WORDING.first("kind", _squashed(line)) != found.kind for line in titled):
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
    return WORDING["title.asides"].sub("", _squashed(title)).lower()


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
    grouped = {found.kind for found in statements if found.of_group}
    seen: set[tuple[StatementKind, Period]] = set()
    kept = []
    for found in statements:
        first = found.tables[0]
        periods = {(found.kind, column.period) for column in first.columns if column.period}
        outranked = found.kind in grouped and not found.of_group
        if first.entity == owner and not outranked and not periods & seen:
            kept.append(found)
            seen |= periods
    return kept
