"""From company facts to a Filing, with one statement of each kind for each fiscal year."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from tieout.evidence.document import Document
from tieout.evidence.headings.entities import short_name
from tieout.evidence.markup.facts import Fact, FactsDocument, facts_of
from tieout.evidence.markup.history import Series, agree
from tieout.evidence.markup.measures import unit_of
from tieout.finance.facts.calendar import Place, read_calendar
from tieout.finance.facts.choosing import Candidate, choose
from tieout.finance.facts.concepts import KINDS, concepts
from tieout.finance.facts.sums import footings
from tieout.finance.filing import Amount, Filing, FiscalPeriod, Line, Statement, StatementKind
from tieout.ledger.figure import Basis, Period

_TITLES = {"income": "Income", "balance": "Balance sheet", "cash_flow": "Cash flows"}


class _Given(NamedTuple):
    """A period's facts by concept, as last filed and as first filed."""

    latest: dict[str, Candidate]
    first: dict[str, Candidate]


class _Column(NamedTuple):
    period: FiscalPeriod
    lines: Mapping[str, Candidate]


def filing_from_facts(document: Document) -> Filing:
    assert isinstance(document, FactsDocument)
    currency, pages = _series_to_use(document.series)
    calendar = read_calendar(
        (report, period)
        for series in pages.values()
        for period, versions in series.periods.items()
        for version in versions
        for report in version.reports
    )
    given = _by_period(pages)
    years: dict[tuple[int, StatementKind], list[_Column]] = defaultdict(list)
    for period in sorted(given, key=lambda each: (each.end, each.months or 0), reverse=True):
        if period.end and (place := calendar.get(period.end)):
            for kind in _kinds(period, place):
                years[place.year, kind] += _columns(kind, period, place, given[period])
    page_of = {series.concept: page for page, series in pages.items()}
    entity = document.entity
    return Filing(
        document=document.name,
        entity=entity,
        aliases=tuple({short_name(entity)} - {entity}) if entity else (),
        statements=tuple(
            _statement(kind, columns, page_of).model_copy(
                update={"entity": entity, "currency": currency}
            )
            for (_, kind), columns in years.items()
            if columns
        ),
    )


def _series_to_use(everything: Sequence[Series]) -> tuple[str | None, dict[int, Series]]:
    """The reporting currency, and by their pages the series that lines are drawn from."""
    units = {
        name: entry.unit
        for kind in KINDS
        for entry in concepts().of(kind).values()
        for name in entry.concepts
    }
    known = {
        page: series
        for page, series in enumerate(everything, 1)
        if units.get(series.concept) == unit_of(series.measure)[0]
    }
    currency = _currency(list(known.values()))
    return currency, {
        page: series
        for page, series in known.items()
        if unit_of(series.measure)[1] in (currency, None)
    }


def _currency(known: Sequence[Series]) -> str | None:
    """That of most facts in the last year's reports. A convenience translation covers fewer."""
    filed = [
        (versions[-1].reports[-1].filed, currency)
        for series in known
        if (currency := unit_of(series.measure)[1])
        for versions in series.periods.values()
    ]
    last = max((day for day, _ in filed), default=date.min)
    recent = Counter(currency for day, currency in filed if (last - day).days < 360)
    # Facts that are given once in each of two currencies are taken to be translated into dollars.
    return max(recent, key=lambda each: (recent[each], each != "USD"), default=None)


def _by_period(pages: Mapping[int, Series]) -> dict[Period, _Given]:
    given: dict[Period, _Given] = defaultdict(lambda: _Given({}, {}))
    for page, series in pages.items():
        facts = list(facts_of(series))
        in_use = frozenset(report for fact in facts for report in fact.version.reports)
        for column, fact in enumerate(facts, 1):
            cell, value = f"p{page}t1r1c{column}", f"{fact.version.value:f}"
            amount = Amount(cell=cell, value=value, unit=unit_of(series.measure)[0], scale=0)
            first, last = fact.version.reports[0], fact.version.reports[-1]
            if _is_settled(series, fact):
                latest, original = given[fact.period]
                latest.setdefault(series.concept, Candidate(series.concept, amount, last, in_use))
                original[series.concept] = Candidate(series.concept, amount, first, in_use)
    return given


def _is_settled(series: Series, fact: Fact) -> bool:
    """Two values that were both last filed on one day leave no ground for choosing."""
    days = [version.reports[-1].filed for version in series.periods[fact.period][-2:]]
    return len(set(days)) == len(days)


def _kinds(period: Period, place: Place) -> Sequence[StatementKind]:
    if period.months is None:
        return ("balance",)
    return ("income", "cash_flow") if period.months in (3, 3 * place.quarter, 12) else ()


def _columns(kind: StatementKind, period: Period, place: Place, given: _Given) -> Iterator[_Column]:
    """The period as last filed, and also as first filed if any of its lines has changed."""
    entries = concepts().of(kind)
    latest = choose(entries, given.latest)
    first = choose(entries, given.first, earliest=True)
    changed = any(not agree(first[key].value, latest[key].value) for key in first.keys() & latest)
    versions: list[tuple[Basis, Mapping[str, Candidate]]] = (
        [("restated", latest), ("original", first)] if changed else [("reported", latest)]
    )
    for basis, lines in versions if latest else ():
        when = f"{period.months} months to {period.end}" if period.months else f"At {period.end}"
        heading = f"{when}, as first filed" if basis == "original" else when
        year, quarter = place
        column = FiscalPeriod(
            heading=heading,
            year=year,
            quarter=quarter,
            months=period.months,
            printed=period,
            basis=basis,
        )
        yield _Column(column, lines)


def _statement(
    kind: StatementKind, columns: Sequence[_Column], page_of: Mapping[str, int]
) -> Statement:
    entries = concepts().of(kind)
    keys = [key for key in entries if any(key in column.lines for column in columns)]
    # Lines that were first filed on different days need not add up.
    current = {
        column.period.heading: {key: each.value for key, each in column.lines.items()}
        for column in columns
        if column.period.basis != "original"
    }
    checked = list(footings(keys, current))
    parts = {
        each.total: footing.added for each, footing in checked if each.gives_parts and footing.holds
    }
    lines = []
    for key in keys:
        cells = [column.lines.get(key) for column in columns]
        lines.append(
            Line(
                label=entries[key].label,
                section=entries[key].section,
                basis="reported",
                amounts=tuple(cell.amount if cell else None for cell in cells),
                concept=next(cell.concept for cell in cells if cell),
                parts=parts.get(key, ()),
            )
        )
    return Statement(
        kind=kind,
        title=f"{_TITLES[kind]}, FY{columns[0].period.year}, from the company's facts",
        entity=None,
        currency=None,
        pages=tuple(dict.fromkeys(page_of[line.concept] for line in lines if line.concept)),
        periods=tuple(column.period for column in columns),
        lines=tuple(lines),
        footings=tuple(footing for _, footing in checked),
        from_facts=True,
    )
