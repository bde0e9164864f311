"""Putting figures into words."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any, assert_never

from tieout.finance.analyst import calendar
from tieout.finance.question.syntax import (
    Arithmetic,
    At,
    Earlier,
    Node,
    Number,
    OnBasis,
    Over,
    Share,
    Term,
)
from tieout.finance.vocabulary import Item, vocabulary

Computed = Mapping[str, Any]
"""What the host returns for a figure."""

_OPERATORS = {"+": "plus", "-": "less", "*": "times", "/": "divided by"}
_SCALES = {3: " thousand", 6: " million", 9: " billion", 12: " trillion"}
_UNITS = {
    "percent": "%",
    "points": " percentage points",
    "days": " days",
    "shares": " shares",
    "money_per_share": " per share",
}
_BASES = {"original": "originally reported"}
_AMOUNTS = ("money", "shares", "money_per_share")
_TRENDS = {
    "average": "average {}",
    "sum": "sum of {}",
    "change": "change in {}",
    "yearly_change": "change in {}",
    "decrease": "decrease in {}",
    "decline": "rate of decline in {}",
    "growth": "growth in {}",
    "cagr": "compound annual growth in {}",
}


def subject(node: Node) -> str:
    """What a tree measures, in words."""
    match node:
        case Number():
            return f"{node.text}{'%' * node.percent}"
        case Term():
            entry = vocabulary().entry(node.key)
            entry = vocabulary().meant(entry, node.traits) if isinstance(entry, Item) else entry
            return entry.title if entry else without_amounts(node.words)
        case Arithmetic():
            left, right = (_operand(side) for side in (node.left, node.right))
            # An answer may hold a constant only beside an operator.
            numeric = isinstance(node.left, Number) or isinstance(node.right, Number)
            return f"{left} {node.operator if numeric else _OPERATORS[node.operator]} {right}"
        case Share(part, None):
            return f"{_operand(part)} margin"
        case Share():
            return f"{_operand(node.part)} as a percentage of {_operand(node.whole or node.part)}"
        case At():
            return subject(node.of)
        case Earlier():
            return f"{'opening' if node.opening else 'prior-year'} {subject(node.of)}"
        case OnBasis():
            return f"{_BASES.get(node.basis, node.basis)} {subject(node.of)}"
        case Over():
            return _TRENDS[node.trend].format(subject(node.of))
        case _:
            assert_never(node)


def spelt_out(node: Node) -> str:
    """A definition in symbols, with the periods that it names."""
    match node:
        case Arithmetic():
            left, right = (
                f"({spelt_out(side)})" if isinstance(side, Arithmetic) else spelt_out(side)
                for side in (node.left, node.right)
            )
            return f"{left} {node.operator} {right}"
        case At():
            return dated(spelt_out(node.of), calendar.as_asked(node.when))
        case _:
            return subject(node)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def dated(what: str, period: str) -> str:
    return f"{what} for {period}" if period.startswith("the ") else f"{period} {what}"


def listed(things: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(things[:-1]), *things[-1:]]))


def without_amounts(text: str) -> str:
    """A label fit for an answer, where every amount must be one that was verified."""
    return " ".join(word for word in text.split() if not any(map(str.isdigit, word)))


def answer(figures: Sequence[tuple[str, Computed]], notes: Sequence[str]) -> str:
    """One sentence for each figure that the host computed, and then the conventions followed."""
    told = (
        # "Came to" suits both "revenue" and "total assets".
        f"{lead} {'came to' if result['unit'] in _AMOUNTS else 'was'} {amount(result)}."
        for lead, result in figures
    )
    return " ".join([*told, *notes])


def _operand(node: Node) -> str:
    if isinstance(node, At):
        return dated(_operand(node.of), str(node.when.end or calendar.name(node.when)))
    return f"({subject(node)})" if isinstance(node, Arithmetic) else subject(node)


def amount(result: Computed) -> str:
    money = result["unit"] in ("money", "money_per_share") and result["currency"]
    number = f"{Decimal(result['value']):,f}{_SCALES.get(result['scale'], '')}"
    return f"{result['currency'] + ' ' if money else ''}{number}{_UNITS.get(result['unit'], '')}"
