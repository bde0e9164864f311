"""Periods as the analyst works with them: in the company's own fiscal calendar."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tieout.finance.filing import Filing, FiscalPeriod
from tieout.finance.question import UnansweredError
from tieout.finance.question.syntax import Over, SettledError, When

_MOST_PERIODS = 10


def fiscal(when: When, filings: Sequence[Filing]) -> When:
    """Place a date in the fiscal calendar, by the column that ends on it."""
    if when.end is None:
        return when
    columns = [column for column in _columns(filings) if column.printed.end == when.end]
    if not columns:
        raise SettledError(f"No statement in the files has a period ending on {when.end}.")
    quarter = columns[0].quarter
    return When(columns[0].year, quarter, when.months or (12 if quarter == 4 else 0))


def latest(filings: Sequence[Filing]) -> When:
    """The last period reported. Part way through a year, its length is left open."""
    year, quarter = max((column.year, column.quarter) for column in _columns(filings))
    return When(year, quarter, 12 if quarter == 4 else 0)


def latest_periods(filings: Sequence[Filing], months: int | None) -> list[When]:
    """What a question with no period may mean: the year, the quarter, or the year so far."""
    periods = periods_in(filings)
    if months:
        return [when for when in periods if when.months == months][-1:]
    last = [w for w in periods if (w.year, w.quarter) == (periods[-1].year, periods[-1].quarter)]
    return last[-1:] if last[-1].months == 12 else last


def is_reported(when: When, filings: Sequence[Filing]) -> bool:
    return any(covers(column, when) for column in _columns(filings))


def years_like(when: When, filings: Sequence[Filing]) -> list[int]:
    """The years in which the files have a column for this part of the year."""
    years = {column.year for column in _columns(filings)}
    return sorted(year for year in years if is_reported(replace(when, year=year), filings))


def covers(column: FiscalPeriod, when: When) -> bool:
    ends = (column.year, column.quarter) == (when.year, when.quarter)
    return ends and column.months in (None, when.months)


def year_before(when: When, years: int = 1) -> When:
    return replace(when, year=when.year - years)


def opening(when: When) -> When:
    """The period whose closing balance is this one's opening balance."""
    quarter = when.quarter - when.months // 3
    if not when.months or not quarter:
        return When(when.year - 1)
    return When(when.year, quarter, 3)


def periods_of(over: Over, named: Sequence[When], when: When) -> list[When]:
    """The periods that a trend runs over, oldest first; just the last, if no start is given."""
    each_year = over.trend in ("average", "sum")
    named = sorted(named, key=lambda period: period.order) or [when]
    first, last = named[0], named[-1]
    steps = None if over.years is None else over.years - each_year
    if len(named) == 1 and steps is not None:
        first = year_before(last, steps)
    elif len(named) == 1:
        return [last]
    span = last.year - first.year
    if steps not in (None, span) or span > _MOST_PERIODS or (span < 1 and steps is not None):
        raise UnansweredError(f"The number of years does not fit {name(first)} to {name(last)}.")
    if not each_year and len(named) > 2:
        raise UnansweredError("A change is between two periods, and the question names more.")
    if not each_year or first.quarter != last.quarter:
        return [first, last] if len(named) < 3 else list(named)
    if over.listed and len(named) > 1:
        return list(named)
    return [year_before(last, back) for back in range(span, -1, -1)]


def name(when: When) -> str:
    if when.months == 12 and when.quarter == 4:
        return f"FY{when.year}"
    if when.months in (0, 3):
        return f"Q{when.quarter} FY{when.year}"
    length = {6: "six months", 9: "nine months", 12: "twelve months"}.get(when.months, "period")
    return f"the {length} to Q{when.quarter} FY{when.year}"


def as_asked(when: When) -> str:
    """A period's name before it is placed in any company's calendar."""
    if when.end is None:
        return name(when)
    return f"the {when.months} months to {when.end}" if when.months else str(when.end)


def suffix(when: When) -> str:
    """What tells one period's inputs from another's in a formula."""
    if when.months == 12:
        return str(when.year)
    return f"{'ytd_' if when.months > 3 else ''}q{when.quarter}_{when.year}"


def reported(filings: Sequence[Filing]) -> list[str]:
    """The names of all the periods in the filings, oldest first."""
    return [name(when) for when in periods_in(filings)]


def periods_in(filings: Sequence[Filing]) -> list[When]:
    periods = {
        (column.year, column.quarter, column.months or (12 if column.quarter == 4 else 3))
        for column in _columns(filings)
    }
    return [When(*period) for period in sorted(periods)]


def _columns(filings: Sequence[Filing]) -> Iterable[FiscalPeriod]:
    return (column for f in filings for statement in f.statements for column in statement.periods)
