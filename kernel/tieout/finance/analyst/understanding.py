"""What the analyst makes of a task's words, for a person to check before the run starts."""

from collections.abc import Iterator, Sequence

from tieout.finance.analyst import calendar
from tieout.finance.analyst.focus import FOCUSES
from tieout.finance.analyst.phrasing import capitalised, listed, spelt_out, subject
from tieout.finance.question import Question, UnansweredError, read_question
from tieout.finance.question.sketch import Sketch, sketch
from tieout.finance.question.syntax import (
    At,
    Earlier,
    Format,
    OnBasis,
    Over,
    Share,
    Term,
    UnknownWordsError,
    When,
    walk,
)
from tieout.finance.vocabulary import Metric, vocabulary
from tieout.ledger.terms import Fact
from tieout.modules import Understanding

_SCALES = {3: "thousands", 6: "millions", 9: "billions", 12: "trillions"}
_UNITS = {
    "percent": "a percentage",
    "points": "percentage points",
    "ratio": "a ratio",
    "days": "days",
    "amount": "an amount, in the scale of the statements",
}
_LENGTHS = {None: "period", 3: "quarter", 12: "fiscal year"}


def understand(task: str) -> Understanding:
    said = sketch(task)
    doubt: str | None
    try:
        facts, doubt = dict(_read(read_question(task, said.companies), said)), None
    except UnknownWordsError as unknown:
        facts = dict(_guessed(said))
        doubt = (
            f"The built-in analyst does not understand {unknown.words}. "
            "It can answer only if the files have a row or a company by that name."
        )
    except UnansweredError as refusal:
        facts, doubt = dict(_guessed(said)), refusal.missing
    if said.companies:
        facts = {"Company": listed([company.name for company in said.companies]), **facts}
    told = tuple(Fact(label=label, value=value) for label, value in facts.items())
    return Understanding(told, doubt, FOCUSES)


def _read(question: Question, said: Sketch) -> Iterator[tuple[str, str]]:
    ask = question.ask
    yield "Measure", capitalised(subject(ask))
    if isinstance(ask, Over) and ask.periods:
        yield "Period", _span(ask.periods, each=ask.listed and ask.trend in ("average", "sum"))
    elif question.when:
        yield "Period", _span([question.when] if question.definitions else said.periods)
    else:
        yield "Period", f"The latest {_LENGTHS[question.months]} in the files"
    yield "Shown as", _shown(question.format, _usual(question))
    names = {
        node.key: subject(node)
        for tree in (ask, *question.definitions.values())
        for node in walk(tree)
        if isinstance(node, Term)
    }
    definitions = [
        f"{capitalised(names[key])} = {spelt_out(meaning)}"
        for key, meaning in question.definitions.items()
        if key in names
    ]
    if definitions:
        yield "Definition", "; ".join(definitions)


def _guessed(said: Sketch) -> Iterator[tuple[str, str]]:
    titles = [entry.title for key in said.terms if (entry := vocabulary().entry(key))]
    yield "Measure", f"Not clear; it mentions {listed(titles[:3])}" if titles else "Not clear"
    yield "Period", _span(said.periods) if said.periods else "The latest period in the files"
    yield "Shown as", _shown(said.format)


def _span(periods: Sequence[When], *, each: bool = False) -> str:
    names = [calendar.as_asked(when) for when in periods]
    return capitalised(listed(names) if each else " to ".join(dict.fromkeys([names[0], names[-1]])))


def _usual(question: Question) -> str | None:
    """The unit of the figure where none is asked, if that can be told without the files."""
    node = question.ask
    while isinstance(node, At | Earlier | OnBasis | Over):
        if isinstance(node, Over) and node.trend not in ("average", "sum"):
            return "percent" if node.trend in ("growth", "cagr") else None
        node = node.of
    if not isinstance(node, Term):
        return "percent" if isinstance(node, Share) else None
    entry = vocabulary().entry(node.key)
    if isinstance(entry, Metric):
        return "percent" if entry.percent == "always" else None
    return None if node.key in question.definitions else "amount"


def _shown(asked: Format, usual: str | None = None) -> str:
    amount = " ".join(filter(None, [asked.currency, _SCALES.get(asked.scale or 0)]))
    places = {None: "", 0: "to a whole number", 1: "to 1 decimal place"}.get(
        asked.places, f"to {asked.places} decimal places"
    )
    unit = amount or _UNITS.get(asked.unit or usual or "", "the measure's usual unit")
    return capitalised(", ".join(filter(None, [unit, places, "unsigned" * asked.unsigned])))
