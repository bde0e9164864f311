"""The amounts that two of a filing's statements both print, and that should therefore agree."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from tieout.evidence.wording import Wording
from tieout.finance.analyst import calendar
from tieout.finance.analyst.calendar import when_of
from tieout.finance.analyst.evidence import Cell, differ
from tieout.finance.analyst.rows import item_rows
from tieout.finance.filing import Filing, Statement
from tieout.finance.papers.desk import Desk, Row
from tieout.finance.papers.naming import cell_at, columns_of
from tieout.finance.question import UnansweredError
from tieout.finance.question.syntax import When
from tieout.finance.vocabulary import Item, vocabulary
from tieout.finance.vocabulary.language import say
from tieout.finance.vocabulary.words import plain
from tieout.ledger.papers import Entry

_WORDING = Wording(__package__, "wording.toml")
_PROFITS = (
    ("net_income_group", "net_income", "net_income_parent"),
    ("continuing_income",),
    ("pretax_income",),
    ("operating_income",),
)
"""What a statement may start from. Filers call each in a group "net income"."""


@dataclass(frozen=True)
class Pair:
    check: str
    when: When
    one: Sequence[Cell]
    other: Cell
    excuse: str | None = None
    """Why they need not agree, if they do not."""


def cross_check(desk: Desk, filing: Filing) -> None:
    pairs = [
        *_profit(filing, "cash_flow", say("Profit: income statement against cash flow statement")),
        *_profit(filing, "comprehensive_income", say("Profit against comprehensive income")),
        *_closing_cash(filing),
        *_opening_cash(filing),
    ]
    if not pairs and all(each.from_facts for each in filing.statements):
        return  # A fact is given once, whichever statements print it.
    periods = sorted({pair.when for pair in pairs}, key=lambda when: when.order)
    checks: dict[str, dict[When, Pair]] = {}
    for pair in pairs:
        checks.setdefault(pair.check, {}).setdefault(pair.when, pair)
    rows: list[Row] = [
        (check, [_entry(desk, found[when]) if when in found else None for when in periods])
        for check, found in checks.items()
    ]
    note = (
        say("Each entry is the first amount less the second.")
        if rows
        else say("No amount was found that two statements both print.")
    )
    title = say("{} ({})", say("Cross-checks"), filing.document)
    desk.exhibit(title, map(calendar.name, periods), rows, [note], kind="checks")


def _entry(desk: Desk, pair: Pair) -> Entry:
    if pair.excuse and differ(tuple(pair.one), (pair.other,)):
        return desk.gap(pair.excuse)
    name = say("{}: the difference, {}", pair.check, calendar.name(pair.when))
    return desk.sum(name, [*((1, cell) for cell in pair.one), (-1, pair.other)])


def _profit(filing: Filing, kind: str, check: str) -> Iterator[Pair]:
    for statement in _of_kind(filing, kind):
        row, family = next(_starting_profit(statement), (0, ()))
        for other in _cells(filing, statement, [row] if family else []):
            found = [
                cell
                for income in _of_kind(filing, "income")
                for cell in _cells(filing, income, _rows(income, family))
                if when_of(cell.period) == when_of(other.period)
            ]
            # It may start from profit with or without minority interests, under either name.
            named = [cell for cell in found if plain(cell.line.label) == plain(other.line.label)]
            equal = [cell for cell in found if cell.value == other.value]
            for one in (equal or named or found)[:1]:
                yield Pair(check, when_of(other.period), [one], other)


def _starting_profit(statement: Statement) -> Iterator[tuple[int, tuple[str, ...]]]:
    """The first row, or the second where the opening cash comes first, read as a line of income."""
    for row, line in enumerate(statement.lines[:2]):
        alone = line.model_copy(update={"section": (), "parts": ()})
        as_income = statement.model_copy(update={"kind": "income", "lines": (alone,)})
        yield from ((row, keys) for keys in _PROFITS if _rows(as_income, keys))


def _closing_cash(filing: Filing) -> Iterator[Pair]:
    check = say("Cash: balance sheet against cash flow statement")
    for closing in _cash(filing, "closing"):
        for balance in _of_kind(filing, "balance"):
            rows = _rows(balance, ["cash"]) or _matching(balance, "cash.other")[:1]
            wider = _WORDING["cash.wider"].search(closing.line.label)
            if wider:
                rows += [n for n in _matching(balance, "cash.restricted") if n not in rows]
            one = [cell for cell in _cells(filing, balance, rows) if _ends_with(cell, closing)]
            unlike = wider or any(_WORDING["cash.other"].search(cell.line.label) for cell in one)
            if one:
                why = _other_cash() if unlike or _matching(balance, "cash.elsewhere") else None
                yield Pair(check, when_of(closing.period), one, closing, why)


def _opening_cash(filing: Filing) -> Iterator[Pair]:
    check = say("Opening cash against the closing cash of the year before")
    closings = {when_of(cell.period): cell for cell in _cash(filing, "closing")}
    for opening in _cash(filing, "opening"):
        when = when_of(opening.period)
        if closing := closings.get(calendar.opening(when)):
            moved = _matching(opening.statement, "cash.set_apart")
            yield Pair(check, when, [opening], closing, _other_cash() if moved else None)


def _other_cash() -> str:
    return say("The two statements may define cash differently. See the note on cash.")


def _cash(filing: Filing, end: str) -> Iterator[Cell]:
    """The first such row, since later ones break it down."""
    for statement in _of_kind(filing, "cash_flow"):
        yield from _cells(filing, statement, _matching(statement, f"cash.{end}")[:1])


def _of_kind(filing: Filing, kind: str) -> list[Statement]:
    return [statement for statement in filing.statements if statement.kind == kind]


def _rows(statement: Statement, keys: Sequence[str]) -> list[int]:
    rows: list[int] = []
    for item in map(vocabulary().entry, keys):
        with suppress(UnansweredError):
            rows += item_rows(item, statement) if isinstance(item, Item) else ()
    return list(dict.fromkeys(rows))


def _matching(statement: Statement, pattern: str) -> list[int]:
    return [n for n, line in enumerate(statement.lines) if _WORDING[pattern].search(line.label)]


def _cells(filing: Filing, statement: Statement, rows: Sequence[int]) -> Iterator[Cell]:
    for column in columns_of(statement):
        if statement.periods[column].basis != "original":
            yield from filter(None, (cell_at(filing, statement, row, column) for row in rows))


def _ends_with(one: Cell, other: Cell) -> bool:
    return (one.period.year, one.period.quarter) == (other.period.year, other.period.quarter)
