"""The period that a heading names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from tieout.evidence.headings import WORDING
from tieout.ledger.figure import Period

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DATE_FORMS = ("year_first", "slashed", "month_day", "day_month")


class Day(NamedTuple):
    """A date, whose year may be printed elsewhere."""

    month: int
    day: int
    year: int | None

    def within(self, year: int) -> date | None:
        try:
            return date(self.year or year, self.month, self.day)
        except ValueError:
            return None


@dataclass(frozen=True)
class Times:
    """All that a text says of time."""

    days: tuple[Day, ...]
    years: tuple[int, ...]
    """Those that are not part of a date."""
    lengths: tuple[int, ...]

    def repeats(self, other: "Times") -> bool:
        """Whether both speak to the same thing, so that one cannot complete the other."""
        return bool(
            (self.days and other.days)
            or (self.years and other.years)
            or (self.lengths and other.lengths)
        )

    @property
    def dated(self) -> bool:
        return bool(self.years) or any(day.year for day in self.days)


@lru_cache(maxsize=4096)
def read_times(text: str) -> Times:
    days = []
    for form in _DATE_FORMS:
        pattern = WORDING[f"time.{form}"]
        days += [_day(match) for match in pattern.finditer(text)]
        text = pattern.sub(" ", text)
    years = [int(year) for year in WORDING["time.year"].findall(text)]
    years += [2000 + int(year) for year in WORDING["time.short_year"].findall(text)]
    lengths = [int(key) for key in WORDING.keys("months") if WORDING[f"months.{key}"].search(text)]
    return Times(tuple(dict.fromkeys(days)), tuple(dict.fromkeys(years)), tuple(lengths))


def _day(match: re.Match[str]) -> Day:
    name, year = match["month"].lower(), match["year"]
    month = int(name) if name.isdigit() else _MONTHS.index(name[:3]) + 1
    century = 2000 if year and len(year) == 2 else 0
    return Day(month, int(match["day"]), century + int(year) if year else None)


@lru_cache(maxsize=4096)
def is_about_time(text: str) -> bool:
    """Whether the text speaks of time and of nothing else: "For the years ended May 31,"."""
    rest, found = WORDING["time.word"].subn("", text)
    return bool(found) and not any(map(str.isalnum, WORDING["time.filler"].sub("", rest)))


def read_periods(headings: Sequence[str], caption: str) -> list[Period | None]:
    """Each column's period. A caption dates none of them if it names a later year than any does.

    Under "Years ended January 31, 2023 and 2022", the column "2022" may be either of the two.
    """
    periods = [read_period(heading, caption) for heading in headings]
    if _last_year(caption) <= max(map(_last_year, headings), default=0):
        return periods
    return [
        period.model_copy(update={"end": None}) if period and not read_times(text).days else period
        for period, text in zip(periods, headings, strict=True)
    ]


def _last_year(text: str) -> int:
    times = read_times(text)
    return max([0, *times.years, *(day.year or 0 for day in times.days)])


def read_period(heading: str, caption: str = "") -> Period | None:
    """The one period of a column. The caption over its table may give the day and the length."""
    own, shared = read_times(heading), read_times(caption)
    if len(own.days) > 1 or len(own.years) > 1 or not own.dated:
        return None
    if WORDING["time.comparison"].search(heading) or WORDING["time.irregular"].search(
        f"{caption} {heading}"
    ):
        return None
    year = own.years[0] if own.years else own.days[0].year
    assert year is not None
    day = own.days[0] if own.days else _shared_day(shared, year)
    end = day.within(year) if day else None
    if day and (end is None or abs(end.year - year) > 1):
        return None
    return Period(year=year, end=end, months=_length(own, shared, caption))


def _shared_day(caption: Times, year: int) -> Day | None:
    """A caption's date serves a column only if it is the same day in every year."""
    if len({(day.month, day.day) for day in caption.days}) != 1:
        return None
    years = {*caption.years, *(day.year for day in caption.days if day.year)}
    if years and year not in years:
        return None
    return caption.days[0]._replace(year=None)


def _length(own: Times, shared: Times, caption: str) -> int | None:
    if own.lengths:
        # "Fiscal year 2024, second quarter" is a quarter, and its "six months" are a half.
        return max((months for months in own.lengths if months < 12), default=12)
    several = len(shared.lengths) != 1 or WORDING["time.several_lengths"].search(caption)
    return None if several else shared.lengths[0]
