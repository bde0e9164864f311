"""Refuse formulas that build a number of the proposer's choosing out of permitted parts."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from decimal import Context, Decimal
from itertools import combinations, groupby

from tieout.errors import CheckError
from tieout.figures.constants import DAYS_IN_YEAR
from tieout.figures.evaluate import evaluate
from tieout.figures.formula import Abs, Name, Node, Number, Product, Root, Sum, names, walk, write
from tieout.ledger.figure import Input

_PROBE = Context(prec=50)


def check_smuggling(
    formula: Node, inputs: Mapping[str, Input], quoted: Collection[Decimal]
) -> None:
    """`quoted` holds the numbers that the question gives."""
    if not names(formula):
        raise CheckError("The formula uses no input. A figure must come from cells of a source.")
    _check_literals(formula, quoted)
    _check_cancelling(formula, inputs)


def _check_literals(formula: Node, quoted: Collection[Decimal]) -> None:
    uses = Counter(_literals(formula))
    if len(DAYS_IN_YEAR & uses.keys()) > 1:
        raise CheckError("The formula gives a year two lengths. Use one of 360, 365 and 366.")
    for value, count in uses.items():
        if count > len(set(names(formula))):
            raise CheckError(f"The formula uses {value:f} more often than it has inputs. Simplify.")
    for node in walk(formula):
        for literals in _constant_arithmetic(node):
            from_question = any(value in quoted for value in literals)
            if len(literals) > 1 and (not from_question or len(set(literals)) < len(literals)):
                raise CheckError(
                    f"{write(node)} does arithmetic on constants alone. Apply each constant to "
                    "an input, as in (a + b) / 2."
                )


def _constant_arithmetic(node: Node) -> Iterator[list[Decimal]]:
    """Groups of literals that meet each other with no input between them."""
    if not names(node):
        yield _literals(node)
    elif isinstance(node, Sum):
        # Each growth rate in an average has its own "- 1", so only neighbours meet.
        for constant, terms in groupby(_terms(node), lambda term: not names(term)):
            if constant:
                yield [value for term in terms for value in _literals(term)]


def _terms(node: Node) -> list[Node]:
    if isinstance(node, Sum):
        return [inner for _, term in node.terms for inner in _terms(term)]
    return [node]


def _literals(node: Node) -> list[Decimal]:
    return [part.value for part in walk(node) if isinstance(part, Number)]


def _check_cancelling(formula: Node, inputs: Mapping[str, Input]) -> None:
    """Try each part on two sets of unrelated values: one that does not move has cancelled.

    The values go by place, so a cell under two names is still one cell, while two cells that
    happen to be equal are not.
    """
    places = {name: (cell.sha256, cell.cell) for name, cell in inputs.items()}
    order = list(places.values())
    trials = [
        {name: _arbitrary(order.index(place), trial) for name, place in places.items()}
        for trial in (0, 1)
    ]
    sizes: dict[Node, tuple[Decimal, ...]] = {}
    for node in walk(formula):
        if not names(node):
            continue
        real = _without_roots(node)
        sizes[node] = tuple(_PROBE.abs(evaluate(real, values)) for values in trials)
        if len(set(sizes[node])) == 1:
            raise CheckError(
                f"{write(node)} is the same whatever its cells hold. Remove what cancels."
            )
        for one, other in _rivals(node):
            if one in sizes and sizes[one] == sizes.get(other):
                raise CheckError(
                    f"In {write(node)}, {write(other)} repeats or cancels {write(one)}. Simplify."
                )


def _arbitrary(index: int, trial: int) -> Decimal:
    """Close enough between trials that a difference keeps its sign, as in abs(x - y) / (x - y)."""
    place = Decimal(index)
    return _PROBE.fma(
        _PROBE.sqrt(place + Decimal("2.71")),
        Decimal(trial).scaleb(-9),
        _PROBE.ln(place + Decimal("3.1415926535")),
    )


def _rivals(node: Node) -> list[tuple[Node, Node]]:
    """Pairs that may not be equal: terms of one sum, or a factor and a divisor of one product."""
    if isinstance(node, Sum):
        return list(combinations((term for _, term in node.terms), 2))
    if isinstance(node, Product):
        return [(a, b) for (p, a), (q, b) in combinations(node.factors, 2) if p != q]
    return []


def _without_roots(node: Node) -> Node:
    """An arbitrary value may have no root, and a root is constant just when its operand is."""
    match node:
        case Name() | Number():
            return node
        case Sum(terms):
            return Sum(tuple((sign, _without_roots(term)) for sign, term in terms))
        case Product(factors):
            return Product(tuple((power, _without_roots(part)) for power, part in factors))
        case Abs(operand) | Root(operand):
            return Abs(_without_roots(operand))
