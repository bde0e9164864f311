"""Setting aside the talk around a question: role-play, courtesy, and how to give the answer.

A clause that measures something may hold only words of the grammar. Any other clause is dropped,
but only if nothing in it could narrow what is asked.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from tieout.finance.question.syntax import Format, UnansweredError
from tieout.finance.question.tokens import Kind, Token, has, not_understood, quoted

_FORMAT = (Kind.UNIT, Kind.SCALE, Kind.CURRENCY, Kind.PLACES)
_CONTENT = (
    *(Kind.TERM, Kind.NUMBER, Kind.PERIOD, Kind.YEARS, Kind.TREND),
    *(Kind.MARGIN, Kind.BASIS, Kind.EARLIER, Kind.SHARE, Kind.DEFINED),
)
_LOOSE = (Kind.ASIDE, Kind.NEGATION, Kind.UNKNOWN, Kind.RENAMED, Kind.PERSONA)
_ANCHORS = (*_FORMAT, Kind.STATEMENT, Kind.ASK, Kind.USING, Kind.INSTRUCTION, Kind.PERSONA)
_STARTS = (Kind.ASK, Kind.USING, Kind.PERSONA, Kind.WHERE, Kind.DEFINE)
_ENDS = (Kind.PAUSE, Kind.OPEN, Kind.CLOSE)
_MOST_PLACES = 12


def without_framing(sentence: Sequence[Token], *, company_named: bool) -> list[Token]:
    """The tokens of a sentence that bear on what is measured."""
    if _is_fallback(sentence):
        return []
    kept: list[Token] = []
    in_role = False
    for clause in _clauses(sentence):
        _refuse_qualifiers(clause)
        if _measures(clause):
            _refuse_loose_words(clause)
            kept += _measuring(clause, first=not has(kept, *_CONTENT))
            in_role = False
            continue
        if has(clause, Kind.PERSONA) or has(clause, Kind.ASK, Kind.USING):
            in_role = has(clause, Kind.PERSONA) or (in_role and not has(clause, Kind.USING))
        if in_role:
            _check_role(clause, company_named)
        else:
            _check_instruction(clause)
        kept += _structure(clause)
    return kept if has(kept, *_CONTENT) or any(t.value == "closing" for t in kept) else []


def read_format(tokens: Sequence[Token]) -> Format:
    """How the answer is to be given, wherever the question says so."""
    asked: dict[Kind, Token] = {}
    for token in _directives(tokens):
        if (other := asked.setdefault(token.kind, token)).value != token.value:
            if {other.value, token.value} != {"percent", "points"}:
                raise UnansweredError(
                    f"The question asks for both {quoted([other])} and {quoted([token])}."
                )
            asked[token.kind] = Token(Kind.UNIT, "points", token.text)
    unit, scale, currency, places = (asked[k].value if k in asked else None for k in _FORMAT)
    if places is not None and int(places) > _MOST_PLACES:
        raise UnansweredError(f"A figure can have at most {_MOST_PLACES} decimal places.")
    if unit is None and any(token.means(Kind.FUNCTION, "/") for token in tokens):
        unit = "quotient"
    if scale is None and any(
        before.text.lower() == "in" and token.kind is Kind.CURRENCY
        for before, token in pairwise(tokens)
    ):
        scale = "0"
    return Format(unit, int(scale) if scale else None, currency, int(places) if places else None)


def _directives(tokens: Sequence[Token]) -> Iterator[Token]:
    """Those that say how to answer. "Nearest" sets the places only if nothing else does."""
    told = [token for token in tokens if token.kind in _FORMAT]
    exact = any(token.kind is Kind.PLACES and token.value.isdigit() for token in told)
    for token in told:
        if token.means(Kind.PLACES, "count"):
            yield Token(Kind.UNIT, "ratio", token.text)
        elif token.means(Kind.PLACES, "nearest"):
            yield from () if exact else [Token(Kind.PLACES, "0", token.text)]
        else:
            yield token


def _clauses(sentence: Sequence[Token]) -> list[list[Token]]:
    clauses: list[list[Token]] = [[]]
    for token in sentence:
        if token.kind in _STARTS:
            clauses.append([])
        clauses[-1].append(token)
        if token.kind in _ENDS:
            clauses.append([])
    return [clause for clause in clauses if clause]


def _is_fallback(sentence: Sequence[Token]) -> bool:
    """ "If it is not shown, say 0" changes nothing: a figure needs a source either way."""
    return (
        sentence[0].text.lower() == "if"
        and has(sentence, Kind.NEGATION)
        and not has(sentence, Kind.QUALIFIER, Kind.UNKNOWN, Kind.PERIOD, Kind.USING, *_FORMAT)
        and sum(token.kind is Kind.TERM for token in sentence) <= 1
        and all(token.value == "0" for token in sentence if token.kind is Kind.NUMBER)
    )


def _measures(clause: Sequence[Token]) -> bool:
    return has(clause, *_CONTENT) or any(token.means(Kind.TRAIT, "closing") for token in clause)


def _measuring(clause: Sequence[Token], *, first: bool) -> list[Token]:
    if first and (clause[0].means(Kind.LINK, "is") or clause[0].means(Kind.GLUE, "auxiliary")):
        raise UnansweredError(
            f"{quoted(clause)} asks for a yes or no. The built-in analyst gives only figures."
        )
    names = [index for index, token in enumerate(clause) if token.kind is Kind.COMPANY]
    for one, other in pairwise(names):
        if clause[one + 1].value == "'s" and other == one + 2:
            raise not_understood([clause[other]], ", which may be a part of the company")
    return [
        t for t in clause if t.kind not in (Kind.GLUE, Kind.COMPANY, Kind.INSTRUCTION, *_FORMAT)
    ]


def _structure(clause: Sequence[Token]) -> list[Token]:
    """What a dropped clause leaves: its brackets, and operators or a source if that is all."""
    if has(clause, *_LOOSE, Kind.INSTRUCTION, Kind.ASK, Kind.USING, *_FORMAT):
        return [token for token in clause if token.kind in _ENDS]
    return [token for token in clause if token.kind not in (Kind.GLUE, Kind.COMPANY)]


def _refuse_qualifiers(clause: Sequence[Token]) -> None:
    for token in clause:
        if token.means(Kind.QUALIFIER, "judgement"):
            raise UnansweredError(
                f"{quoted([token])} asks for an explanation or a judgement. "
                "The built-in analyst gives only figures."
            )
        if token.means(Kind.QUALIFIER, "forecast"):
            raise UnansweredError(
                f"{quoted([token])} asks for something that was not reported. "
                "The built-in analyst makes no forecasts."
            )
        if token.kind is Kind.QUALIFIER:
            raise not_understood([token], ", and it may change which figure is meant")


def _refuse_loose_words(clause: Sequence[Token]) -> None:
    runs = [list(run) for loose, run in groupby(clause, lambda t: t.kind in _LOOSE) if loose]
    if runs:
        raise UnansweredError(
            f"The built-in analyst does not understand {' or '.join(map(quoted, runs))}: "
            "it is not a company, row or metric that it finds in these files."
        )


def _check_role(clause: Sequence[Token], company_named: bool) -> None:
    """A role may be described in any words, short of naming or singling out something."""
    employer = False
    for before, token in pairwise([clause[0], *clause]):
        proper = token.kind is Kind.UNKNOWN and token.text[0].isupper()
        employer = proper and (employer or before.text == "at" or before.kind is Kind.PERSONA)
        if proper and not (employer and company_named):
            raise not_understood([token], ": it is not the company in these files")
    for index, token in enumerate(clause):
        if token.value == "narrowing" and has(clause[index:], Kind.UNKNOWN):
            raise not_understood(clause[index:], ", and it may change which figure is meant")


def _check_instruction(clause: Sequence[Token]) -> None:
    if has(clause, Kind.NEGATION) and has(clause, *_FORMAT):
        raise not_understood(clause)
    anchored = has(clause, *_ANCHORS)
    for index, token in enumerate(clause):
        unknown = token.kind is Kind.UNKNOWN and not (anchored and _is_verbal(clause, index))
        if unknown or (token.means(Kind.ASIDE, "topic") and not anchored):
            raise not_understood([token], ", and it may change which figure is meant")


def _is_verbal(clause: Sequence[Token], index: int) -> bool:
    """Whether an unknown word only says how to consult a statement, and so names nothing."""
    word = clause[index].value
    before = clause[index - 1].text.lower() if index else "by"
    after = clause[index + 1].text.lower() if index + 1 < len(clause) else ""
    if not has(clause[index:], Kind.STATEMENT):
        return False
    if word.endswith("ed"):
        return after in ("in", "within", "on", "by")
    if word.endswith("ly"):
        return after.endswith(("ed", "ing", "own"))
    return before in ("by", "please") and after in ("the", "on", "from", "only", "at", "your")
