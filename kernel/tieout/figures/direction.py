"""What the words around an unsigned number say of its sign: "fell 2.5 points" states -2.5."""

import re
from typing import Literal, NamedTuple

from tieout.figures.numerals import Numeral, fold

Sense = Literal["up", "down", "loss", "outflow"]

_SENSES: dict[Sense, str] = {
    "up": r"\b(?:rose|ris(?:e[sn]?|ing)|gr[eo]w[sn]?|increas\w+|up|higher|gain\w*|widen\w*"
    r"|expan[ds]\w*|climb\w*|jump\w*|improv\w+|positive|inflows?)\b|增长|增加|上升|提高",
    "down": r"\b(?:fell|fall\w*|decreas\w+|declin\w+|drop\w*|down|lower\w*|narrow\w*|reduc\w+"
    r"|contract(?:ed|ion)|shr[aiu]nk\w*|slipp?\w*|negative|minus)\b|下降|减少|降低|下滑|负(?!债)",
    "loss": r"\b(?:loss(?:es)?|lost|deficit|shortfall)\b|亏损",
    "outflow": r"\b(?:outflows?|used|paid|spent)\b|流出|支付",
}
_CUE = re.compile("|".join(f"(?P<{sense}>{words})" for sense, words in _SENSES.items()), re.I)
_ALTERNATIVE = re.compile(r"\([^()\d]*\)|\w+/\w+|\w+ or loss", re.IGNORECASE)
"""The "(loss)" of "income (loss)" tells how to read a sign, and gives none."""

_CLAUSE_END = re.compile(r"[;!?。\n]|[.,] (?!FY|Q\d|\d)|\b(?:but|while|whereas|and)\b(?! FY| \d)")
_HEDGE = r"(?:\s|\b(?:an?|about|roughly|approximately|around|some|nearly|just)\b|[了约])*"
_LEVEL = re.compile(rf"(?:\b(?:from|to|at)|[至到从由]){_HEDGE}$", re.IGNORECASE)
_ATTACHED = re.compile(rf"(?:\s*of)?{_HEDGE}|.*\bby{_HEDGE}", re.IGNORECASE)
_TRAILING = re.compile(
    r" (?:net |operating |cash )?(?:lower|higher|loss|deficit|outflow|inflow|gain|decrease"
    r"|increase|decline|drop|fall|rise|reduction)\b",
    re.IGNORECASE,
)
_REACH = 160


class Direction(NamedTuple):
    sense: Sense
    attached: bool
    """The word plainly governs the number ("fell by 5"), and is not just in its clause."""


def direction(text: str, numeral: Numeral, since: int) -> Direction | None:
    """The nearest telling word in the numeral's clause, looking back no further than `since`."""
    lead = fold(text[max(since, numeral.start - _REACH) : numeral.start])
    clause = _ALTERNATIVE.sub("", _CLAUSE_END.split(lead)[-1])
    level = bool(_LEVEL.search(clause))
    trailing = _TRAILING.match(text, numeral.end)
    if trailing and (after := senses(trailing[0])):
        return Direction(after.pop(), attached=True)
    for cue in reversed(list(_CUE.finditer(clause))):
        sense = _sense(cue)
        if level and sense in ("up", "down") and cue[0].lower() not in ("negative", "minus"):
            continue  # "Fell to 15%" gives the level, whose sign the fall does not tell.
        return Direction(sense, bool(_ATTACHED.fullmatch(clause, cue.end())))
    return None


def senses(label: str) -> set[Sense]:
    """What a label says of its own amount: a positive "Decrease in stock" is a fall."""
    return {_sense(cue) for cue in _CUE.finditer(_ALTERNATIVE.sub("", label))}


def _sense(cue: re.Match[str]) -> Sense:
    return next(sense for sense in _SENSES if cue[sense])
