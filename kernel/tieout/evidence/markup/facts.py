"""Company facts as a document: a sheet for each concept, with a line for each of its values."""

from collections.abc import Iterator, Sequence
from datetime import date
from functools import cached_property
from typing import NamedTuple

from tieout.evidence.document import Cell, Column, Row, Table
from tieout.evidence.markup.history import Series, Version, read_history
from tieout.evidence.markup.measures import unit_of
from tieout.evidence.sheets.document import SheetDocument
from tieout.evidence.sheets.sheet import Line, Sheet, Slot, mark_of
from tieout.ledger.figure import Basis, Period, Tag
from tieout.ledger.media import COMPANY_FACTS

_SPLIT = 1.2
"""The least factor between two versions of a per-share figure that is taken for a stock split."""


class Fact(NamedTuple):
    period: Period
    version: Version
    basis: Basis

    @property
    def heading(self) -> str:
        months, end = self.period.months, self.period.end
        return f"At {end}" if months is None else f"{months} months to {end}"


class FactsDocument(SheetDocument):
    """Each sheet's table has one row, and a column for each of `facts_of` its series."""

    def __init__(self, data: bytes, name: str, sha256: str) -> None:
        self._company, self.series = read_history(data, name)
        super().__init__(name, sha256, COMPANY_FACTS, lambda: list(map(self._sheet, self.series)))

    @cached_property
    def entity(self) -> str | None:
        return self._company

    def tables(self, page: int) -> Sequence[Table]:
        series = self.series[page - 1]
        facts, lines = list(facts_of(series)), self._sheet(series).lines
        unit, currency = unit_of(series.measure)
        values = [line.slots[1] for line in lines[-len(facts) :]]
        cells = (
            Cell(
                mark=mark_of(slot, page, row),
                value=slot.text,
                unit=unit,
                scale=0,
                scale_mark=None,
                tag=slot.tag,
            )
            for row, slot in enumerate(values, len(lines) - len(facts) + 1)
        )
        marks = (mark_of(lines[0].slots[0], page, 1),)
        row = Row(label=series.label, marks=marks, section=(), basis="reported", cells=tuple(cells))
        columns = (
            Column(heading=f.heading, marks=(), period=f.period, basis=f.basis) for f in facts
        )
        table = Table(
            id=f"p{page}t1",
            page=page,
            title=series.concept,
            entity=self.entity,
            currency=currency,
            continues=None,
            columns=tuple(columns),
            rows=(row,),
        )
        return (table,)

    def _sheet(self, series: Series) -> Sheet:
        label = Slot(series.label, series.label_at, width=3)
        lines = [Line([label], paragraph=True, heading=True)]
        if series.description:
            at = f"{series.label_at.removesuffix('/label')}/description"
            lines.append(Line([Slot(series.description, at, width=3)], paragraph=True))
        lines += (_line(series, fact) for fact in facts_of(series))
        return Sheet(lines, name=series.concept, entity=self.entity)


def read_sheets(data: bytes, name: str) -> list[Sheet]:
    return list(FactsDocument(data, name, "").sheets)


def facts_of(series: Series) -> Iterator[Fact]:
    """The latest period first. Where filings differ on one, the latest filed is `restated`."""
    split = _last_split(series)
    for period, versions in series.periods.items():
        latest = versions[-1].reports[-1].filed
        for version in reversed(versions):
            basis: Basis = "reported"
            if version.reports[-1].filed < max(latest, split):
                basis = "original"
            elif versions[0].reports[-1].filed < latest:
                basis = "restated"
            yield Fact(period, version, basis)


def _last_split(series: Series) -> date:
    """When shares were last seen to be recounted. What was filed before is on the old count."""
    if unit_of(series.measure)[0] not in ("shares", "money_per_share"):
        return date.min
    firsts = []
    for versions in series.periods.values():
        small, large = sorted(abs(float(each.value)) for each in (versions[0], versions[-1]))
        if small and large >= _SPLIT * small:
            firsts.append(versions[-1].reports[0].filed)
    # Comparatives are recast one report at a time, for up to a year after the split.
    return min((day for day in firsts if (max(firsts) - day).days <= 366), default=date.min)


def _line(series: Series, fact: Fact) -> Line:
    at, text = f"{series.at}/{fact.version.position}", f"{fact.version.value:f}"
    unit, currency = unit_of(series.measure)
    tag = Tag(
        concept=series.concept,
        value=text,
        scale=0,
        unit=unit,
        currency=currency,
        period=fact.period,
    )
    report = fact.version.reports[-1]
    filed = f"{report.form} filed {report.filed}".strip() if report.filed > date.min else ""
    source = ", ".join(filter(None, (series.measure, filed, fact.basis.replace("reported", ""))))
    value = Slot(text, at, column=2, typed=True, tag=tag)
    return Line([Slot(fact.heading, at), value, Slot(source, at, column=3)], table=1)
