"""Plain words that take a part in the grammar only in certain company."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from tieout.finance.question.tokens import Kind, Token, has

_BREAKS = (Kind.STOP, Kind.PAUSE, Kind.ASK, Kind.USING)


def with_cues(tokens: Sequence[Token]) -> list[Token]:
    return [_cued(token, tokens[:at], tokens[at + 1 :]) for at, token in enumerate(tokens)]


def _cued(token: Token, before: Sequence[Token], after: Sequence[Token]) -> Token:
    if token.text == "with" and any(each.value == "," for each in before[-1:]):
        return replace(token, kind=Kind.USING)  # ", with D&A from the cash flow statement"
    if _is_idle(token, before, after):
        return replace(token, kind=Kind.ASIDE, value="word")
    if token.kind is not Kind.ASIDE:
        return token
    sentence = list(takewhile(lambda each: each.kind is not Kind.STOP, reversed(before)))
    lead = list(takewhile(lambda each: each.kind not in _BREAKS, sentence))
    rest = list(takewhile(lambda each: each.kind not in _BREAKS, after))
    if token.text == "than" and any(each.among("comparing") for each in sentence):
        return replace(token, kind=Kind.OPERATOR, value="-")
    if not has(rest, Kind.TERM) or has(lead, Kind.TERM, Kind.NEGATION):
        return token
    if token.among("wanting"):
        return replace(token, kind=Kind.ASK)
    if token.among("sourcing") and has(rest, Kind.STATEMENT):
        return replace(token, kind=Kind.USING)
    if token.among("supposing") and has(rest, Kind.DEFINED):
        return replace(token, kind=Kind.WHERE)
    return token


def _is_idle(token: Token, before: Sequence[Token], after: Sequence[Token]) -> bool:
    """Whether a word of the grammar is used in its everyday sense: "the place to look"."""
    if token.kind is Kind.PLACES:
        return token.text.lower() == "place"
    if token.kind is not Kind.QUALIFIER:
        return False
    if token.among("excepting"):
        named = [each for each in after if each.kind not in (Kind.GLUE, Kind.LINK)][:1]
        return has(named, Kind.STATEMENT) and has(before[-3:], Kind.NEGATION, Kind.ASIDE)
    sentence = (
        each
        for side in (reversed(before), after)
        for each in takewhile(lambda each: each.kind is not Kind.STOP, side)
    )
    return token.among("future") and not has(sentence, Kind.TERM, Kind.PERIOD)
