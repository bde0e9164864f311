"""From a claim's reading to the figure that it is to be held against."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from tieout.errors import CheckError
from tieout.figures.drafts.claims import Stated
from tieout.figures.drafts.ground import Ground
from tieout.figures.drafts.ticks import could_be
from tieout.figures.request import FigureRequest
from tieout.finance.analyst import calendar
from tieout.finance.drafts.figuring import Asked, Figuring, Worked
from tieout.finance.drafts.phrasing import refusal
from tieout.finance.drafts.readings import Outcome, Reading
from tieout.finance.question import UnansweredError
from tieout.finance.question.syntax import Term
from tieout.finance.vocabulary.language import told
from tieout.language import Language
from tieout.ledger.papers import Sort

_MOST_OTHERS = 2
_NEAREST_PERIODS = 6
_LONGEST_REASON = 1000
_TWINS = {"eps_diluted": "eps_basic", "eps_basic": "eps_diluted"}


class Tracer:
    """Makes each figure once, however many claims are of it."""

    def __init__(
        self, figuring: Figuring, compute: Callable[[FigureRequest], object], language: Language
    ) -> None:
        self._figuring = figuring
        self._compute = compute
        self._language = language
        self._worked: dict[Asked, Worked | UnansweredError] = {}
        self._made: dict[str, tuple[FigureRequest, UnansweredError | None]] = {}

    def ground(self, number: int, claim: Stated, outcome: Outcome) -> Ground:
        if claim.doubt:
            return Ground(claim=number)
        if isinstance(outcome, Reading):
            try:
                return self._ground(number, claim, outcome)
            except UnansweredError as fault:
                outcome = fault
        return Ground(claim=number, missing=told(outcome.missing, self._language)[:_LONGEST_REASON])

    def _ground(self, number: int, claim: Stated, reading: Reading) -> Ground:
        moved = reading.moved_to and replace(reading, sort="change", when=reading.moved_to)
        if reading.sort == "level":
            reading = replace(reading, since=None, moved_to=None, judged=False)
        unit = _unit_written(claim, reading)
        worked = self._work(reading, unit)
        if claim.numeral.kind == "percent" and worked.request.unit not in ("percent", "points"):
            raise refusal("no_whole")
        if claim.numeral.kind in ("times", "days") and worked.request.unit not in ("ratio", "days"):
            raise refusal("no_item")
        fits = _fits(claim, worked)
        others = () if fits else islice(self._others(claim, reading, unit), _MOST_OTHERS)
        return Ground(
            claim=number,
            figure=self._make(worked.request),
            sort=_sort(reading, worked),
            trend=self._trend(moved, unit) if moved and fits else None,
            others=tuple(others),
        )

    def _trend(self, moved: Reading, unit: str | None) -> str:
        try:
            return self._make(self._work(replace(moved, moved_to=None), unit).request)
        except UnansweredError as fault:
            raise refusal("trend", fault.missing) from None

    def _others(self, claim: Stated, reading: Reading, unit: str | None) -> Iterator[str]:
        """Figures that have the claim's digits. They only name the slip, and never make a tie."""
        for other in self._neighbours(reading):
            with suppress(UnansweredError):
                if _fits(claim, worked := self._work(other, unit)):
                    yield self._make(worked.request)

    def _neighbours(self, reading: Reading) -> Iterator[Reading]:
        when, since, node = reading.when, reading.since, reading.measure.node
        periods = calendar.periods_in(self._figuring.companies[reading.company])
        periods.sort(key=lambda each: (each.quarter != when.quarter, abs(each.year - when.year)))
        for other in periods[:_NEAREST_PERIODS]:
            if other.quarter == when.quarter or not since:
                back = since and calendar.year_before(since, when.year - other.year)
                yield replace(reading, when=other, since=back)
        if isinstance(node, Term) and node.key in _TWINS:
            twin = replace(reading.measure, node=replace(node, key=_TWINS[node.key]))
            yield replace(reading, measure=twin)

    def _work(self, reading: Reading, unit: str | None) -> Worked:
        asked = Asked(reading, unit, self._language)
        if asked not in self._worked:
            try:
                self._worked[asked] = self._figuring.work(asked)
            except UnansweredError as fault:
                self._worked[asked] = fault
            except CheckError as error:
                self._worked[asked] = refusal("unverified", str(error))
        worked = self._worked[asked]
        if isinstance(worked, UnansweredError):
            raise worked.with_traceback(None)
        return worked

    def _make(self, request: FigureRequest) -> str:
        """Have the host compute a figure, under a name that no other figure has."""
        name = request.name
        while name in self._made and self._made[name][0] != request:
            name += "′"
        if name not in self._made:
            try:
                self._compute(request.model_copy(update={"name": name}))
                self._made[name] = request, None
            except CheckError as error:
                self._made[name] = request, refusal("unverified", str(error))
        if fault := self._made[name][1]:
            raise fault.with_traceback(None)
        return name


def _unit_written(claim: Stated, reading: Reading) -> str | None:
    numeral = claim.numeral
    if numeral.kind in ("percent", "points"):
        return numeral.kind if reading.sort in ("level", "change") else None
    large = numeral.kind == "plain" and (numeral.scale > 0 or numeral.digits >= 1000)
    if numeral.kind == "money" or large:
        return "money"
    return "ratio" if numeral.kind == "times" else None


def _sort(reading: Reading, worked: Worked) -> Sort:
    if reading.sort != "level":
        return "change"
    if reading.measure.opposite or (reading.measure.is_deducted and worked.value < 0):
        return "opposite"
    return "outlay" if reading.measure.is_outlay else "level"


def _fits(claim: Stated, worked: Worked) -> bool:
    return could_be(claim, abs(worked.value), worked.request.unit, worked.scale)
