"""The company's own calendar: when its year ends, and what it calls that year."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from tieout.evidence.document import Column
from tieout.evidence.headings.periods import read_period, read_times
from tieout.finance.filing import FiscalPeriod, StatementKind
from tieout.finance.statements.finding import Found
from tieout.finance.statements.wording import WORDING
from tieout.ledger.figure import Period

_YEAR = 365.25
_QUARTER = _YEAR / 4
_DRIFT = timedelta(days=10)
"""How far past a month's end a year of 52 or 53 weeks may close."""


@dataclass(frozen=True)
class Calendar:
    year_end: date | None
    """The last day of one fiscal year."""
    year: int
    """What the company calls that year."""
    quarter: int | None
    """The quarter that the filing reports on, if that is known."""

    def place(self, column: Column, kind: StatementKind) -> FiscalPeriod | None:
        """The column's place in the fiscal year, or None if the filing leaves it open."""
        printed = column.period
        if printed is None or WORDING["column.irregular"].search(column.heading):
            return None
        year, quarter = printed.year, self._undated_quarter(column.heading, printed)
        if printed.end and self.year_end:
            year, quarter = self.locate(printed.end)
            if read_times(column.heading).years and printed.year != printed.end.year:
                year = printed.year
        if quarter is None:
            return None
        months = None if kind == "balance" else printed.months
        if months is None and kind != "balance":
            if kind != "cash_flow" and quarter != 1 and (quarter, self.quarter) != (4, 4):
                return None
            months = 3 * quarter
        return FiscalPeriod(
            heading=column.heading,
            year=year,
            quarter=quarter,
            months=months,
            printed=printed,
            basis=column.basis,
        )

    def locate(self, day: date) -> tuple[int, int]:
        """The fiscal year and the quarter that ends nearest a day."""
        assert self.year_end is not None
        years, quarter = divmod(round((day - self.year_end).days / _QUARTER) - 1, 4)
        return self.year + years + 1, quarter + 1

    def _undated_quarter(self, heading: str, printed: Period) -> int | None:
        if named := WORDING.first("quarter", heading):
            return int(named)
        return printed.months // 3 if printed.months in (6, 9, 12) else self.quarter


def read_calendar(statements: Sequence[Found], pages: Sequence[str]) -> Calendar:
    columns = [
        (found.kind, column.period)
        for found in statements
        for column in found.tables[0].columns
        if column.period
    ]
    periods = [period for _, period in columns]
    cover = WORDING["calendar.cover"].search(" ".join(" ".join(pages[:2]).split()))
    closing = _date(cover["date"]) if cover else None
    interim = bool(cover and cover["interim"])
    year_end = _year_end(columns, closing, interim)
    if year_end is None:
        lengths = {period.months for period in periods} - {None}
        return Calendar(None, 0, None if interim or lengths - {12} else 4)
    latest = max([period.end for period in periods if period.end] or [closing or year_end])
    usual = Calendar(year_end, (year_end - _DRIFT).year, None)
    current, quarter = usual.locate(latest)
    shift = (
        _shift(usual, current, periods, pages)
        if quarter == 4
        else _shift(usual, current, (), pages)
    )
    return Calendar(year_end, usual.year + shift, quarter)


def _date(text: str) -> date | None:
    period = read_period(text)
    return period.end if period else None


def _year_end(
    columns: Sequence[tuple[StatementKind, Period]], closing: date | None, interim: bool
) -> date | None:
    ends = [(period.end, period.months, kind) for kind, period in columns if period.end]
    # Six and nine months run from the start of a year; twelve may be the trailing twelve.
    for end, months, kind in ends:
        if months in (6, 9) or (
            months == 3
            and kind == "cash_flow"
            and interim
            and {m for _, m, _ in ends} <= {3, 12, None}
        ):
            return end - timedelta(days=round(months / 3 * _QUARTER))
    if not interim and (years := [end for end, months, _ in ends if months == 12]):
        return max(years)
    if closing and not interim:
        return closing
    balances = sorted({end for end, _, kind in ends if kind == "balance"})
    quarterly = interim or any(months == 3 for _, months, _ in ends)
    if not quarterly:
        return max((end for end, _, _ in ends), default=None)
    # A quarter's balance sheet is set beside that of the last year's end.
    others = [end for end in balances if round((balances[-1] - end).days / _QUARTER) % 4]
    flows = [end for end, months, kind in ends if months == 3 and kind == "cash_flow"]
    return (
        others[-1]
        if others
        else next((end - timedelta(days=round(_QUARTER)) for end in flows), None)
    )


def _shift(usual: Calendar, current: int, periods: Sequence[Period], pages: Sequence[str]) -> int:
    """What to add to the calendar year that a fiscal year ends in, to get the company's name for it."""
    assert usual.year_end is not None
    if headed := [period.year for period in periods if period.end is None]:
        return max(headed) - current if abs(max(headed) - current) <= 1 else 0
    if (usual.year_end - _DRIFT).month > 3:
        return 0
    text = " ".join(" ".join(pages).split())
    if stated := Counter(_stated_shifts(usual, text)):
        return stated.most_common(1)[0][0]
    # A filing speaks most of its own year, and far less of the next.
    named = Counter(int(match["year"]) for match in WORDING["calendar.fiscal"].finditer(text))
    if named[current] + named[current - 1] < 3:
        if (usual.year_end - _DRIFT).month == 3:
            return 0
        named = Counter(map(int, re.findall(r"(?<!\d, )(?<!\d,)\b20\d\d\b", text)))
    return -1 if named[current] < 0.6 * named[current - 1] else 0


def _stated_shifts(usual: Calendar, text: str) -> Iterator[int]:
    for sentence in ("name_then_end", "end_then_name"):
        for match in WORDING[f"calendar.{sentence}"].finditer(text):
            if (end := _date(match["date"])) and not re.search(
                r"(?i)\b(?:quarter|half|months) of $",
                text[max(0, match.start() - 12) : match.start()],
            ):
                year, quarter = usual.locate(end)
                if quarter == 4 and abs(int(match["year"]) - year) <= 1:
                    yield int(match["year"]) - year
