"""The ways of writing a period, a range of periods and a number of years."""

import re
from collections.abc import Sequence
from datetime import date

from tieout.finance.question.syntax import UnansweredError, When
from tieout.finance.question.tokens import Kind, Token
from tieout.finance.vocabulary.words import HYPHEN

COUNTS = {
    word: count
    for count, word in enumerate(
        ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
    )
} | {"twelve": 12}
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

_COUNT = rf"(?:[0-9]{{1,2}}|{'|'.join(COUNTS)})"
_FISCAL = r"(?:fy|fye|fiscal year|fiscal|financial year|full year|full fiscal year)"
_FULL = r"(?:19|20)[0-9]{2}"
_YEAR = rf"(?:{_FISCAL} (?P<fiscal>{_FULL}|[0-9]{{2}})|(?:year )?(?P<year>{_FULL})(?: {_FISCAL})?)"
_OF = r"(?:, )?(?:(?:of|in|for) )?(?:the )?"
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?: \.)?"
)
_DAY = r"(?P<day>[0-9]{1,2})(?: st| nd| rd| th)?"
_QUARTER = (
    r"(?:q (?P<q>[1-4])|(?P<q_first>[1-4]) (?:q|(?:st|nd|rd|th) (?:fiscal )?quarter)"
    rf"|(?P<ordinal>{'|'.join(_ORDINALS)}) (?:fiscal )?quarter)"
)
_LENGTH = (
    rf"(?:(?:(?P<months>{_COUNT}) month(?: period)?|(?:fiscal )?(?P<span>year|quarter)"
    r"|(?P<weeks>1[2-4]|2[67]|39|40|5[23]) week(?: period)?)"
    r" (?:ended|ending|to) (?:on )?)?"
)
_PERIODS = [
    re.compile(pattern + " ")
    for pattern in (
        rf"{_LENGTH}{_MONTH} {_DAY} (?:, )?(?P<year>{_FULL})",
        rf"{_LENGTH}{_DAY} {_MONTH} (?:, )?(?P<year>{_FULL})",
        rf"{_QUARTER} {_OF}{_YEAR}",
        r"q (?P<q>[1-4]) (?P<year>[0-9]{2})",
        rf"{_YEAR} {_QUARTER}",
        rf"(?P<half>h 1|1 h|first half) {_OF}{_YEAR}",
        rf"(?:first )?(?P<months>three|six|nine|3|6|9) month {_OF}{_YEAR}",
        _YEAR,
    )
]
_YEARS = re.compile(rf"(?:(?:last|past) )?({_COUNT}) (?:fiscal )?(?:year|yr)(?: period)? ")
_LONGEST = 14
_RANGE = frozenset({"to", "through", "-", HYPHEN})
_LIST = frozenset({"and", ","})


def period_at(words: Sequence[str], start: int) -> tuple[int, When] | None:
    """The period written from `start`, and the index after it."""
    for pattern in _PERIODS:
        if found := _match(pattern, words, start):
            return found[0], _when(found[1])
    return None


def years_at(words: Sequence[str], start: int) -> tuple[int, int] | None:
    """The count in "three-year", and the index after it."""
    found = _match(_YEARS, words, start)
    return found and (found[0], _count(found[1][1]))


def join_periods(tokens: Sequence[Token]) -> list[Token]:
    """Make one token of "FY2019 to FY2021" and of "2019, 2020 and 2021"."""
    joined: list[Token] = []
    for token in tokens:
        start = _partner(joined) if token.kind is Kind.PERIOD else None
        if start is None:
            joined.append(token)
            continue
        first, *links = joined[start:]
        between = start > 0 and joined[start - 1].means(Kind.LINK, "between")
        ranged = between or any(link.value in _RANGE for link in links)
        text = " ".join(part.text for part in (first, *links, token))
        periods = first.periods + token.periods
        joined[start:] = [Token(Kind.PERIOD, "range" if ranged else "list", text, periods)]
    return joined


def _partner(before: Sequence[Token]) -> int | None:
    """The index of a period that only linking words part from the end of `before`."""
    linked = False
    for index in reversed(range(len(before))):
        token = before[index]
        if token.kind is Kind.PERIOD:
            return index if linked else None
        if token.value in _RANGE | _LIST or token.means(
            Kind.LINK, "versus", "over", "from", "since"
        ):
            linked = True
        elif token.kind is not Kind.GLUE and not token.means(Kind.TRAIT, "closing"):
            break
    return None


def _match(
    pattern: re.Pattern[str], words: Sequence[str], start: int
) -> tuple[int, re.Match[str]] | None:
    window = range(start, min(start + _LONGEST, len(words)))
    kept = [index for index in window if words[index] != HYPHEN or index == start]
    match = pattern.match("".join(f"{words[index]} " for index in kept))
    return match and (kept[match[0].count(" ") - 1] + 1, match)


def _when(match: re.Match[str]) -> When:
    part = match.groupdict()
    year = int(part.get("fiscal") or part["year"])
    year += 2000 if year < 100 else 0
    months = _count(part["months"]) if part.get("months") else None
    if part.get("day"):
        try:
            end = date(year, _MONTHS.index(part["month"][:3]) + 1, int(part["day"]))
        except ValueError:
            raise UnansweredError(f"“{match[0].strip()}” is not a date.") from None
        months = round(int(part["weeks"]) / 13) * 3 if part["weeks"] else months
        months = months or {"year": 12, "quarter": 3}.get(part["span"], 0)
        return When(year, months=months, end=end)
    if quarter := part.get("q") or part.get("q_first") or _ORDINALS.get(part.get("ordinal", "")):
        return When(year, int(quarter), 3)
    months = 6 if part.get("half") else months or 12
    return When(year, months // 3, months)


def _count(word: str) -> int:
    return COUNTS[word] if word in COUNTS else int(word)
