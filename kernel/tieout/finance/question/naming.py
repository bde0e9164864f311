"""Names that a question coins for itself, as in "cash cushion is defined as ..."."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile

from tieout.finance.question.tokens import Kind, Token, closing, has, written
from tieout.finance.vocabulary.words import phrase

COINED = "coined:"
"""Begins the key of a term that only the question defines."""

_BOUNDS = (
    *(Kind.STOP, Kind.PAUSE, Kind.OPEN, Kind.CLOSE, Kind.PERIOD, Kind.COMPANY),
    *(Kind.ASK, Kind.WHERE, Kind.DEFINE, Kind.DEFINED, Kind.USING),
)
_SILENT = (Kind.GLUE, Kind.FUNCTION, Kind.TRAIT, Kind.UNIT, Kind.INSTRUCTION)


def with_coined_names(tokens: Sequence[Token]) -> list[Token]:
    """Make one term of each name that the question defines, wherever it is used."""
    named = [
        replace(token, kind=Kind.ASIDE, value="word")
        if token.kind is Kind.DEFINED and not _leads_to_an_operand(tokens[index + 1 :])
        else token
        for index, token in enumerate(tokens)
    ]
    for head in sorted(_heads(named), key=len, reverse=True):
        lone_term = len(head) == 1 and head[0].kind is Kind.TERM
        if head and not lone_term and not has(head, Kind.QUALIFIER):
            key = COINED + " ".join(map(_identity, head))
            named = _renamed(named, head, key)
            named = _renamed(named, _spelt_out(named, key), key)
    return named


def _leads_to_an_operand(tokens: Sequence[Token]) -> bool:
    """Tell "A, that is, B plus C" from "the data that is in the balance sheet"."""
    telling = (Kind.TERM, Kind.NUMBER, Kind.STATEMENT, Kind.ASK, Kind.STOP)
    return has([token for token in tokens if token.kind in telling][:1], Kind.TERM, Kind.NUMBER)


def _identity(token: Token) -> str:
    """The same for two ways of writing one word of a name."""
    if token.kind is Kind.ASIDE:
        return " ".join(phrase(token.text))
    return token.value or token.kind


def _heads(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    for index, token in enumerate(tokens):
        if token.kind is Kind.DEFINED:
            stop = index
            while stop and tokens[stop - 1].kind in (Kind.PAUSE, Kind.OPEN):
                stop -= 1
            start = _run_start(tokens, stop)
            head = _significant(tokens[start:stop])
            own_sentence = start == 0 or tokens[start - 1].kind in (Kind.STOP, Kind.WHERE)
            # Within the ask, words beside a known term may narrow it and not rename it.
            if own_sentence or not has(head, Kind.TERM, Kind.TREND):
                yield head
        elif token.kind is Kind.OPEN and _is_formula(tokens[index : closing(tokens, index)]):
            words = _significant(tokens[_run_start(tokens, index) : index])
            head = list(dropwhile(lambda each: each.kind in (Kind.TREND, Kind.YEARS), words))
            if head and all(each.kind is Kind.UNKNOWN for each in head):
                yield head
        elif token.means(Kind.LINK, "as"):
            start = _run_start(tokens, index)
            defines = start and tokens[start - 1].kind is Kind.DEFINE
            if defines and _leads_to_an_operand(tokens[index + 1 :]):
                yield _significant(tokens[start:index])


def _is_formula(tokens: Sequence[Token]) -> bool:
    return has(tokens, Kind.SYMBOL, Kind.OPERATOR) and sum(t.kind is Kind.TERM for t in tokens) > 1


def _run_start(tokens: Sequence[Token], stop: int) -> int:
    start = stop
    while start and tokens[start - 1].kind not in _BOUNDS:
        if tokens[start - 1].means(Kind.LINK, "is", "and", "as") or _opens_purpose(
            tokens, start - 1
        ):
            break
        start -= 1
    return start


def _opens_purpose(tokens: Sequence[Token], index: int) -> bool:
    """Whether this is the "to" of "To get A, ...", and not that of "debt to equity"."""
    first = index == 0 or tokens[index - 1].kind is Kind.STOP
    return first and tokens[index].means(Kind.LINK, "to")


def _significant(tokens: Sequence[Token]) -> list[Token]:
    return [token for token in tokens if token.kind not in _SILENT]


def _spelt_out(tokens: Sequence[Token], key: str) -> list[Token]:
    """The words before "(ABC)" whose initials it gives, where ABC is the coined name."""
    for index in range(2, len(tokens)):
        if tokens[index].value == key and tokens[index - 1].kind is Kind.OPEN:
            for start in range(_run_start(tokens, index - 1), index - 1):
                words = " ".join(token.text for token in tokens[start : index - 1]).split()
                if "".join(word[0] for word in words).lower() == tokens[index].text.lower():
                    return _significant(tokens[start : index - 1])
    return []


def _renamed(tokens: Sequence[Token], head: Sequence[Token], key: str) -> list[Token]:
    wanted = [_identity(token) for token in head]
    renamed: list[Token] = []
    for token in tokens:
        renamed.append(token)
        places = [at for at, each in enumerate(renamed) if each.kind not in _SILENT]
        places = places[-len(wanted) :]
        if wanted and [_identity(renamed[at]) for at in places] == wanted:
            text = written(renamed[places[0] :])
            renamed[places[0] :] = [Token(Kind.TERM, key, text)]
    return renamed
