"""Noticing that a question names a company which the files are not about."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from tieout.finance.question.company import Company
from tieout.finance.question.syntax import SettledError, UnansweredError
from tieout.finance.question.tokens import Kind, Token, has, quoted
from tieout.finance.vocabulary.language import listed, say

# A name may be spelt like a word of the grammar, as "Delta" is.
_TELLING = (Kind.UNKNOWN, Kind.TREND, Kind.FUNCTION, Kind.OPERATOR, Kind.TRAIT, Kind.QUALIFIER)
_IN_NAMES = (*_TELLING, Kind.ASIDE, Kind.INSTRUCTION, Kind.CURRENCY, Kind.SCALE)


def refuse_strangers(tokens: Sequence[Token], companies: Sequence[Company]) -> None:
    for name in _strangers(tokens):
        subjects = listed(list(dict.fromkeys(company.name for company in companies)))
        # "For Greater China" may name a segment, which some other table gives.
        owns = any(one is name[-1] and two.value == "'s" for one, two in pairwise(tokens))
        raise (SettledError if owns and companies else UnansweredError)(
            say("The files are about {}, not {}.", subjects, quoted(name))
            if subjects
            else say("The files do not say that they are about {}.", quoted(name))
        )


def company_names(text: str, tokens: Sequence[Token]) -> list[str]:
    """The names that stand where a company's would, as the text writes them."""
    patterns = (r"\W*".join(re.escape(token.text) for token in name) for name in _strangers(tokens))
    return list(dict.fromkeys(found[0] for each in patterns if (found := re.search(each, text))))


def _strangers(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    named = has(tokens, Kind.COMPANY)
    for capitalised, indexes in groupby(range(len(tokens)), lambda at: _in_name(tokens, at)):
        run = list(indexes)
        name = tokens[run[0] : run[-1] + 1]
        before, after = tokens[: run[0]][-1:], tokens[run[-1] + 1 :][:1]
        owns = any(token.value == "'s" for token in after)
        introduced = any(token.among("introducing") for token in before)
        if not (capitalised and has(name, *_TELLING)) or (named and has(name, Kind.UNKNOWN)):
            continue
        if owns or (introduced and not named and not has(after, Kind.TERM)):
            yield name


def _in_name(tokens: Sequence[Token], index: int) -> bool:
    token = tokens[index]
    if token.text == "&":
        return 0 < index < len(tokens) - 1 and tokens[index - 1].kind is Kind.UNKNOWN
    return token.kind in _IN_NAMES and token.text != token.text.lower()
