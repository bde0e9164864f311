"""The ratios of a credit review, period by period, and those that could not be had."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

from tieout.finance.analyst import calendar
from tieout.finance.analyst.analysis import worked
from tieout.finance.analyst.working import Scope, Working
from tieout.finance.filing import Filing
from tieout.finance.papers.desk import Desk, Row
from tieout.finance.papers.naming import when_of
from tieout.finance.question import UnansweredError, read_question
from tieout.finance.question.syntax import When
from tieout.finance.vocabulary.language import both, say
from tieout.ledger.papers import Entry
from tieout.ledger.record import Record

_MOST_PERIODS = 5


class Measure(Record):
    label: tuple[str, str]
    ask: str
    base: str | None = None
    """What must be positive for the ratio to mean anything."""
    yearly: bool = False
    """It sets a flow against a balance, so part of a year would mislead."""
    headline: bool = False
    """It is repeated in the conclusion."""


class Section(Record):
    title: tuple[str, str]
    chart: bool = False
    measures: tuple[Measure, ...]


@dataclass
class Review:
    periods: Sequence[When]
    headlines: list[tuple[str, str]] = field(default_factory=list)
    """Each label, with the name of its figure for the last period."""
    lacking: list[str] = field(default_factory=list)


def review(desk: Desk, filings: Sequence[Filing]) -> Review:
    made = Review(_periods(filings))
    for section in _sections():
        rows: list[Row] = []
        notes: list[str] = []
        for measure in section.measures:
            label = both(*measure.label)
            entries = [_entry(desk, measure, filings, when, notes) for when in made.periods]
            if any(entry.figure for entry in entries):
                rows.append((label, entries))
            else:
                made.lacking.append(say("{}: {}", label, entries[-1].missing))
            if measure.headline and entries[-1].figure:
                made.headlines.append((label, entries[-1].figure))
        if rows:
            kind = "chart" if section.chart else "table"
            desk.exhibit(both(*section.title), map(calendar.name, made.periods), rows, notes, kind)
    if made.lacking:
        desk.exhibit(say("Not available"), notes=made.lacking)
    return made


def _entry(
    desk: Desk, measure: Measure, filings: Sequence[Filing], when: When, notes: list[str]
) -> Entry:
    if measure.yearly and when.months != 12:
        return desk.gap(say("It is defined only for a whole year."))
    try:
        analysis = worked(read_question(measure.ask, ()), filings, when)
        if measure.base and not _is_positive(measure.base, filings, when):
            return desk.gap(say("Its divisor is not positive, so it has no meaning."))
    except UnansweredError as refusal:
        return desk.gap(refusal.missing)
    notes += analysis.notes
    name = say("{}, {}", both(*measure.label), calendar.name(when))
    return desk.figure(name, analysis.measures[0].figure)


def _is_positive(words: str, filings: Sequence[Filing], when: When) -> bool:
    question = read_question(words, ())
    return Working(question, filings).build(question.ask, Scope(when)).estimate > 0


def _periods(filings: Sequence[Filing]) -> list[When]:
    """Whole years or, with none, the latest year to date and its like in the years before."""
    statements = [each for filing in filings for each in filing.statements]
    flows = [each for each in statements if each.kind == "income"] or statements
    printed = {when_of(period) for each in flows for period in each.periods}
    years = {when for when in printed if (when.quarter, when.months) == (4, 12)}
    last = max(years or printed, key=lambda when: when.order)
    alike = (when for when in printed if (when.quarter, when.months) == (last.quarter, last.months))
    return sorted(alike, key=lambda when: when.year)[-_MOST_PERIODS:]


@cache
def _sections() -> list[Section]:
    table = tomllib.loads((files(__package__) / "review.toml").read_text("utf-8"))
    return [Section.model_validate(each, strict=False) for each in table["section"]]
