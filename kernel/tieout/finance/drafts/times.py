"""A period as a draft gives it, which may lean on another: "the quarter", "a year earlier"."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace

from tieout.finance.analyst import calendar
from tieout.finance.drafts.phrasing import refusal
from tieout.finance.filing import Filing
from tieout.finance.question.syntax import OPEN_YEAR, When

_YEARS = {"year": -1, "last": -1, "two_years": -2, "three_years": -3, "next": 1}


@dataclass(frozen=True)
class Time:
    when: When | None = None
    part: tuple[int, int] | None = None
    """Its last quarter and its length in months. A zero is left to the context."""
    month: int | None = None
    """The month in which it ends."""
    step: str | None = None
    """How it stands to the period that the draft is about."""
    is_a_month: bool | None = None
    """Nothing says that a longer period ends in its month."""

    @classmethod
    def of(cls, when: When) -> "Time":
        return cls(part=(when.quarter, when.months)) if when.year == OPEN_YEAR else cls(when=when)

    @classmethod
    def of_month(cls, month: int, year: int) -> "Time":
        return cls(when=When(year), month=month)

    @classmethod
    def together(cls, times: Iterable["Time"]) -> "Time | None":
        """Make one of "the third quarter" and "2021". Two that disagree make none."""
        said: dict[str, object] = {}
        for time in times:
            for field in fields(cls):
                value = getattr(time, field.name)
                if value is not None and said.setdefault(field.name, value) != value:
                    return None
        return replace(cls(), **said)  # type: ignore[arg-type]

    @property
    def is_only_a_year(self) -> bool:
        return self.when is not None and self == Time(when=When(self.when.year))

    def as_subject(self, about: When, filings: Sequence[Filing]) -> When:
        """The period of a claim, where the draft is `about` another."""
        when = self._placed(about, filings)
        return self._stepped(when) if self.step == "opening" or not self.when else when

    def as_baseline(self, later: When, filings: Sequence[Filing]) -> When:
        """The period that `later` is compared with, which is a like one unless it says not."""
        if self.when and self.is_only_a_year:
            return replace(later, year=self.when.year)
        when = self.as_subject(later, filings)
        if not self.when and (when.year, when.quarter) >= (later.year, later.quarter):
            return calendar.year_before(when)
        return when

    def _placed(self, about: When, filings: Sequence[Filing]) -> When:
        when = calendar.fiscal(self.when, filings) if self.when else about
        if self.month and not (self.when and self.when.end):
            when = self._by_month(about, filings)
        if self.part:
            dated = bool(self.month or (self.when and not self.is_only_a_year))
            quarter = when.quarter if dated else self.part[0] or about.quarter
            return When(when.year, quarter, self.part[1] or 3 * quarter)
        if self.is_a_month:
            return replace(when, months=1)
        if not when.months and when.quarter == about.quarter:
            return replace(when, months=about.months)
        return when

    def _by_month(self, about: When, filings: Sequence[Filing]) -> When:
        columns = (each for f in filings for table in f.statements for each in table.periods)
        for column in sorted(columns, key=lambda each: -each.year):
            end = column.printed.end
            if end is None or end.month != self.month:
                continue
            if end.year == self.when.year if self.when else column.year <= about.year:
                return When(column.year, column.quarter, 12 if column.quarter == 4 else 0)
        raise refusal("no_month")

    def _stepped(self, when: When) -> When:
        if self.step == "opening":
            return calendar.opening(when) if when.months != 3 else When(when.year - 1)
        if self.step == "quarter":
            return When(when.year - (when.quarter == 1), when.quarter - 1 or 4, 3)
        return replace(when, year=when.year + _YEARS.get(self.step or "", 0))
