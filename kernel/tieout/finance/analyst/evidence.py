"""Which cells to believe when several statements or files print the same thing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from tieout.figures.request import CellRequest, SetAsideRequest
from tieout.finance.analyst import calendar
from tieout.finance.analyst.rows import describe
from tieout.finance.filing import Amount, Filing, FiscalPeriod, Line, Statement
from tieout.finance.question.syntax import SettledError, When
from tieout.ledger.figure import Basis

Finder = Callable[[Statement], Sequence[int]]

_AUTHORITY: dict[Basis, int] = {"original": 0, "reported": 1, "adjusted": 1, "restated": 2}


@dataclass(frozen=True)
class Cell:
    filing: Filing = field(repr=False)
    statement: Statement = field(repr=False)
    row: int
    column: int
    amount: Amount

    @property
    def line(self) -> Line:
        return self.statement.lines[self.row]

    @property
    def period(self) -> FiscalPeriod:
        return self.statement.periods[self.column]

    @property
    def basis(self) -> Basis:
        return self.period.basis if self.line.basis == "reported" else self.line.basis

    @property
    def value(self) -> Decimal:
        return Decimal(self.amount.value).scaleb(self.amount.scale)

    @property
    def description(self) -> str:
        return describe(self.statement, self.row)

    def column_cells(self) -> list["Cell"]:
        """Every cell of its column."""
        amounts = enumerate(line.amounts[self.column] for line in self.statement.lines)
        return [replace(self, row=row, amount=amount) for row, amount in amounts if amount]

    def request(self) -> CellRequest:
        return CellRequest(
            document=self.filing.document, cell=self.amount.cell, period=self.period.printed
        )

    def set_aside(self, reason: str) -> SetAsideRequest:
        return SetAsideRequest(**dict(self.request()), reason=reason)


Reading = tuple[Cell, ...]
"""The cells of one column that add up to an item."""


def readings(filings: Sequence[Filing], kind: str, find: Finder, when: When) -> list[Reading]:
    """Every column of the period, in statements of one kind, that prints what `find` finds."""
    found: list[Reading] = []
    for filing in filings:
        for statement in filing.statements:
            columns = [
                index
                for index, period in enumerate(statement.periods)
                if calendar.covers(period, when) and period.basis != "adjustment"
            ]
            rows = find(statement) if statement.kind == kind and columns else ()
            for column in columns:
                amounts = ((row, statement.lines[row].amounts[column]) for row in rows)
                cells = tuple(Cell(filing, statement, row, column, a) for row, a in amounts if a)
                found += [cells] if cells else []
    return found


def most_authoritative(title: str, candidates: Sequence[Reading]) -> Reading:
    """Restated before reported before original, and then the latest filing's."""
    best = max(candidates, key=_rank)
    for other in candidates:
        if _rank(other) == _rank(best) and differ(best, other):
            raise SettledError(
                f"The files give two values for {title}, with no ground for choosing. "
                "Name the statement to use.",
                [_citation(best), _citation(other)],
            )
    return best


def differ(one: Reading, other: Reading) -> bool:
    """Whether they disagree by more than the coarser of them is rounded by."""
    cells = (*one, *other)
    steps = [Decimal(1).scaleb(cell.amount.scale - printed_places(cell)) for cell in cells]
    first, second = (sum((cell.value for cell in each), Decimal()) for each in (one, other))
    return abs(abs(first) - abs(second)) > max(steps) / 2


def printed_places(cell: Cell) -> int:
    return len(cell.amount.value.partition(".")[2])


def _rank(reading: Reading) -> tuple[int, int, int]:
    issued = calendar.latest([reading[0].filing])
    return _AUTHORITY.get(reading[0].basis, 0), issued.year, issued.quarter


def _citation(reading: Reading) -> str:
    rows = " and ".join(cell.description for cell in reading)
    first = reading[0]
    place = f"page {first.statement.pages[0]}, under “{first.period.heading}”"
    return f"{first.filing.document} prints {rows} on {place}."
