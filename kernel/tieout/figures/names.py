"""Names with digits in them, such as 3M or Windows 11, as a source itself writes them."""

import re
from collections.abc import Iterator

from tieout.figures.numerals import MONTH, find_numerals

_LETTERED = re.compile(r"(?<![\w$€£¥.,])\d[A-Z](?!\w)")
_NUMBERED = re.compile(r"(?<![\w&])([a-z]?[A-Z][A-Za-z&]*)[ -](\d{1,4})(?!\w|[.,]\d| [$(]*\d)")
_LEADS_TO_A_COUNT = re.compile(
    "a|about|additionally|after|all|almost|among|an|and|another|approximately|around|at|by"
    "|currently|for|from|in|its|just|nearly|of|on|only|our|over|roughly|some|the|these|those|to"
    rf"|today|total|under|with|within|{MONTH}",
    re.IGNORECASE,
)


def names_in(source: str) -> Iterator[str]:
    yield from _LETTERED.findall(source)
    # A number that has a scale or a unit in the source is an amount, whatever comes before it.
    bare = {each.end for each in find_numerals(source) if each.text.strip("()").isdecimal()}
    for name in _NUMBERED.finditer(source):
        if name.end() in bare and not _LEADS_TO_A_COUNT.fullmatch(name[1]):
            yield name[0]
