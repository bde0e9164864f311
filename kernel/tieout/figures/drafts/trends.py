"""What a sentence says of how a number moved: "rose to 5", "5, a decline", "flat at 5"."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Literal, NamedTuple, get_args

from tieout.figures.direction import moves
from tieout.figures.drafts.wording import WORDING
from tieout.figures.numerals import Numeral, fold

Way = Literal["up", "down", "flat", "doubled", "tripled", "halved"]

_MULTIPLES: dict[Way, tuple[str, str]] = {
    "flat": ("0.98", "1.02"),
    "doubled": ("1.8", "3"),
    "tripled": ("2.7", "4"),
    "halved": ("0.33", "0.56"),
}
"""The later level over the earlier. They leave room for "nearly" and "more than"."""
_UNBRACKETED = str.maketrans("()", ",,")


class Trend(NamedTuple):
    way: Way
    word: str
    trails: bool
    """It comes after its number, or in a table is in its cell."""

    def holds(self, change: Decimal, earlier: Decimal) -> bool:
        if self.way not in _MULTIPLES:
            return change > 0 if self.way == "up" else change < 0
        least, most = map(Decimal, _MULTIPLES[self.way])
        return least * earlier <= earlier + change <= most * earlier


def trends(sentence: str, numerals: Sequence[Numeral]) -> list[tuple[Trend, ...]]:
    """Those of each number. A word goes to the number in its clause, or else to the one before."""
    text, found = fold(sentence), list[tuple[Trend, ...]]()
    before, first = list[Trend](), 0
    for at, numeral in enumerate(numerals):
        lead = text[numerals[at - 1].end if at else 0 : numeral.start]
        if not (at and WORDING["head.listing"].fullmatch(lead)):
            before, first = _leading(lead), at
        tail = text[numeral.end :]
        if at + 1 < len(numerals):
            tail = tail[: _own_clause(text[numeral.end : numerals[at + 1].start])]
        after = _trailing(tail.translate(_UNBRACKETED))
        if WORDING["tail.shared"].search(tail):
            found[first:] = [(*each, *after) for each in found[first:]]
        found.append((*before, *after))
    return found


def _own_clause(lead: str) -> int:
    """Where the words begin that lead to a number."""
    starts = [0, *(each.end() for each in WORDING["head.clause_end"].finditer(lead))]
    while len(starts) > 1 and WORDING["head.leaning"].match(lead, starts[-1]):
        starts.pop()
    return starts[-1]


def _leading(lead: str) -> list[Trend]:
    start = _own_clause(lead)
    said = [Trend(way, lead[at:end], trails=False) for way, at, end in _words(lead) if at >= start]
    return [each for each in said if not WORDING["head.still"].fullmatch(each.word)][-1:]


def _trailing(tail: str) -> list[Trend]:
    elsewhere = WORDING["tail.elsewhere"].search(tail)
    return [
        Trend(way, tail[at:end], trails=True)
        for way, at, end in _words(tail)
        if (not elsewhere or at < elsewhere.start())
        and (WORDING["tail.closing"].match(tail, end) or not tail[at].isalpha())
        and not WORDING["trends.sign"].fullmatch(tail, at, end)
    ][:1]


def _words(text: str) -> list[tuple[Way, int, int]]:
    found: list[tuple[Way, int, int]] = list(moves(text))
    for way in get_args(Way):
        found += [(way, *each.span()) for each in WORDING[f"trends.{way}"].finditer(text)]
    return sorted(found, key=lambda each: each[1])
