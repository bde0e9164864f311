"""One reading of a question, worked over the series that its words were matched to."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from tieout.finance.tables import WORDING
from tieout.finance.tables.asking import Asked, Joined, Node, Pick, Span, Trend, picks
from tieout.finance.tables.moments import Moment
from tieout.finance.tables.phrasing import Phrases
from tieout.finance.tables.series import Entry, Layout, Series
from tieout.finance.vocabulary import vocabulary
from tieout.ledger.figure import FigureUnit

_TWO_ENDS = ("growth", "decline", "change", "decrease", "difference", "cagr")
_RELATIVE = {"change": "growth", "decrease": "decline"}


class UnfitError(Exception):
    """The table cannot be what the question means, for a reason that is worth telling."""


class DoubtError(UnfitError):
    """The table is what the question means, and does not settle it."""


class Used(NamedTuple):
    series: Series
    entry: Entry

    @property
    def name(self) -> str:
        return f"r{self.entry.row + 1}c{self.entry.column + 1}"


@dataclass(frozen=True)
class Worked:
    formula: str
    cells: tuple[Used, ...]
    value: Decimal
    """An estimate, to compare readings by. The host computes the figure."""
    unit: FigureUnit
    subject: str
    period: str
    exact: bool = True
    """It only adds and subtracts."""

    @property
    def layout(self) -> Layout:
        return self.cells[0].series.layout

    @property
    def operand(self) -> str:
        return f"({self.formula})" if " " in self.formula else self.formula


@dataclass(frozen=True)
class Working:
    asked: Asked
    bound: Mapping[Pick, Series]
    say: Phrases

    def of(self, node: Node, when: Moment | None = None) -> Worked:
        match node:
            case Pick():
                return self._cell(node, node.when or when)
            case Trend():
                return self._trend(node)
            case Joined():
                return self._joined(node, when)

    def answer(self, node: Node) -> Worked:
        """The figure asked for. An amount spent is positive, however it is printed."""
        worked = self.of(node)
        series = worked.cells[0].series
        spent = _is_deducted(series) and WORDING["label.spent"].search(series.row_text)
        if isinstance(node, Pick) and spent and not self.asked.as_printed:
            return _absolute(worked)
        return _absolute(worked) if self.asked.format.unsigned else worked

    def _all(self, operands: Sequence[tuple[Node, Moment | None]]) -> list[Worked]:
        """A doubt about one operand counts only if the others fit the table."""
        parts, doubts = [], []
        for node, when in operands:
            try:
                parts.append(self.of(node, when))
            except DoubtError as doubt:
                doubts.append(doubt)
        if doubts:
            raise doubts[0]
        if len({part.formula for part in parts}) < len(parts):
            raise UnfitError
        return parts

    def _cell(self, pick: Pick, when: Moment | None) -> Worked:
        series = self.bound[pick]
        entry = self._entry(series, when, percent="percent" in pick.words)
        used = Used(series, entry)
        subject, period = self.say.series(series, pick.words), self.say.moment(entry.moment)
        worked = Worked(used.name, (used,), entry.amount, entry.cell.unit, subject, period)
        return _absolute(worked) if self.asked.format.unsigned and _is_deducted(series) else worked

    def _entry(self, series: Series, when: Moment | None, *, percent: bool) -> Entry:
        found = [each for each in series.entries if not when or _is_of(each, when, series)]
        # A heading may stand over an amount and its share of the total.
        found = [each for each in found if (each.cell.unit == "percent") == percent] or found
        what = self.say.series(series, ())
        periods = self.say.listed([self.say.moment(each) for each in _moments(series)])
        if not found:
            key = "no_period" if periods else "undated"
            raise UnfitError(self.say(key, what=what, asked=self.say.moment(when), has=periods))
        if when is None and len({each.moment for each in found}) > 1:
            if (latest := _latest(series)) and all(each.moment for each in found):
                return self._entry(series, latest, percent=percent)
            raise DoubtError(self.say("which_period", what=what, has=periods))
        if len({each.amount for each in found}) > 1:
            places = [series.request(each).cell for each in found]
            raise DoubtError(self.say("repeated", what=what, places=self.say.listed(places)))
        return found[0]

    def _trend(self, node: Trend) -> Worked:
        operation = node.operation
        if self.asked.format.unit == "percent":
            operation = _RELATIVE.get(operation, operation)
        moments = self._periods(node, self.bound[next(picks(node))])
        parts = self._all([(node.of, moment) for moment in moments])
        self._check_alike(parts)
        first, last = parts[0], parts[-1]
        subject = self.say(operation, a=first.subject)
        if operation not in ("growth", "decline", "cagr"):
            self._check_signs(parts)
        is_listed = node.span.moments and not node.span.ranged and not self.asked.adding
        if operation == "sum" and is_listed and "total" in first.cells[0].series.row.name:
            raise DoubtError(self.say("sum_or_each", what=first.subject))
        if operation not in _TWO_ENDS:
            period = self.say.listed([each.period for each in parts])
            return replace(_added(parts, operation), subject=subject, period=period)
        period = self.say("span", a=first.period, b=last.period)
        if operation == "difference" and last.value < first.value:
            raise DoubtError(self.say("which_way", a=first.period, b=last.period))
        if operation in ("change", "difference", "decrease"):
            worked = _less(first, last) if operation == "decrease" else _less(last, first)
        else:
            years = (moments[-1].year or 0) - (moments[0].year or 0)
            worked = self._rate(operation, first, last, years)
        return replace(worked, subject=subject, period=period)

    def _rate(self, operation: str, first: Worked, last: Worked, years: int) -> Worked:
        if first.unit == "percent" and not self.asked.relative:
            raise DoubtError(self.say("points_or_percent", what=first.subject))
        if not first.value or first.value < 0 < last.value:
            raise DoubtError(self.say("no_base", what=first.subject, period=first.period))
        times, quotient = last.value / first.value, f"{last.operand} / {first.operand}"
        if operation == "cagr" and years > 1:
            if times <= 0:
                raise DoubtError(self.say("no_base", what=first.subject, period=last.period))
            times, quotient = times ** (Decimal(1) / years), f"root({quotient}, {years})"
        elif operation == "cagr" and years < 1:
            raise UnfitError
        formula, rate = f"{quotient} - 1", times - 1
        if operation == "decline":
            formula, rate = f"1 - {quotient}", -rate
        cells = (*first.cells, *last.cells)
        return Worked(f"({formula}) * 100", cells, 100 * rate, "percent", "", "", exact=False)

    def _periods(self, node: Trend, series: Series) -> list[Moment]:
        span, printed = node.span, _moments(series)
        named = sorted(span.moments, key=lambda each: each.order)
        if node.operation in _TWO_ENDS:
            moments = [named[0].a_year_before(), *named] if len(named) == 1 else named or printed
            if not named and len(printed) > 2 and node.operation != "cagr":
                has = self.say.listed([self.say.moment(each) for each in printed])
                raise DoubtError(
                    self.say("which_period", what=self.say.series(series, ()), has=has)
                )
            if len(moments) < 2 or len(named) > 2 or (span.count and node.operation != "cagr"):
                raise UnfitError
            if span.count and span.count != (moments[-1].year or 0) - (moments[0].year or 0):
                raise UnfitError
            return [moments[0], moments[-1]]
        if len(named) == 1:
            moments = _parts_of(named[0], span, printed) or _opening_and_closing(node, series)
        elif span.ranged:
            moments = _between(named[0], named[1], printed)
        elif named:
            moments = named
        else:
            whole = node.operation == "average" or span.count or series.is_a_list
            moments = printed if whole and len({each.months for each in printed}) == 1 else []
        if len(moments) < 2 or span.count not in (None, len(moments)):
            raise UnfitError
        if span.months != 12 and any(each.months != span.months for each in moments):
            raise UnfitError
        return moments

    def _joined(self, node: Joined, when: Moment | None) -> Worked:
        places = {(self.bound[p], p.when) if isinstance(p, Pick) else p for p in node.parts}
        if len(places) < len(node.parts):
            raise UnfitError
        parts = self._all([(part, when) for part in node.parts])
        periods = {part.period for part in parts}
        period = periods.pop() if len(periods) == 1 else ""
        subjects = [
            part.subject if period else self.say.dated(part.subject, part.period) for part in parts
        ]
        if node.operation in ("sum", "average"):
            self._check_alike(parts)
            self._check_signs(parts)
            subject = self.say(node.operation, a=self.say.listed(subjects))
            return replace(_added(parts, node.operation), subject=subject, period=period)
        of_cells = period == parts[0].period and all(isinstance(p, Pick) for p in node.parts)
        is_reversed = node.operation == "gap" and of_cells and parts[0].value < parts[1].value
        if node.operation == "step" or is_reversed:
            parts, subjects = parts[::-1], subjects[::-1]
        worked, key = self._pair(node.operation, *parts)
        return replace(worked, subject=self.say(key, a=subjects[0], b=subjects[1]), period=period)

    def _pair(self, operation: str, one: Worked, other: Worked) -> tuple[Worked, str]:
        self._check_alike([one, other])
        if operation != "excess":
            for each in (one, other):
                self._check_signs([each])
        if operation == "gap" and one.value < other.value:
            raise DoubtError(self.say("which_way", a=one.subject, b=other.subject))
        if operation not in ("share", "ratio"):
            return _less(one, other), "less"
        if not other.value:
            raise DoubtError(self.say("no_base", what=other.subject, period=other.period))
        formula, cells = f"{one.operand} / {other.operand}", (*one.cells, *other.cells)
        ratio = Worked(formula, cells, one.value / other.value, "ratio", "", "", exact=False)
        if (self.asked.format.unit or operation) in ("ratio", "quotient"):
            return ratio, "ratio"
        share = replace(ratio, formula=f"{formula} * 100", value=100 * ratio.value, unit="percent")
        return share, "share"

    def _check_alike(self, parts: Sequence[Worked]) -> None:
        if len({part.unit for part in parts}) > 1:
            subjects = self.say.listed(list(dict.fromkeys(part.subject for part in parts)))
            raise DoubtError(self.say("unlike", what=subjects))

    def _check_signs(self, parts: Sequence[Worked]) -> None:
        """Brackets may mean "less than nothing" or only "deducted", and the result turns on it."""
        deducted = all(_is_deducted(used.series) for part in parts for used in part.cells)
        if deducted and all(part.value < 0 for part in parts) and not self.asked.as_printed:
            raise DoubtError(self.say("which_sign", what=parts[0].subject))


def _added(parts: Sequence[Worked], operation: str) -> Worked:
    cells = tuple(used for part in parts for used in part.cells)
    formula, total = " + ".join(part.operand for part in parts), sum(part.value for part in parts)
    exact = all(part.exact for part in parts)
    worked = Worked(formula, cells, Decimal(total), parts[0].unit, "", "", exact)
    if operation == "sum":
        return worked
    count = len(parts)
    return replace(
        worked, formula=f"({formula}) / {count}", value=worked.value / count, exact=False
    )


def _less(one: Worked, other: Worked) -> Worked:
    unit: FigureUnit = "points" if one.unit == "percent" else one.unit
    formula, cells = f"{one.operand} - {other.operand}", (*one.cells, *other.cells)
    return Worked(formula, cells, one.value - other.value, unit, "", "", one.exact and other.exact)


def _absolute(worked: Worked) -> Worked:
    if worked.value >= 0:
        return worked
    return replace(worked, formula=f"abs({worked.formula})", value=-worked.value)


def _is_deducted(series: Series) -> bool:
    """Whether it is always printed negative, and its label does not say that it may be either."""
    texts = (series.row_text, series.column_text, *series.section_texts[-1:])
    either = any(WORDING["label.either_sign"].search(text) for text in texts)
    return not either and all(entry.amount <= 0 for entry in series.entries)


def _is_of(entry: Entry, when: Moment, series: Series) -> bool:
    if entry.moment is None:
        return False
    if when.month and not entry.moment.month and when.month not in series.layout.setting.year_ends:
        return False
    return when == entry.moment or when.names(entry.moment)


def _moments(series: Series) -> list[Moment]:
    found = dict.fromkeys(entry.moment for entry in series.entries if entry.moment)
    return sorted(found, key=lambda each: each.order)


def _latest(series: Series) -> Moment | None:
    """A filing is about its last year, so a question that names none means that one."""
    years = [period.year for period in series.layout.setting.calendar.values()]
    last = _moments(series)[-1]
    return Moment(max(years)) if years and Moment(max(years)).names(last) else None


def _between(first: Moment, last: Moment, printed: Sequence[Moment]) -> list[Moment]:
    """Every period of a range, or none if the table leaves one out."""
    if first.is_year and last.is_year and first.year and last.year:
        return [first, *map(Moment, range(first.year + 1, last.year)), last]
    inside = [
        each
        for each in printed
        if each.months == first.months and _dated_like(first, each).order <= each.order
        if each.order <= _dated_like(last, each).order
    ]
    ends = inside and first.names(inside[0]) and last.names(inside[-1])
    return inside if ends and set(_gaps(inside)) == {first.months} else []


def _dated_like(asked: Moment, printed: Moment) -> Moment:
    return replace(asked, year=asked.year or printed.year)


def _gaps(moments: Sequence[Moment]) -> Iterator[int]:
    for (year, month, _), (next_year, next_month, _) in pairwise(each.order for each in moments):
        yield 12 * (next_year - year) + next_month - month


def _parts_of(year: Moment, span: Span, printed: Sequence[Moment]) -> list[Moment]:
    """All the quarters or months of a year, if those are asked for or are all that there is."""
    lengths = {span.months} if span.months != 12 else {each.months for each in printed}
    if year != Moment(year.year) or len(lengths) != 1 or (months := lengths.pop()) not in (1, 3):
        return []
    parts = [e for e in printed if (e.fiscal or e.year) == year.year and e.months == months]
    return parts if len(parts) * months == 12 else []


def _opening_and_closing(node: Trend, series: Series) -> list[Moment]:
    """A balance's "2019 average" is that of the year's two ends. A flow has no such thing."""
    (year,) = node.span.moments
    items = (vocabulary().items.get(each.term or "") for each in (series.row, series.column))
    flows = any(item and "balance" not in item.statements for item in items)
    balances = not flows and all(each.months is None for each in _moments(series))
    wanted = node.operation == "average" and node.leading and balances
    return [year.a_year_before(), year] if wanted else []
