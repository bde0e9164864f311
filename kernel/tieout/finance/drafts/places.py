"""What a word is, where only its place in the sentence can tell."""

from collections.abc import Sequence
from dataclasses import replace

from tieout.finance.drafts.tokens import Kind, Token, has

_DOERS = (Kind.SELF, Kind.COMPANY, Kind.PRONOUN, Kind.RELATIVE)
_ENDS = (Kind.AND, Kind.COMMA, Kind.BREAK)
_REACH = 40


def in_their_places(tokens: Sequence[Token]) -> list[Token]:
    tokens = _subject_first(tokens)
    placed = (
        _placed(tokens[max(0, at - 4) : at], token, tokens[at + 1 : at + 5])
        for at, token in enumerate(tokens)
    )
    return [token for token in placed if token.kind is not Kind.GLUE]


def _subject_first(tokens: Sequence[Token]) -> Sequence[Token]:
    """Read "At 5, sales were up" as "Sales, at 5, were up"."""
    if _kinds(tokens[:3]) != [Kind.IN, Kind.NUMBER, Kind.COMMA]:
        return tokens
    ends = (Kind.VERB, Kind.MOVE, Kind.NUMBER)
    verb = next((at for at in range(3, len(tokens)) if tokens[at].kind in ends), len(tokens))
    return [*tokens[3:verb], *tokens[:3], *tokens[verb:]]


def _placed(before: Sequence[Token], token: Token, after: Sequence[Token]) -> Token:
    follows_a_number = has(before[-1:], Kind.NUMBER)
    if token.kind is Kind.UNKNOWN and token.text.isascii() and token.text.islower():
        return replace(token, kind=_unknown(before, token, after))
    # 与上年相比 puts a word on each side of what is compared with.
    if token.kind is Kind.AND and any(each.text == "相比" for each in after):
        return replace(token, kind=Kind.AGAINST)
    if token.text == "相比" and has(before, Kind.AND) and has(before[-1:], Kind.TIME, Kind.NUMBER):
        return replace(token, kind=Kind.GLUE)
    if token.text == "earned" and has(after[:1], Kind.NUMBER) and not has(after[1:3], Kind.TERM):
        return replace(token, kind=Kind.TERM, value="net_income")
    if token.text == "on" and follows_a_number and has(after[:1], Kind.UNKNOWN, Kind.MOVE):
        # "Rose 5% on new stores" gives a cause, and "on a local basis" does not.
        basis = "basis" in token.source[token.start : token.start + _REACH]
        return replace(token, kind=Kind.CAUSE) if has(before, Kind.MOVE) and not basis else token
    bare_item = has(after[:1], Kind.TERM) and all(each.kind in _ENDS for each in after[1:2])
    if token.text == "as" and follows_a_number and bare_item:
        return replace(token, kind=Kind.IN)  # "Paid 5 as dividends"
    return token


def _unknown(before: Sequence[Token], word: Token, after: Sequence[Token]) -> Kind:
    """A verb or an epithet cannot change which item is meant. Any other unknown word may."""
    past = word.text.endswith("ed")
    if before and before[-1].among("linking") and after and after[0].text == "at" and not past:
        return Kind.GLUE  # "Is negligible at 5"
    owned = "'s" in word.source[max(0, word.start - 4) : word.start].replace("’", "'")
    if past and has(before[-1:], *_DOERS) and has(after[:1], Kind.TERM) and not owned:
        return Kind.VERB  # "Which pulled sales down"
    is_predicate = _kinds(before[-3:]) == [Kind.TERM, Kind.OF, Kind.NUMBER]
    hard_by = word.start < 2 and (word.text.endswith("s") or has(after[:1], Kind.TERM))
    if is_predicate and hard_by and not (past or word.among("narrowing")):
        return Kind.BREAK  # "Cash of 5 covers the debt"
    return Kind.UNKNOWN


def _kinds(tokens: Sequence[Token]) -> list[Kind]:
    return [token.kind for token in tokens]
