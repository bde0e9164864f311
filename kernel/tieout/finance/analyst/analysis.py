"""The analyst's thinking, as one pure function from a question and filings to figures."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from tieout.figures.request import FigureRequest, SetAsideRequest
from tieout.finance.analyst import calendar
from tieout.finance.analyst.evidence import Cell
from tieout.finance.analyst.lookup import NotPrintedError
from tieout.finance.analyst.phrasing import capitalised, dated, listed, subject
from tieout.finance.analyst.presentation import figure_request
from tieout.finance.analyst.quantity import RATIO, Quantity
from tieout.finance.analyst.working import Scope, Working
from tieout.finance.filing import Filing
from tieout.finance.question import Company, Question, UnansweredError, read_question
from tieout.finance.question.company import same_company
from tieout.finance.question.syntax import (
    Arithmetic,
    At,
    Format,
    Node,
    Over,
    SettledError,
    Share,
    When,
    walk,
)

_STATEMENTS = {
    "income": "the income statement",
    "comprehensive_income": "the statement of comprehensive income",
    "balance": "the balance sheet",
    "cash_flow": "the cash flow statement",
    "restatement": "a restatement",
    "reconciliation": "a reconciliation",
}


@dataclass(frozen=True)
class Measure:
    figure: FigureRequest
    lead: str
    """The subject of the sentence that gives it."""
    cells: Mapping[str, Cell]


@dataclass(frozen=True)
class Analysis:
    measures: tuple[Measure, ...]
    """The one asked for comes first."""
    notes: tuple[str, ...]
    set_aside: tuple[SetAsideRequest, ...]
    question: Question
    """With its ask as it was taken."""
    when: When
    filings: Sequence[Filing]
    """Those of the company asked about."""

    @property
    def figures(self) -> list[FigureRequest]:
        return [measure.figure for measure in self.measures]


@dataclass(frozen=True)
class Unanswered:
    missing: str
    found: tuple[str, ...]
    near: tuple[str, ...] = ()
    question: Question | None = None
    """If its words were understood."""
    settled: bool = False
    """It is a finding about the files, so there is no call to look in their other tables."""


def analyse(text: str, filings: Sequence[Filing]) -> Analysis | Unanswered:
    readable = [f for f in filings if any(statement.periods for statement in f.statements)]
    if not readable:
        names = ", ".join(filing.document for filing in filings) or "the task"
        return Unanswered(f"No financial statements were found in {names}.", ())
    question = None
    try:
        companies = [Company.called(f.entity, f.aliases) for f in readable if f.entity]
        labels = (line.label for f in readable for each in f.statements for line in each.lines)
        question = read_question(text, companies, labels)
        return _in_its_period(question, _of_one_company(question, readable))
    except UnansweredError as refusal:
        found = (*refusal.found, *map(_contents, readable))
        return Unanswered(
            refusal.missing, found, refusal.near, question, isinstance(refusal, SettledError)
        )


def _of_one_company(question: Question, filings: Sequence[Filing]) -> list[Filing]:
    names = sorted(question.companies or {f.entity for f in filings if f.entity})
    if not all(same_company(names[0], name) for name in names):
        raise SettledError(f"The files are about {listed(names)}. Ask about one of them.")
    if not question.companies:
        return list(filings)
    return [f for f in filings if f.entity and same_company(f.entity, names[0])]


def _in_its_period(question: Question, filings: Sequence[Filing]) -> Analysis:
    """Work in the period named, or else in the latest for which the files give the figure."""
    if question.when:
        return worked(question, filings, calendar.fiscal(question.when, filings))
    refusal = UnansweredError("The files have no statement for a period of that length.")
    for when in calendar.latest_periods(filings, question.months):
        try:
            analysis = worked(question, filings, when)
        except NotPrintedError as absent:
            refusal = absent
            continue
        said = f"The question names no period, so the latest is used: {calendar.name(when)}."
        return replace(analysis, notes=(said, *analysis.notes))
    raise refusal


def worked(question: Question, filings: Sequence[Filing], when: When) -> Analysis:
    working, scope = Working(question, filings), Scope(when)
    ask = _as_asked(question, working, scope)
    measures = list(_measures(ask, question.format, working, scope))
    working.check_all_used()
    used = {(cell.document, cell.cell) for each in measures for cell in each.figure.inputs.values()}
    passed_over = {(each.document, each.cell): each for each in working.lookup.set_aside}
    return Analysis(
        measures=tuple(measures),
        notes=tuple(dict.fromkeys(working.lookup.notes)),
        set_aside=tuple(each for place, each in passed_over.items() if place not in used),
        question=replace(question, ask=ask),
        when=when,
        filings=filings,
    )


def _as_asked(question: Question, working: Working, scope: Scope) -> Node:
    """Settle what the words leave open: a change is growth when a percentage is wanted."""
    ask, asked = question.ask, question.format
    if isinstance(ask, Over) and working.is_averaged_already(ask):
        return ask.of
    if isinstance(ask, Over) and ask.trend == "decrease" and asked.unit == "percent":
        return ask if working.build(ask, scope).shown_as else replace(ask, trend="decline")
    if not isinstance(ask, Over) or ask.trend not in ("change", "yearly_change", "growth"):
        return ask
    if asked.scale is not None or asked.currency:
        return replace(ask, trend="change") if asked.unit is None else replace(ask, trend="growth")
    change = working.build(replace(ask, trend="change"), scope)
    if change.shown_as:
        return replace(ask, trend="change") if asked.unit == "points" else ask
    in_percent = asked.unit == "percent" or (asked.unit == "ratio" and change.dimension != RATIO)
    by_default = ask.trend == "yearly_change" and change.dimension.money and not asked.unit
    return replace(ask, trend="growth") if in_percent or by_default else ask


def format_of_parts(ask: Over, asked: Format) -> Format:
    """How to show the measure in each period. A rate of growth says nothing of that."""
    return Format() if ask.trend in ("growth", "decline", "cagr") else asked


def _measures(ask: Node, asked: Format, working: Working, scope: Scope) -> Iterator[Measure]:
    """The figure asked for and, where it spans periods, the measure in each of them."""
    quantity = working.build(ask, scope)
    if not isinstance(ask, Over):
        yield _measure(ask, _period(ask, working, scope), quantity, asked)
        return
    periods = working.periods(ask, scope)
    span = f"{calendar.name(periods[0])} to {calendar.name(periods[-1])}"
    if ask.listed and len(ask.periods) > 1 and ask.trend in ("average", "sum"):
        # Only the last comma of a name may part the measure from its period.
        span = " and ".join(calendar.name(when) for when in periods)
    figure = figure_request(f"{capitalised(subject(ask))}, {span}", quantity, asked)
    lead = f"The {subject(ask)} {'from' if ' to ' in span else 'for'} {span}"
    yield Measure(figure, lead, quantity.inputs)
    for when in periods:
        each = working.build(ask.of, replace(scope, when=when, averaged=ask.trend == "average"))
        yield _measure(ask.of, calendar.name(when), each, format_of_parts(ask, asked))


def _period(ask: Node, working: Working, scope: Scope) -> str:
    return calendar.name(working.fiscal(ask.when) if isinstance(ask, At) else scope.when)


def _measure(node: Node, period: str, quantity: Quantity, asked: Format) -> Measure:
    what = subject(node)
    if isinstance(node, Arithmetic | Share) and any(isinstance(each, At) for each in walk(node)):
        name, lead = capitalised(what), f"The {what}"
    else:
        name, lead = f"{capitalised(what)}, {period}", f"The {dated(what, period)}"
    return Measure(figure_request(name, quantity, asked), lead, quantity.inputs)


def _contents(filing: Filing) -> str:
    kinds = list(dict.fromkeys(_STATEMENTS[statement.kind] for statement in filing.statements))
    return (
        f"{filing.document} has {listed(kinds)} of {filing.entity or 'an unnamed company'}, "
        f"for {listed(calendar.reported([filing]))}."
    )
