"""A sentence cut at its numbers: the clauses that lead up to each, and the words that follow it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from tieout.figures.drafts.claims import Stated
from tieout.finance.drafts.places import in_their_places
from tieout.finance.drafts.times import Time
from tieout.finance.drafts.tokens import Kind, Token, has, only

OPENERS = (
    *(Kind.COMMA, Kind.COLON, Kind.OPEN, Kind.CLOSE, Kind.DASH, Kind.AND, Kind.OR, Kind.BREAK),
    *(Kind.WITH, Kind.RELATIVE, Kind.CAUSE, Kind.INCLUDING, Kind.AGAINST),
)
"""Each begins a clause."""
_LINKS = (Kind.FROM, Kind.TO, Kind.BY)
_OF_TIME = (Kind.TIME, Kind.BASELINE, Kind.IN, Kind.OF, Kind.RESPECTIVELY, Kind.YEARLY)
_BEFORE_A_NUMBER = (Kind.OF, Kind.IN, Kind.TERM, Kind.VERB, Kind.TIME, Kind.COMPANY)

Clause = Sequence[Token]


@dataclass(frozen=True)
class Mention:
    claim: Stated
    lead: Sequence[Clause]
    """The clauses since the last number's tail. The last is the number's own."""
    tail: Clause
    after: Clause
    """The clause that follows the tail, if it has no number."""
    sequel: Clause
    """What follows the tail, to the end of the first clause that has a direction."""


def mentions(tokens: Sequence[Token]) -> Iterator[Mention]:
    tokens, since = with_times(in_their_places(tokens)), 0
    for at, token in enumerate(tokens):
        if token.claim:
            end = _tail_end(tokens, at + 1)
            end, asides = _asides_of_time(tokens, end)
            tail = [*tokens[at + 1 : end - len(asides)], *only(asides, *_OF_TIME)]
            after = [] if _number_ahead(tokens, end + 1) else _next_clause(tokens, end)
            sequel = [] if has(tail, Kind.MOVE) else _sequel(tokens, end)
            yield Mention(token.claim, clauses(tokens[since:at]), tail, after, sequel)
            since = end


def clauses(tokens: Sequence[Token]) -> list[Clause]:
    """Each starts with the word or mark that opens it. There is always one."""
    found: list[list[Token]] = [[]]
    for token in tokens:
        if token.kind in OPENERS and not all(each.kind in OPENERS for each in found[-1]):
            found.append([])
        found[-1].append(token)
    return list(found)


def with_times(tokens: Sequence[Token]) -> list[Token]:
    """Join the parts of a period, and periods in a list, and mark those that are baselines."""
    joined = _lists(_wholes(tokens))
    marked: list[Token] = []
    for at, token in enumerate(joined):
        link = _link_before(marked)
        dates = has(marked[-1:], Kind.TIME) and has(joined[at + 1 : at + 2], Kind.NUMBER)
        if token.kind is Kind.COLON and dates:
            continue  # "2021: 5" is one clause.
        if token.kind is not Kind.TIME:
            marked.append(token)
        elif link and link.kind is Kind.BETWEEN and len(token.times) == 2:
            marked[marked.index(link) :] = _span(token, *token.times)
        elif link and link.kind in (Kind.TO, Kind.DASH) and _ends_a_range(marked):
            first = marked[-2]
            marked[-2:] = _span(token, first.times[0], token.times[0])
        elif link and link.kind in (Kind.FROM, Kind.AGAINST) and not _has_a_number(joined, at):
            while marked.pop() is not link:
                pass
            marked.append(replace(token, kind=Kind.BASELINE))
        else:
            marked.append(token)
    return marked


def _wholes(tokens: Sequence[Token]) -> list[Token]:
    joined: list[Token] = []
    for token in tokens:
        back = 2 if joined and joined[-1].kind in (Kind.OF, Kind.IN) else 1
        last = joined[-back] if len(joined) >= back else None
        both = token.kind is Kind.TIME and last and last.kind is Kind.TIME
        if last and both and (time := Time.together([*last.times, *token.times])):
            joined[-back:] = [replace(last, times=(time,))]
        else:
            joined.append(token)
    return joined


def _lists(tokens: Sequence[Token]) -> list[Token]:
    joined: list[Token] = []
    for at, token in enumerate(tokens):
        back = 1
        while back < min(3, len(joined)) and joined[-back].kind in (Kind.COMMA, Kind.AND):
            back += 1
        follows = token.kind is Kind.TIME and back > 1 and joined[-back].kind is Kind.TIME
        after_a_number = has(joined[-back - 2 : -back], Kind.NUMBER)
        if follows and not (after_a_number and _has_a_number(tokens, at)):
            joined[-back:] = [replace(token, times=joined[-back].times + token.times)]
        else:
            joined.append(token)
    return joined


def _link_before(tokens: Sequence[Token]) -> Token | None:
    return next((each for each in tokens[:-3:-1] if each.kind not in (Kind.IN, Kind.OF)), None)


def _ends_a_range(tokens: Sequence[Token]) -> bool:
    """In "from 5 in 2020 to 2021's 6" the years are the numbers' own."""
    dated = len(tokens) > 1 and tokens[-2].kind in (Kind.TIME, Kind.BASELINE)
    return dated and tokens[-1].kind in (Kind.TO, Kind.DASH)


