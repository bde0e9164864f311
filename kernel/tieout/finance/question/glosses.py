"""Brackets after a term, which may rename it, define it, or restate all that came before."""

from collections.abc import Sequence

from tieout.finance.question.tokens import Kind, Token, has, not_understood
from tieout.finance.vocabulary import Metric, vocabulary
from tieout.finance.vocabulary.language import say

_PLAIN = (Kind.TERM, Kind.TRAIT, Kind.OPERATOR, Kind.SYMBOL, Kind.SHARE)


def restates(before: Sequence[Token], subject: Token, formula: Sequence[Token]) -> bool:
    """Whether a formula in brackets explains more than the one term before it."""
    terms = [token.value for token in before if token.kind is Kind.TERM]
    repeats = any(token.value in terms for token in formula)
    if len(terms) == 1:
        return repeats and has(before, Kind.MARGIN, Kind.TREND)
    item = vocabulary().items.get(subject.value)
    return repeats or (item is not None and not (item.is_sum or item.otherwise))


def with_formula(before: Sequence[Token], formula: Sequence[Token]) -> list[Token]:
    """Put a formula in place of the words that it restates: "A to B (A / average B)"."""
    terms = [index for index, token in enumerate(before) if token.kind is Kind.TERM]
    words = before[terms[0] : terms[-1] + 1]
    percentage = has(before, Kind.MARGIN, Kind.SHARE)
    trends = {token.value for token in before if token.kind is Kind.TREND}
    # The formula may already hold the trend, which would then be taken twice.
    if (
        (trends and not (percentage and trends == {"average"}))
        or not all(token.kind in _PLAIN or token.means(Kind.LINK, "to") for token in words)
        or all(token.value != words[-1].value for token in formula)
    ):
        raise not_understood(formula, say(": it is not clear what it defines"))
    return in_place_of_terms(before, formula)


def in_place_of_terms(named: Sequence[Token], formula: Sequence[Token]) -> list[Token]:
    terms = [index for index, token in enumerate(named) if token.kind is Kind.TERM]
    as_percent = [Token(Kind.MARGIN, "", "%")] if has(named, Kind.MARGIN, Kind.SHARE) else []
    dates = [token for token in named[terms[0] : terms[-1]] if token.kind is Kind.PERIOD]
    lead = [token for token in named[: terms[0]] if token.kind is not Kind.SHARE]
    return [*lead, *formula, *as_percent, *dates, *named[terms[-1] + 1 :]]


def is_quotient(tokens: Sequence[Token]) -> bool:
    """Whether the words are just "A to B" or "A as a % of B", of one period."""
    terms = [index for index, token in enumerate(tokens) if token.kind is Kind.TERM]
    dates = {when for token in tokens for when in token.periods}
    if len(terms) != 2 or len(dates) > 1 or has(tokens, Kind.TREND, Kind.BASIS, Kind.EARLIER):
        return False
    if has(tokens[: terms[0]], Kind.SHARE):
        return True
    between = [token for token in tokens[terms[0] + 1 : terms[1]] if token.kind is not Kind.TRAIT]
    return len(between) == 1 and (between[0].kind is Kind.SHARE or between[0].value in ("to", "/"))


def names_a_metric(tokens: Sequence[Token]) -> bool:
    """After a formula, "(EBITDA)" is only its name."""
    return len(tokens) == 1 and tokens[0].value in vocabulary().metrics


def are_synonyms(one: Token, other: Token) -> bool:
    """Whether two terms mean the same, as "EBIT" and "operating income" do."""
    return _meaning(one) == _meaning(other)


def _meaning(term: Token) -> str:
    entry = vocabulary().entry(term.value)
    if isinstance(entry, Metric):
        return entry.formula
    return entry.title if entry else term.value
