"""What can be told from a question's tree by itself."""

from itertools import permutations

from tieout.finance.analyst.phrasing import spelt_out, subject
from tieout.finance.analyst.quantity import Quantity
from tieout.finance.question import UnansweredError, read_formula
from tieout.finance.question.syntax import Arithmetic, At, Node, Over, Term, When, walk
from tieout.finance.vocabulary import Metric, vocabulary
from tieout.finance.vocabulary.language import both, say, told


def refuse_unlike_spans(*sides: tuple[Node, Quantity]) -> None:
    """A flow over several years may not meet one that has only the default year."""
    for (node, quantity), (other, beside) in permutations(sides):
        pooled = isinstance(node, Over) and node.trend in ("average", "sum")
        undated = not any(isinstance(each, At | Over) for each in walk(other))
        if pooled and undated and not quantity.is_balance and not beside.is_balance:
            raise UnansweredError(
                say(
                    "It is not clear which years {} is for. Put the years before the whole "
                    "measure, or give each item its own.",
                    subject(other),
                )
            )


def with_depreciation_whole(node: Arithmetic) -> Node | None:
    """ "... + depreciation + amortization" is one item, which most filers print on one row."""
    whole = Term("da", "depreciation and amortization")
    match node:
        case Arithmetic("+", Term("depreciation"), Term("amortization")):
            return whole
        case Arithmetic("+", Arithmetic("+", rest, Term("depreciation")), Term("amortization")):
            return Arithmetic("+", rest, whole)
    return None


def stands_for(wanted: Term, term: Term) -> bool:
    entry = vocabulary().entry(wanted.key)
    return term.key in (wanted.key, entry and entry.variant_of)


def spelt(formula: str) -> str:
    """One of the vocabulary's formulas: in English as it is written, and in Chinese by its tree."""
    return both(formula, told(spelt_out(read_formula(formula)), "zh-Hans"))


def has_average(metric: Metric) -> bool:
    return any(isinstance(node, Over) for node in walk(read_formula(metric.formula)))


def as_ingredient(node: Node) -> tuple[Term, bool | None]:
    """The term to be used, and whether it is to be averaged, if the question says."""
    if isinstance(node, Term):
        return node, False if "closing" in node.traits else None
    if (
        isinstance(node, Over)
        and isinstance(node.of, Term)
        and node == Over("average", node.of, (), True)
    ):
        return node.of, True
    words = " ".join(each.words for each in walk(node) if isinstance(each, Term))
    raise UnansweredError(say("It is not clear how “{}” is to be used. Give the formula.", words))


def periods_named(node: Node) -> list[When]:
    return [
        when
        for each in walk(node)
        if isinstance(each, At | Over)
        for when in ((each.when,) if isinstance(each, At) else each.periods)
    ]