def _span(token: Token, one: Time, other: Time) -> list[Token]:
    if one.when and other.when and one.when.order > other.when.order:
        one, other = other, one
    return [replace(token, kind=Kind.BASELINE, times=(one,)), replace(token, times=(other,))]


def _has_a_number(tokens: Sequence[Token], at: int) -> bool:
    """Whether a period leads to a number of its own, as in "from 2020's 5"."""
    if [each.kind for each in tokens[at + 1 : at + 3]] == [Kind.COLON, Kind.NUMBER]:
        return True
    for token in tokens[at + 1 : at + 6]:
        if token.kind not in _BEFORE_A_NUMBER:
            return token.kind is Kind.NUMBER
    return False


def _number_ahead(tokens: Sequence[Token], start: int) -> bool:
    """Whether a number comes before the clause ends."""
    for at in range(start, len(tokens)):
        if tokens[at].kind is Kind.NUMBER:
            return True
        if tokens[at].kind in OPENERS and tokens[at].kind not in (Kind.AGAINST, Kind.COLON):
            return False
    return False


def _tail_end(tokens: Sequence[Token], start: int) -> int:
    for at in range(start, len(tokens)):
        token = tokens[at]
        if token.kind in (*OPENERS, Kind.NUMBER):
            links = token.kind is Kind.NUMBER and at > start and tokens[at - 1].kind is Kind.IN
            return at - links
        following = tokens[at + 1 : at + 2]
        trails = token.among("trailing") and not has(tokens[start:at], Kind.TERM, Kind.TIME)
        leads_on = token.kind in (*_LINKS, Kind.VERB, Kind.SHARE) or (
            not trails
            if token.kind is Kind.MOVE
            else token.kind in (Kind.YEARLY, Kind.BASELINE)
            and has(following, Kind.MOVE, Kind.NUMBER)
        )
        if leads_on and _number_ahead(tokens, at + 1):
            return at
    return len(tokens)


def _asides_of_time(tokens: Sequence[Token], start: int) -> tuple[int, Clause]:
    """Clauses after a number that only date it, as in "5 and 6, respectively, in 2021"."""
    end = at = start
    while at < len(tokens) and tokens[at].kind in (Kind.COMMA, Kind.OPEN, Kind.CLOSE):
        at += 1
        while at < len(tokens) and tokens[at].kind in _OF_TIME:
            at += 1
        closed = at == len(tokens) or tokens[at].kind in (Kind.COMMA, Kind.CLOSE, Kind.BREAK)
        if not closed:
            break
        end = at if has(tokens[end:at], *_OF_TIME) else end
    return end, tokens[start:end]


def _sequel(tokens: Sequence[Token], start: int) -> Clause:
    words: list[Token] = []
    for clause in clauses(list(takewhile(lambda each: not each.claim, tokens[start:]))):
        words += clause
        if has(clause, Kind.MOVE):
            break
    return words


def _next_clause(tokens: Sequence[Token], start: int) -> Clause:
    return clauses(tokens[start : start + 12])[0]
