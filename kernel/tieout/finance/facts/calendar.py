"""A company's fiscal calendar, from the periods that its own reports close on."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from typing import NamedTuple

from tieout.evidence.markup.history import Report
from tieout.ledger.figure import Period

_QUARTER = 365.25 / 4
_DRIFT = timedelta(days=10)
"""How far past a month's end a year of 52 or 53 weeks may close."""
_UNEVEN = 25
"""Days by which a quarter of 12 or 16 weeks may close away from an even one."""
_ANNUAL = ("10-K", "20-F", "40-F")
_INTERIM = {"Q1": 1, "Q2": 2, "Q3": 3}


class Place(NamedTuple):
    year: int
    quarter: int


def read_calendar(facts: Iterable[tuple[Report, Period]]) -> dict[date, Place]:
    """The day on which each quarter closed. Other days, such as that of a merger, have no place."""
    by_report: dict[Report, Counter[Period]] = defaultdict(Counter)
    counts: Counter[date] = Counter()
    for report, period in facts:
        by_report[report][period] += 1
        counts[_end(period)] += 1
    closes = {report: _closing(periods) for report, periods in sorted(by_report.items())}
    year_ends = _year_ends(closes)
    if not year_ends:
        return {}
    days: dict[Place, list[date]] = defaultdict(list)
    for day, _ in counts.most_common():
        if place := _locate(day, year_ends):
            days[place].append(day)
    usual = {}
    for place, near in days.items():
        # Where the year's end was moved, two years may have a claim to one name.
        closing = [day for day in near if day in year_ends] or near[:1]
        if len(closing) == 1:
            usual[closing[0]] = place
    shift = _shift(closes, usual)
    return {
        day: place._replace(year=place.year + shift * _may_shift(day, place))
        for day, place in usual.items()
    }


def _end(period: Period) -> date:
    assert period.end is not None
    return period.end


def _closing(periods: Counter[Period]) -> Period:
    """The longest period that ends on a report's own date, which a stray later fact is not."""
    enough = max(periods.values()) / 3
    main = [period for period, count in periods.items() if count >= enough]
    last = max(map(_end, main))
    return max((each for each in periods if each.end == last), key=_to_date)


def _to_date(period: Period) -> int:
    return period.months if period.months and period.months in (3, 6, 9, 12) else 0


def _year_ends(closes: Mapping[Report, Period]) -> list[date]:
    """From annual reports, or failing those, from the surest sign in the others."""
    annual = {
        _end(period)
        for report, period in closes.items()
        if report.form.startswith(_ANNUAL)
        and period.months in (12, None)
        and "KT" not in report.form
    }
    if annual:
        return sorted(annual)
    for report, period in reversed(list(closes.items())):
        quarter = _INTERIM.get(report.fiscal_period)
        if quarter or period.months in (6, 9, 12):
            quarters = (quarter or (period.months or 0) // 3) % 4
            return [_end(period) - timedelta(days=round(quarters * _QUARTER))]
    return []


def _locate(day: date, year_ends: list[date]) -> Place | None:
    """With each year named for the calendar year that it ends in."""
    year_end = year_ends[min(bisect_left(year_ends, day), len(year_ends) - 1)]
    quarters = round((day - year_end).days / _QUARTER)
    if abs((day - year_end).days - quarters * _QUARTER) > _UNEVEN:
        return None
    years, quarter = divmod(quarters - 1, 4)
    return Place((year_end - _DRIFT).year + years + 1, quarter + 1)


def _may_shift(day: date, place: Place) -> bool:
    """Only a year that ends by March is ever named for the calendar year before."""
    return (day + timedelta(days=(4 - place.quarter) * _QUARTER) - _DRIFT).month <= 3


def _shift(closes: Mapping[Report, Period], usual: Mapping[date, Place]) -> int:
    """-1 if most reports name their year so. Some give the wrong year; the latest breaks a tie."""
    shifts = Counter(
        report.fiscal_year - usual[_end(period)].year
        for report, period in reversed(list(closes.items()))
        if period.end in usual and _may_shift(_end(period), usual[_end(period)])
    )
    return next((shift for shift, _ in shifts.most_common() if shift in (0, -1)), 0)
