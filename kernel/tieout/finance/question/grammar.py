"""The grammar of a measure.

    measure  = chain | function chain | "what percent of" operand operand
    chain    = operand (operator operand)*
    operand  = modifier* (term | number | "(" measure ")") modifier*
    modifier = period | years | trend | margin | basis | earlier | trait | statement

Modifiers come in any order. Those at the two ends of a chain written in words apply to all of it,
so "three-year average capex as a % of revenue" averages the percentage.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import cast

from tieout.finance.question.modifiers import MODIFIERS, SCOPED, modified
from tieout.finance.question.syntax import (
    Arithmetic,
    Node,
    Number,
    Operator,
    Share,
    Term,
    UnansweredError,
)
from tieout.finance.question.tokens import Kind, Token, closing, has, not_understood
from tieout.finance.vocabulary.language import say

_ATOMS = (Kind.TERM, Kind.NUMBER, Kind.OPEN)
_CARRIERS = ("cash", "cash flow", "cash flows")


@dataclass
class _Operand:
    before: list[Token]
    atom: Node
    after: list[Token]

    def node(self) -> Node:
        return modified(self.atom, [*self.before, *self.after])


def parse_measure(tokens: Sequence[Token]) -> Node:
    _refuse_open_ranges(tokens)
    # In "EBITDA margin as a % of revenue", the margin is said twice.
    tokens = [
        t
        for at, t in enumerate(tokens)
        if not (t.kind is Kind.MARGIN and has(tokens[at + 1 : at + 2], Kind.SHARE))
    ]
    tokens = _with_plain_operators(_without_carrier(tokens))
    runs: list[list[Token]] = [[]]
    operators: list[Token] = []
    index = 0
    while index < len(tokens):
        token = tokens[index]
        stop = closing(tokens, index) + 1 if token.kind is Kind.OPEN else index + 1
        if token.kind in (Kind.SYMBOL, Kind.OPERATOR, Kind.SHARE):
            operators.append(token)
            runs.append([])
        else:
            runs[-1] += tokens[index:stop]
        index = stop
    if not all(has(run, *_ATOMS) for run in runs):
        raise not_understood(tokens, say(": a line item or metric is missing"))
    operands = [_operand(run) for run in runs]
    if any(_repeats(one, other) for one, other in pairwise(operands)):
        raise not_understood(tokens, say(": it names the same figure twice"))
    outer = _lift_outer_modifiers(operands, operators)
    return modified(_fold([operand.node() for operand in operands], operators), outer)


def _refuse_open_ranges(tokens: Sequence[Token]) -> None:
    """Refuse "since FY2019" and the like, which name one end of a span."""
    if sum(len(token.periods) for token in tokens) != 1:
        return
    spans = (
        "since",
        "through",
        "versus",
        "between",
        *(["from"] if has(tokens, Kind.TREND) else []),
    )
    for link, period in pairwise(tokens):
        counted_back = link.value == "through" and has(tokens, Kind.YEARS)
        if period.periods and link.means(Kind.LINK, *spans) and not counted_back:
            raise not_understood([link, period], say(": name both the first period and the last"))


def _repeats(one: _Operand, other: _Operand) -> bool:
    """Whether a term follows itself, which shows that a remark was taken for an operand."""
    beside = [*one.before, *one.after, *other.before, *other.after]
    if not isinstance(one.atom, Term) or not isinstance(other.atom, Term) or has(beside, *SCOPED):
        return False
    return one.atom.key == other.atom.key


def _without_carrier(tokens: Sequence[Token]) -> list[Token]:
    """In "how much cash went on dividends", cash says only that a payment is meant."""
    terms = [index for index, token in enumerate(tokens) if token.kind is Kind.TERM]
    if len(terms) == 2 and tokens[terms[0]].text.lower() in _CARRIERS:
        between = tokens[terms[0] + 1 : terms[1]]
        if all(
            token.kind in MODIFIERS or token.means(Kind.LINK, "is", "from", "as")
            for token in between
        ):
            paid = Token(Kind.TRAIT, "cash", tokens[terms[0]].text)
            return [*tokens[: terms[0]], paid, *tokens[terms[0] + 1 :]]
    return list(tokens)


def _with_plain_operators(tokens: Sequence[Token]) -> list[Token]:
    """Rewrite "the sum of A and B", "A to B" and the like with an operator between operands."""
    plain: list[Token] = []
    functions = {token.value for token in tokens if token.kind is Kind.FUNCTION}
    atoms = _atoms(tokens)
    inside = {at for start, stop in atoms for at in range(start, stop)}
    if len(atoms) > 1 and any(map(_asks_what_part, tokens[: atoms[0][0]])):
        return _with_plain_operators(_part_first(tokens, atoms))
    joined = False
    for index, token in enumerate(tokens):
        between = bool(atoms) and atoms[0][0] < index < atoms[-1][0]
        # A comma adds only within a list, which an "and" will end.
        in_list = token.value != "," or any(t.means(Kind.LINK, "and") for t in tokens[index:])
        operator = _operator(token, functions) if between and in_list else None
        if index in inside:
            plain.append(token)
            joined = False
        elif operator and not joined and not _dates_something(tokens, index):
            plain.append(Token(Kind.OPERATOR, operator, token.text))
            joined = True
        elif token.kind is Kind.FUNCTION and len(atoms) == 1 and token.value != "/":
            plain.append(Token(Kind.TREND, "sum" if token.value == "+" else "change", token.text))
        elif token.kind not in (Kind.LINK, Kind.PAUSE, Kind.FUNCTION, Kind.ASK, Kind.USING):
            plain.append(token)
            joined |= token.kind in (Kind.SYMBOL, Kind.OPERATOR, Kind.SHARE)
    return plain


def _atoms(tokens: Sequence[Token]) -> list[tuple[int, int]]:
    """Where each operand's term, number or bracket starts and stops."""
    atoms: list[tuple[int, int]] = []
    for index, token in enumerate(tokens):
        if token.kind in _ATOMS and (not atoms or index >= atoms[-1][1]):
            atoms.append(
                (index, (closing(tokens, index) if token.kind is Kind.OPEN else index) + 1)
            )
    return atoms


