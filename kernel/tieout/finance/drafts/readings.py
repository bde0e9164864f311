"""What a claim is taken to be of, and what a draft has said so far that its next claim leans on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from tieout.finance.analyst import calendar
from tieout.finance.drafts.measures import Measure
from tieout.finance.drafts.phrasing import refusal
from tieout.finance.filing import Filing
from tieout.finance.question import UnansweredError
from tieout.finance.question.syntax import When

Sort = Literal["level", "change", "growth", "cagr"]


@dataclass(frozen=True)
class Reading:
    """It is settled by the words alone, before any value is looked at."""

    measure: Measure
    company: str
    when: When
    sort: Sort = "level"
    since: When | None = None
    """What a change is measured from. For a level, what the draft says that it moved from."""
    judged: bool = False
    """The draft says that it got better or worse, and not which way it went."""
    of_parent: bool = False
    moved_to: When | None = None
    """For the level that something moved from: the period that it moved to."""


Outcome = Reading | UnansweredError


@dataclass
class Setting:
    companies: Mapping[str, Sequence[Filing]]
    company: str | None = None
    when: When | None = None
    subject: Measure | UnansweredError | None = None
    """What "it" would mean."""
    bar: UnansweredError | None = None
    """Why nothing here can be traced: a heading has made it a forecast, say."""
    segment: str | None = None
    """The part of the company that a heading has named."""
    stranger: UnansweredError | None = None
    """The last sentence was about somebody that the files do not know."""
    of_parent: bool = False

    @property
    def company_or_none(self) -> str | None:
        return next(iter(self.companies)) if len(self.companies) == 1 else self.company

    def company_or_only(self, named: str | None = None) -> str:
        company = named or self.company
        if company is None and len(self.companies) > 1:
            raise refusal("no_company")
        return next(iter(self.companies)) if company is None else company

    def about(self, company: str) -> When:
        """The period of a claim that names none."""
        latest = calendar.latest(self.companies[company])
        return self.when or (When(latest.year, 1, 3) if latest.quarter == 1 else latest)
