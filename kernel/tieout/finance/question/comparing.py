"""One measure asked of several companies or periods, which is read as if it were asked of one."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from tieout.finance.question.syntax import Comparison, Relation, UnansweredError, When
from tieout.finance.question.tokens import CONTENT, Kind, Token, has, not_understood, split
from tieout.finance.vocabulary.language import say

_MOST_YEARS = 10
_MEASURING = (*(set(CONTENT) - {Kind.PERIOD}), Kind.SYMBOL, Kind.OPERATOR, Kind.AGAINST)
_JOINING = (Kind.GLUE, Kind.LINK, Kind.PAUSE, Kind.COMPARE)


def without_comparison(
    tokens: Sequence[Token], *, several: bool
) -> tuple[list[Token], tuple[str, ...], Comparison]:
    """The tokens of the one measure, the companies named, and how the figures are to be set out.

    `several` says that the files are about more than one company.
    """
    names = _companies(tokens)
    tokens = _with_comparing_words(tokens) if several and len(names) != 1 else list(tokens)
    tokens, periods = _without_listed_periods(tokens)
    relation = _ranking(tokens, possible=several and len(names) != 1)
    dates: dict[str, When] = {}
    if len(names) > 1:
        tokens, subtracts = _said_once(tokens, names)
        tokens, dates = _without_own_periods(tokens, names)
        gap = _gap_words(tokens)
        if subtracts or gap:
            if len(names) > 2:
                raise UnansweredError(say("A difference is between two companies. Name them."))
            names = names[::-1] if any(tokens[at].value == "decrease" for at in gap) else names
            tokens, relation = [t for at, t in enumerate(tokens) if at not in gap], "gap"
    elif several and not names and has(tokens, Kind.COMPARE) and _gap_words(tokens):
        raise UnansweredError(say("A difference is between two companies. Name them."))
    kept = [replace(t, kind=Kind.GLUE) if t.kind is Kind.COMPARE else t for t in tokens]
    return kept, names, Comparison(relation, periods, dates)


def _companies(tokens: Sequence[Token]) -> tuple[str, ...]:
    """Those named beside the measure, or else anywhere, in the order named."""
    asking = [t for each in split(tokens, Kind.STOP) if has(each, Kind.TERM) for t in each]
    named = asking if has(asking, Kind.COMPANY) else tokens
    return tuple(dict.fromkeys(token.value for token in named if token.kind is Kind.COMPANY))


def _with_comparing_words(tokens: Sequence[Token]) -> list[Token]:
    """Words that would otherwise be idle, or refused: "which of the two has the higher"."""
    choosing = any(token.among("whose") for token in tokens)
    read = list(tokens)
    for at, token in enumerate(tokens):
        follows = at > 0 and read[at - 1].kind is Kind.COMPARE
        if token.among("compare", "whose") or (token.among("pair") and _counts_firms(tokens, at)):
            read[at] = replace(token, kind=Kind.COMPARE, value="each")
        elif choosing and token.among("highest", "lowest"):
            relation = "highest" if token.among("highest") else "lowest"
            read[at] = replace(token, kind=Kind.COMPARE, value=relation)
        elif choosing and token.text == "or":
            read[at] = replace(token, kind=Kind.LINK, value="and")
        elif choosing and (
            token.means(Kind.GLUE, "auxiliary") or (follows and token.value == "is")
        ):
            read[at] = replace(token, kind=Kind.COMPARE, value="each")
    if any(token.among("compare") for token in tokens):  # "How do they compare?"
        read = [
            replace(t, kind=Kind.GLUE, value="word") if t.among("wondering") else t for t in read
        ]
        read = [replace(t, value="word") if t.means(Kind.GLUE, "auxiliary") else t for t in read]
    return read


def _counts_firms(tokens: Sequence[Token], at: int) -> bool:
    """Whether "two" or "these" stands for the companies, and is not a number in a formula."""
    beside = (*tokens[max(0, at - 1) : at], *tokens[at + 1 : at + 2])
    return not has(beside, Kind.SYMBOL, Kind.OPERATOR)


def _without_listed_periods(tokens: Sequence[Token]) -> tuple[list[Token], tuple[When, ...]]:
    """ "Compare FY2023 and FY2024 revenue" asks for the figure in each, and for no trend."""
    dates = [token for token in tokens if token.kind is Kind.PERIOD]
    each = any(token.kind is Kind.COMPARE or token.among("compare") for token in tokens)
    trending = has(tokens, Kind.TREND, Kind.FUNCTION, Kind.AGAINST, Kind.YEARS)
    if not each or trending or len(dates) != 1 or len(dates[0].periods) < 2:
        return list(tokens), ()
    periods = dates[0].periods
    if dates[0].value == "range":
        first, last = min(periods, key=lambda w: w.order), max(periods, key=lambda w: w.order)
        if first != replace(last, year=first.year) or last.year - first.year > _MOST_YEARS:
            raise not_understood(dates, say(": name each period"))
        periods = tuple(replace(last, year=year) for year in range(first.year, last.year + 1))
    kept = [t for t in tokens if t is not dates[0] and not t.among("compare")]
    return kept, periods


def _ranking(tokens: Sequence[Token], *, possible: bool) -> Relation:
    ranks = [token for token in tokens if token.means(Kind.COMPARE, "highest", "lowest")]
    if ranks and (not possible or len({token.value for token in ranks}) > 1):
        raise not_understood(ranks, say(" here"))
    return "each" if not ranks else "highest" if ranks[0].value == "highest" else "lowest"


def _starts(tokens: Sequence[Token], names: Sequence[str]) -> list[int]:
    """Where each company is first named, from the last sentence that names the first of them."""
    firsts = [at for at, token in enumerate(tokens) if token.means(Kind.COMPANY, names[0])]
    for start in reversed(firsts):
        found = {t.value: at for at, t in reversed(list(enumerate(tokens))) if at >= start}
        if all(name in found for name in names):
            return sorted(found[name] for name in names)
    raise not_understood([token for token in tokens if token.kind is Kind.COMPANY], say(" here"))


def _said_once(tokens: Sequence[Token], names: Sequence[str]) -> tuple[list[Token], bool]:
    """Drop what joins the companies, and any repeat of the measure. Say if they are subtracted."""
    starts = _starts(tokens, names)
    kept, subtracts = list(tokens[: starts[0]]), False
    said: list[tuple[Kind, str]] = []
    for start, stop in pairwise([*starts, len(tokens)]):
        run = list(tokens[start:stop])
        while stop < len(tokens) and (run[-1].kind in _JOINING or run[-1].value == "-"):
            subtracts |= run.pop().value == "-"
        sentence = takewhile(lambda token: token.kind is not Kind.STOP, run)
        measure = [token for token in sentence if token.kind in _MEASURING]
        meant = [(token.kind, token.value) for token in measure]
        if said and has(measure, Kind.TERM):
            if meant[: len(said)] != said or has(measure[len(said) :], Kind.TERM):
                raise UnansweredError(say("Ask for the same figure of each company."))
            repeated = {id(token) for token in measure[: len(said)]}
            run = [token for token in run if id(token) not in repeated]
        elif has(measure, Kind.TERM):
            said = meant
        elif measure and stop < len(tokens):
            raise UnansweredError(say("Ask for the same figure of each company."))
        kept += run
    return kept, subtracts


def _without_own_periods(
    tokens: Sequence[Token], names: Sequence[str]
) -> tuple[list[Token], dict[str, When]]:
    """In "A's FY2019 margin and B's FY2021 margin", each period is its company's."""
    starts = _starts(tokens, names)
    dates = [at for at, token in enumerate(tokens) if token.kind is Kind.PERIOD]
    if len(dates) < 2 or not any(starts[0] < at < starts[-1] for at in dates):
        return list(tokens), {}
    follow = sorted(starts + dates) == [
        at for pair in zip(starts, dates, strict=False) for at in pair
    ]
    if not follow or any(len(tokens[at].periods) > 1 for at in dates):
        raise not_understood(
            [tokens[at] for at in dates], say(": it is not clear which period each item is of")
        )
    own = {tokens[s].value: tokens[d].periods[0] for s, d in zip(starts, dates, strict=True)}
    return [token for token in tokens if token.kind is not Kind.PERIOD], own


def _gap_words(tokens: Sequence[Token]) -> list[int]:
    """Where "difference" or 高多少 is said of the companies, since it is not of two periods."""
    terms = sum(token.kind is Kind.TERM for token in tokens)
    if sum(len(token.periods) for token in tokens) > 1 or has(tokens, Kind.AGAINST):
        return []
    return [
        at
        for at, token in enumerate(tokens)
        if (token.means(Kind.FUNCTION, "-") and terms == 1)
        or (token.kind is Kind.TREND and token.among("comparing"))
    ]