def _asks_what_part(token: Token) -> bool:
    return token.kind is Kind.SHARE or token.means(Kind.OPERATOR, "multiple")


def _part_first(tokens: Sequence[Token], atoms: Sequence[tuple[int, int]]) -> list[Token]:
    """Turn "what percent of B was A" into "A as a percent of B"."""
    share = next(index for index, token in enumerate(tokens) if _asks_what_part(token))
    stop = atoms[0][1]
    while stop < atoms[1][0] and tokens[stop].kind is Kind.PERIOD:
        stop += 1
    between = tokens[stop : atoms[1][0]]
    if any(token.means(Kind.LINK, "to") for token in between):  # "The share of A to B".
        return [*tokens[:share], *tokens[share + 1 : stop], tokens[share], *tokens[stop + 1 :]]
    if has(between, Kind.SYMBOL, Kind.OPERATOR) or any(t.value == "and" for t in between):
        raise not_understood(tokens, say(": it is not clear which is the part and which the whole"))
    # A period at the end was said of the whole, so it must not stay beside the part.
    end = atoms[-1][1]
    outer = [token for token in tokens[end:] if token.kind in SCOPED]
    part = [
        Token(Kind.OPERATOR, "+", token.text) if token.means(Kind.LINK, "and") else token
        for token in (*tokens[stop:end], *(t for t in tokens[end:] if t.kind not in SCOPED))
    ]
    return [*tokens[:share], *outer, *part, *tokens[share:stop]]


def _operator(token: Token, functions: set[str]) -> str | None:
    if token.means(Kind.LINK, "to"):
        return "to"
    if token.means(Kind.LINK, "over"):
        return "/"
    if token.means(Kind.LINK, "and") or (token.value == "," and "+" in functions):
        chosen = functions - {"/"}
        return chosen.pop() if len(chosen) == 1 else None
    return None


