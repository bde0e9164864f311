"""Periods as the analyst works with them: in the company's own fiscal calendar."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tieout.finance.filing import Filing, FiscalPeriod
from tieout.finance.question import UnansweredError
from tieout.finance.question.syntax import (
    OPEN_QUARTER,
    OPEN_YEAR,
    Baseline,
    Over,
    SettledError,
    When,
)
from tieout.finance.vocabulary.language import both, say, told

_MOST_PERIODS = 10


def fiscal(when: When, filings: Sequence[Filing]) -> When:
    """Place a period in the fiscal calendar: a date by its column, an open one at the latest."""
    if when.end is not None:
        placed = _ending(when, filings)
    elif OPEN_YEAR in (when.year, when.quarter):
        placed = _latest_like(when, filings)
    else:
        placed = when
    dated = next((column for column in _columns(filings) if column.printed.end), None)
    offset = bool(dated and dated.printed.end and dated.printed.end.month != 3 * dated.quarter)
    months = 3 * placed.quarter if when.to_date else placed.months
    return When(placed.year, placed.quarter, months, offset=offset)


def _ending(when: When, filings: Sequence[Filing]) -> When:
    for column in _columns(filings):
        if str(column.printed.end).startswith(_last_day(when)):
            return When(column.year, column.quarter, when.months or 12 * (column.quarter == 4))
    raise SettledError(say("No statement in the files has a period ending on {}.", _last_day(when)))


def _latest_like(when: When, filings: Sequence[Filing]) -> When:
    for each in reversed(periods_in(filings)):
        fits = when.quarter == each.quarter or (
            when.quarter == OPEN_QUARTER and (when.to_date or when.months == each.months)
        )
        if fits and when.year in (OPEN_YEAR, each.year):
            return replace(each, months=when.months)
    raise SettledError(say("The files have no statement for {}.", as_asked(when)))


def _last_day(when: When) -> str:
    return str(when.end)[: 7 if when.in_month else None]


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


def has_whole_year(filings: Sequence[Filing]) -> bool:
    return any(column.months == 12 for column in _columns(filings))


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
        return When(when.year - 1, offset=when.offset)
    return When(when.year, quarter, 3, offset=when.offset)


def baseline(when: When, against: Baseline) -> When:
    match against:
        case "year":
            return year_before(when)
        case "year_end":
            return When(when.year - 1, offset=when.offset)
        case "opening":
            return opening(when)
        case "period":
            if when.months not in (0, 3, 6):
                raise UnansweredError(
                    say("Only a quarter or a half has a period before it. Name one.")
                )
            year, quarter = divmod(4 * when.year + when.quarter - 1 - max(1, when.months // 3), 4)
            return replace(when, year=year, quarter=quarter + 1)


def as_difference(when: When) -> tuple[When, When] | None:
    """Two periods that reports print, of which the first less the second is this one."""
    before = when.quarter - when.months // 3
    if when.months in (3, 6) and before > 0:
        so_far = replace(when, months=3 * when.quarter)
        return so_far, replace(when, quarter=before, months=3 * before)
    if when.months in (3, 6) and before == 0:
        following = replace(when, quarter=when.quarter + 1)
        return replace(following, months=when.months + 3), replace(following, months=3)
    return None


def periods_of(over: Over, named: Sequence[When], when: When) -> list[When]:
    """The periods that a trend runs over, oldest first; just the last, if no start is given."""
    each_year = over.trend in ("average", "sum")
    named = sorted(named, key=lambda period: period.order) or [when]
    first, last = named[0], named[-1]
    steps = None if over.years is None else over.years - each_year
    if len(named) == 1 and steps is not None:
        first = year_before(last, steps)
    elif len(named) == 1:
        return [baseline(last, over.against), last] if over.against else [last]
    if over.against and first.order[:2] != baseline(last, over.against).order[:2]:
        raise UnansweredError(say("A change is between two periods, and the question names more."))
    span = last.year - first.year
    if steps not in (None, span) or span > _MOST_PERIODS or (span < 1 and steps is not None):
        raise UnansweredError(
            say("The number of years does not fit {} to {}.", name(first), name(last))
        )
    if not each_year and len(named) > 2:
        raise UnansweredError(say("A change is between two periods, and the question names more."))
    if not each_year or first.quarter != last.quarter:
        return [first, last] if len(named) < 3 else list(named)
    if over.listed and len(named) > 1:
        return list(named)
    return [year_before(last, back) for back in range(span, -1, -1)]


def name(when: When, *, balance: bool = False) -> str:
    """Chinese names a balance by the period's end, and the first parts of a year by their own."""
    year = both(f"FY{when.year}", f"{when.year}{'财年' if when.offset else '年'}")
    whole = when.quarter == 4 and when.months == 12
    named = year if whole else say("{} {}", _part(when), year)
    if not balance:
        return named
    quarter = "" if when.quarter == 4 else told(_part(replace(when, months=3)), "zh-Hans")
    return both(named, f"{year.chinese}{quarter}末")


def _part(when: When) -> str:
    number = dict(enumerate("一二三四", 1)).get(when.quarter, when.quarter)
    quarter = both(f"Q{when.quarter}", f"第{number}季度")
    if when.months in (0, 3):
        return quarter
    length = {6: "six months", 9: "nine months", 12: "twelve months"}.get(when.months, "period")
    usual = {(2, 6): "上半年", (4, 6): "下半年", (3, 9): "前三季度"}.get(
        (when.quarter, when.months)
    )
    return both(f"the {length} to {quarter}", usual or f"截至{quarter.chinese}末的期间")


def as_asked(when: When) -> str:
    """A period's name before it is placed in any company's calendar."""
    if when.to_date:
        open_ended = when.end is None and when.quarter == OPEN_QUARTER
        closed = replace(when, to_date=False, months=0)
        return say("the year to date") if open_ended else say("the year to {}", as_asked(closed))
    if when.end is not None:
        day = _last_day(when)
        return say("the {} months to {}", when.months, day) if when.months else day
    if when.quarter == OPEN_QUARTER:
        return say("the latest {} months", when.months)
    return _part(when) if when.year == OPEN_YEAR else name(when)


def suffix(when: When) -> str:
    """What tells one period's inputs from another's in a formula."""
    if when.months == 12:
        return str(when.year)
    return f"{'ytd_' if when.months > 3 else ''}q{when.quarter}_{when.year}"


def reported(filings: Sequence[Filing]) -> list[str]:
    """The names of all the periods in the filings, oldest first."""
    return [name(when) for when in periods_in(filings)]


def when_of(period: FiscalPeriod) -> When:
    return When(period.year, period.quarter, period.months or (12 if period.quarter == 4 else 3))


def periods_in(filings: Sequence[Filing]) -> list[When]:
    periods = set(map(when_of, _columns(filings)))
    return sorted(periods, key=lambda when: (when.year, when.quarter, when.months))


def _columns(filings: Sequence[Filing]) -> Iterable[FiscalPeriod]:
    return (column for f in filings for statement in f.statements for column in statement.periods)
