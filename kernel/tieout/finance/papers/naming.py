"""What a paper calls a statement, a column and a line."""

from tieout.finance.analyst import calendar
from tieout.finance.analyst.calendar import when_of
from tieout.finance.analyst.evidence import Cell
from tieout.finance.filing import Filing, FiscalPeriod, Line, Statement
from tieout.finance.vocabulary.language import say

PRIMARY = {
    "income": "Income statement",
    "comprehensive_income": "Statement of comprehensive income",
    "balance": "Balance sheet",
    "cash_flow": "Cash flow statement",
}


def period_name(period: FiscalPeriod) -> str:
    name = calendar.name(when_of(period))
    return say("{} (as first reported)", name) if period.basis == "original" else name


def line_name(line: Line) -> str:
    if line.label and line.label.lower() != "total":
        return line.label
    return say("Total of {}", line.section[-1].rstrip(":：")) if line.section else say("Total")


def columns_of(statement: Statement) -> list[int]:
    """The columns that are periods, oldest first."""
    columns = (n for n, period in enumerate(statement.periods) if period.basis != "adjustment")
    return sorted(columns, key=lambda column: when_of(statement.periods[column]).order)


def cell_at(filing: Filing, statement: Statement, row: int, column: int) -> Cell | None:
    amount = statement.lines[row].amounts[column]
    return Cell(filing, statement, row, column, amount) if amount else None