def _dates_something(tokens: Sequence[Token], index: int) -> bool:
    """Whether this is the "over" of "over FY2019 to FY2021", or a comma before an "and"."""
    after = tokens[index + 1]
    return after.kind is Kind.YEARS or len(after.periods) > 1 or after.means(Kind.LINK, "and")


def _operand(run: Sequence[Token]) -> _Operand:
    atoms = _atoms(run)
    start, stop = atoms[0]
    before, after = list(run[:start]), list(run[stop:])
    if len(atoms) > 1 or not all(token.kind in MODIFIERS for token in (*before, *after)):
        raise not_understood(run, say(" as one figure. Ask for one at a time, or give a formula"))
    first = run[start]
    if first.kind is Kind.OPEN:
        return _Operand(before, parse_measure(run[start + 1 : stop - 1]), after)
    if first.kind is Kind.NUMBER:
        return _Operand(before, Number(first.value.rstrip("%"), first.value.endswith("%")), after)
    beside = [*before, *after]
    sources = {t.value for t in beside if t.kind is Kind.STATEMENT and t.value != "any"}
    traits = frozenset(token.value for token in beside if token.kind is Kind.TRAIT)
    source = sources.pop() if len(sources) == 1 else None
    return _Operand(before, Term(first.value, first.text, source, traits), after)


def _lift_outer_modifiers(operands: list[_Operand], operators: Sequence[Token]) -> list[Token]:
    """Take from the end operands the modifiers that belong to the whole chain."""
    if not operators:
        return []
    first, last = operands[0], operands[-1]
    inner = [
        *(token for operand in operands[:-1] for token in operand.after),
        *(token for operand in operands[1:] for token in operand.before),
    ]
    outer = [token for token in (*first.before, *last.after) if token.kind in SCOPED]
    in_words = not any(op.kind is Kind.SYMBOL or op.value in ("*", "/") for op in operators)
    spanned = has(outer, Kind.YEARS) or any(len(token.periods) > 1 for token in outer)
    own = [Kind.BASIS, Kind.EARLIER]
    if not spanned and any(token.means(Kind.TREND, "average") for token in first.before):
        own.append(Kind.TREND)
    if has(inner, *SCOPED) or not (in_words or has(outer, Kind.YEARS)):
        return []
    lifted = [token for token in outer if token.kind not in own]
    first.before = [token for token in first.before if token not in lifted]
    last.after = [token for token in last.after if token not in lifted]
    return lifted


def _fold(nodes: Sequence[Node], operators: Sequence[Token]) -> Node:
    """Split at the operator that binds least, and of those the last."""
    if not operators:
        return nodes[0]
    # "A less B divided by C" divides the difference, but "1 less A divided by B" does not.
    loose = not any(
        operator.value in ("+", "-") and isinstance(node, Number)
        for node, operator in zip(nodes, operators, strict=False)
    )
    at = min(reversed(range(len(operators))), key=lambda i: _binding(operators[i], loose))
    left = _fold(nodes[: at + 1], operators[:at])
    right = _fold(nodes[at + 1 :], operators[at + 1 :])
    if operators[at].value == "to" and Number in (type(left), type(right)):
        raise not_understood([operators[at]], say(" beside a number"))
    if operators[at].value == "/" and right == Number("2") and _divides_by_a_sum(left):
        raise UnansweredError(say("It is not clear what is halved. Put the average in brackets."))
    if operators[at].kind is Kind.SHARE:
        return Share(left, right)
    sign = "/" if operators[at].value in ("to", "multiple") else operators[at].value
    return Arithmetic(cast(Operator, sign), left, right)


def _divides_by_a_sum(node: Node) -> bool:
    match node:
        case Arithmetic("/", _, Arithmetic("+")):
            return True
    return False


def _binding(operator: Token, loose: bool) -> int:
    if operator.kind is Kind.SHARE:
        return 0
    if operator.value in ("+", "-"):
        return 2
    return 1 if loose and operator.kind is Kind.OPERATOR else 3
