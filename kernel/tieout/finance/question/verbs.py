"""Definitions given as things to do: "subtract capex from operating cash flow"."""

from collections.abc import Sequence
from dataclasses import replace

from tieout.finance.question.tokens import CLOSE, OPEN, Kind, Token, has

_JOINS = {"+": ("to", "and"), "-": ("from",), "*": ("by",), "/": ("by",)}
_ENDS = (Kind.STOP, Kind.PAUSE, Kind.VERB, Kind.USING, Kind.WHERE)


def with_verbs_as_formulas(tokens: Sequence[Token]) -> list[Token]:
    """Rewrite each verb and its two operands. A verb that lacks one becomes a qualifier."""
    rewritten = list(tokens)
    for index in reversed(range(len(tokens))):
        if (verb := tokens[index]).kind is Kind.VERB:
            ends = (at for at in range(index + 1, len(tokens)) if tokens[at].kind in _ENDS)
            stop = next(ends, len(tokens))
            if formula := _formula(verb, tokens[index + 1 : stop]):
                rewritten[index:stop] = formula
            else:
                rewritten[index] = replace(verb, kind=Kind.QUALIFIER, value="alteration")
    return rewritten


def _formula(verb: Token, operands: Sequence[Token]) -> list[Token]:
    joins = [at for at, token in enumerate(operands) if token.text.lower() in _JOINS[verb.value]]
    if len(joins) != 1:
        return []
    left, right = operands[: joins[0]], operands[joins[0] + 1 :]
    if not (has(left, Kind.TERM) and has(right, Kind.TERM, Kind.NUMBER)):
        return []
    if verb.value == "-":
        left, right = right, left
    operator = Token(Kind.SYMBOL, verb.value, verb.value)
    return [replace(verb, kind=Kind.DEFINED), OPEN, *left, CLOSE, operator, OPEN, *right, CLOSE]
