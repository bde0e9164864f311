"""Telling harmless talk from words that could change which figure is meant.

No list could hold every segment, product or place, so an unknown word is judged by where it
stands. Background (a role, an apology) may use any word that does not single something out. An
instruction may use everyday words, and unknown verbs and adverbs for consulting a statement, but
no unknown noun.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile, pairwise, takewhile

from tieout.finance.question.syntax import UnansweredError
from tieout.finance.question.tokens import CONTENT, FORMAT, Kind, Token, has, not_understood
from tieout.finance.vocabulary import vocabulary
from tieout.finance.vocabulary.language import say
from tieout.finance.vocabulary.words import stems

_EDGE = Token(Kind.STOP, "", "")
_ANCHORS = (*FORMAT, Kind.STATEMENT, Kind.ASK, Kind.USING, Kind.INSTRUCTION, Kind.PERSONA)
_OPERATORS = (Kind.SYMBOL, Kind.OPERATOR, Kind.FUNCTION)
_PREDICATIVE = ("ed", "able", "ible")
_IN_TITLES = (Kind.UNKNOWN, Kind.ASIDE, Kind.QUALIFIER)
_DESCRIBING = (Kind.TERM, Kind.TREND, Kind.YEARS, Kind.MARGIN, Kind.TRAIT)


def may_matter(tokens: Sequence[Token]) -> UnansweredError:
    return not_understood(tokens, say(", and it may change which figure is meant"))


def is_fallback(sentence: Sequence[Token]) -> bool:
    """Whether it only says what to do if there is no answer, which is then to say so."""
    start = next((at for at, token in enumerate(sentence) if token.among("condition")), None)
    if start is None:
        return False
    condition = list(takewhile(lambda token: token.kind is not Kind.PAUSE, sentence[start:]))
    unfound = has(condition, Kind.NEGATION) and any(t.among("finding") for t in condition)
    return (
        (unfound or any(token.among("absent") for token in condition))
        and not has(sentence[:start], Kind.UNKNOWN, Kind.TERM, Kind.QUALIFIER, Kind.STATEMENT)
        and all(token in condition for token in sentence if token.kind is Kind.TERM)
        and not has(condition, Kind.QUALIFIER)
        and not has(sentence, Kind.PERIOD, Kind.BASIS, *FORMAT)
        and not any(token.among("contrast") or token.value == "scope" for token in sentence)
        and all(token.value == "0" for token in sentence if token.kind is Kind.NUMBER)
    )


def is_background(clause: Sequence[Token], *, in_role: bool) -> bool:
    """Whether a clause is about the people talking, and not about what is wanted."""
    likened = any(
        one.among("likening") and two.among("indefinite") for one, two in pairwise(clause)
    )
    if has(clause, Kind.PERSONA) or (likened and any(t.among("calling") for t in clause)):
        return True
    if has(clause, Kind.ASK) or any(token.among("obligation") for token in clause):
        return False
    narrated = clause[0].among("indefinite") and any(t.among("listener") for t in clause)
    if narrated or any(token.among("personal") for token in clause):
        return True
    scoped = clause[0].among("place") and not _at(clause, 1).among("indefinite")
    return in_role and not scoped and not clause[0].among("turn")


def in_everyday_sense(clause: Sequence[Token], *, background: bool) -> list[Token]:
    """Take "asset management" or "a tough one" as plain words, if the clause measures nothing."""
    plain = [
        replace(token, kind=Kind.ASIDE, value="word")
        if (token.kind is Kind.NUMBER and token.text.isalpha() and not has(clause, *_OPERATORS))
        or (background and _describes_someone(clause, index))
        else token
        for index, token in enumerate(clause)
    ]
    talks = has(clause, Kind.ASIDE, Kind.UNKNOWN, Kind.PERSONA, Kind.STATEMENT, Kind.GLUE)
    return plain if talks and not has(plain, *CONTENT) else list(clause)


def check_background(clause: Sequence[Token], *, company_named: bool) -> None:
    if _lacks(clause):
        return
    employer = False
    for index, token in enumerate(clause):
        before, rest = _at(clause, index - 1), clause[index + 1 :]
        proper = index > 0 and token.kind is Kind.UNKNOWN and token.text[0].isupper()
        employer = proper and (employer or before.among("employing") or before.kind is Kind.PERSONA)
        if proper and not (employer and company_named) and not before.among("owning"):
            raise may_matter([token])
        heads = not (_at(rest, 1).kind is Kind.UNKNOWN or _at(rest, 1).among("calling"))
        if _is_strange(token) and _at(rest, 0).among("figure", "exclusive") and heads:
            raise may_matter([token, rest[0]])
        if token.means(Kind.ASIDE, "narrowing") or token.among("asking"):
            check_instruction(clause[index:])
        if token.kind is Kind.UNKNOWN and not _is_everyday(token) and _is_said_of_it(clause, index):
            raise may_matter([token])
        owned = token.value == "'s" and before.kind is Kind.COMPANY
        if owned or token.kind is Kind.USING or token.among("pointing"):
            governed = list(dropwhile(lambda each: each.among("article", "place"), rest))
            if strange := _first_strange(governed):
                raise may_matter([strange])


def check_afterthought(clause: Sequence[Token]) -> None:
    """Straight after a measure, any word may narrow it, as in "capex (planned)"."""
    words = [t for t in clause if t.kind in (Kind.ASIDE, Kind.UNKNOWN, Kind.USING)]
    if words and not has(clause, *FORMAT, Kind.STATEMENT, Kind.INSTRUCTION):
        raise may_matter(words)


def check_instruction(clause: Sequence[Token]) -> None:
    if _lacks(clause):
        return
    anchored = has(clause, *_ANCHORS)
    if has(clause, Kind.NEGATION) and has(clause, *FORMAT):
        raise not_understood(clause)
    alters = has(clause, Kind.OPERATOR) or (
        not anchored and _at(clause, 0).among("altering") and not _only_denies(clause)
    )
    if alters and has(clause, Kind.ASIDE, Kind.UNKNOWN, Kind.INSTRUCTION):
        raise may_matter(clause)
    for index, token in enumerate(clause):
        if token.kind is Kind.UNKNOWN:
            harmless = _names_nothing(clause, index)
        else:
            counted = _at(clause, index + 1).among("figure")
            harmless = not _is_strange(token) or (anchored and not counted)
        if not harmless:
            raise may_matter([token])


def _names_nothing(clause: Sequence[Token], index: int) -> bool:
    """Whether an unknown word stands where no part of a business could."""
    token, after = clause[index], _at(clause, index + 1)
    before = _word_before(clause, index)
    if before.among("owning") and token.text.isupper() and not after.among("figure"):
        return after.kind not in (Kind.STATEMENT, Kind.STOP, Kind.PAUSE)
    if (index and token.text[0].isupper()) or after.among("figure", "exclusive"):
        return False
    if _sets_a_scene(clause, index):
        return True
    if _is_everyday(token) and after.kind is not Kind.STATEMENT:
        return not _is_singled_out(clause, index)
    someone = token.among("calling") or after.among("calling")
    if someone and any(each.among("indefinite") for each in clause[:index][-2:]):
        return True
    if after.among("asking") or before.among("manner"):
        return after.kind is not Kind.STATEMENT
    if not has(clause, Kind.STATEMENT):
        return False
    return not _could_name_a_row(clause, index)


def _could_name_a_row(clause: Sequence[Token], index: int) -> bool:
    """Beside a statement, whether a word is what is looked for, or whose statement it is."""
    token, after = clause[index], _at(clause, index + 1)
    if token.value.endswith("ly"):
        return _at(clause, index - 1).among("article") and not after.text.endswith(("ed", "ing"))
    rest = list(dropwhile(lambda each: each.means(Kind.ASIDE, "word"), clause[index + 1 :]))
    named = _at([each for each in rest[1:] if each.kind is not Kind.GLUE], 0)
    if _at(rest, 0).among("relating") and named.kind is Kind.STATEMENT:
        # "Stay within the bounds of the balance sheet".
        return any(each.among("figure") for each in clause[index:][:3])
    before = _word_before(clause, index)
    if token.value.endswith(_PREDICATIVE) and (
        after is _EDGE or after.among("place", "after_verb")
    ):
        return before.among("article", "place")
    acts = before is _EDGE or before.among("before_verb")
    return not (acts and after.among("after_verb"))


def _only_denies(clause: Sequence[Token]) -> bool:
    """Whether it rules out just a way of answering: "without speculating", "not estimates"."""
    return clause[0].among("denying") and _at(clause, 1).among("guesswork")


def _is_everyday(token: Token) -> bool:
    return not vocabulary().everyday.isdisjoint(stems(token.value))


def _is_singled_out(clause: Sequence[Token], index: int) -> bool:
    """Whether a clause comes to its point at this word, as "answer for the client" does."""
    lead = _at([each for each in clause[:index] if not each.among("definite")][-1:], 0)
    ends = _at(clause, index + 1).kind in (Kind.STOP, Kind.PAUSE, Kind.CLOSE)
    singled = ends and (lead.among("singling") or lead.means(Kind.ASIDE, "narrowing"))
    return singled or _is_said_of_it(clause, index)


def _is_said_of_it(clause: Sequence[Token], index: int) -> bool:
    """Whether a word stands as "cloud" does in "I want it for the cloud"."""
    lead = [each for each in clause[:index] if not each.among("definite", "each")][-2:]
    return _at(lead, 0).among("referring") and _at(lead, 1).among("scoping")


def _first_strange(tokens: Sequence[Token]) -> Token | None:
    """Of the unknown words that these begin with, the first that could name something."""
    unknown = list(takewhile(lambda token: token.kind is Kind.UNKNOWN, tokens))
    ends = _at(tokens, len(unknown)).kind in (Kind.STOP, Kind.PAUSE)
    strange = [token for token in unknown if not _is_everyday(token)] or unknown[-1:] * ends
    return next(iter(strange), None)


def _sets_a_scene(clause: Sequence[Token], index: int) -> bool:
    """Whether a word only describes some occasion or person: "for a banking interview"."""
    before = list(dropwhile(lambda each: not each.among("article"), reversed(clause[:index])))
    ends = (Kind.GLUE, Kind.LINK, Kind.PAUSE, Kind.STOP)
    words = list(takewhile(lambda each: each.kind not in ends, clause[len(before) :]))
    if clause[index] not in words[:-1] or not _at(before, 0).among("indefinite"):
        return False
    if _at(before, 1).kind in (Kind.USING, Kind.INSTRUCTION):  # "Use a LIFO approach".
        return False
    head = words[-1]
    return not head.among("figure") and (head.kind is Kind.ASIDE or _is_everyday(head))


def _lacks(clause: Sequence[Token]) -> bool:
    """Whether it only names something that the answerer has no access to."""
    at = next((index for index, token in enumerate(clause) if token.among("having")), 0)
    simple = not any(token.among("turn", "exclusive", "altering") for token in clause[at:])
    return has(clause[:at], Kind.NEGATION) and simple and not has(clause, *FORMAT)


def _describes_someone(clause: Sequence[Token], index: int) -> bool:
    """Whether a word of the grammar only qualifies an everyday noun: "an earnings call"."""
    token = clause[index]
    if token.among("officer"):
        return has(clause, Kind.PERSONA) and not has(clause, Kind.PERIOD, Kind.ASK)
    if token.kind in (Kind.UNKNOWN, Kind.QUALIFIER) and _is_in_a_title(clause, index):
        return True
    indefinite = any(each.among("indefinite") for each in clause[:index][-3:])
    if token.kind not in _DESCRIBING and not (token.value == "scope" and indefinite):
        return False
    rest = clause[index + 1 :]
    if token.kind is Kind.YEARS:
        rest = list(dropwhile(lambda each: each.among("place", "article"), rest))
    noun = _at(list(dropwhile(lambda each: each.kind in _DESCRIBING, rest)), 0)
    return noun.kind is Kind.UNKNOWN or noun.among("calling")


def _is_in_a_title(clause: Sequence[Token], index: int) -> bool:
    """Whether a word stands between "a" and a calling: "a REIT industry analyst"."""
    before, after = (
        list(takewhile(lambda each: each.kind in _IN_TITLES, side))
        for side in (reversed(clause[:index]), clause[index + 1 :])
    )
    opened = _at(clause, index - len(before) - 1).text.split()[-1:]
    return opened in (["a"], ["an"]) and any(token.among("calling") for token in after)


def _is_strange(token: Token) -> bool:
    return token.kind is Kind.UNKNOWN or token.means(Kind.ASIDE, "topic")


def _word_before(clause: Sequence[Token], index: int) -> Token:
    """Passing over adverbs."""
    before = _at([each for each in clause[:index] if not each.text.endswith("ly")][-1:], 0)
    return before if before is _EDGE else replace(before, text=before.text.split()[-1])


def _at(tokens: Sequence[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else _EDGE
