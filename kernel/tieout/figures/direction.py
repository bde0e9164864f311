"""What the words around an unsigned number say of its sign: "fell 2.5 points" states -2.5."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from tieout.figures.numerals import Numeral, fold

Sense = Literal["up", "down", "negative", "loss", "outflow"]

SENSES: dict[Sense, str] = {
    "negative": r"\b(?:negative|minus)\b(?: (?:\w+ )?growth\b)?|负(?!债)(?:增长)?",
    "up": r"\b(?:rose|ris(?:e[sn]?|ing)|gr[eo]w(?:[sn]|th|ing)?|increas\w+|up(?:tick)?|higher"
    r"|gain\w*|widen\w*|expan[ds]\w*|climb\w*|jump\w*|improv\w+|surg(?:e[sd]?|ing)|soar\w*"
    r"|advanced|rebound\w*|strengthen\w*|lea(?:pt|ped)|rais(?:e[ds]?|ing)|boost\w*|lift\w*"
    r"|balloon\w*|swell\w*|spik\w+|(?:sky)?rocket\w*|recovered|firmed|broaden\w*|escalat\w+|better"
    r"|(?:above|ahead of)(?= the| last| its)"
    r"|positive|inflows?)\b|[▲↑]|增[长加幅]|上[升涨调扬]|提[高升]|[攀回]升|[涨升]幅|扩大|改善|净增"
    r"|[增涨升](?=[至到了为约近超逾\d]|\Z)",
    "down": r"\b(?:fell|fall\w*|decreas\w+|declin\w+|drop\w*|down|lower\w*|narrow\w*|reduc\w+"
    r"|contract(?:ed|ion|ing)|shr[aiu]nk\w*|slipp?\w*|slid\w*|dip(?:s|ped|ping)?|eas(?:ed|ing)"
    r"|plung\w+|plummet\w*|tumbl\w+|slump\w*|s[au]nk|compress\w+|ero(?:ded|sion)|weaken\w*"
    r"|soften\w*|deteriorat\w+|worsen\w*|retreat\w*|cut|trimmed|slash\w*|pared|dwindl\w+"
    r"|collaps\w+|crater\w*|diminish\w*|reced\w+|scaled back|pulled back|sagg\w+|worse"
    r"|(?:below|behind)(?= the| last| its))\b"
    r"|[▼↓]|下[降滑跌调]|减[少幅]|降[低幅]|跌幅|回落|收窄|缩[小减]|萎缩|恶化|净减"
    r"|[降跌减](?=[至到了为约近超逾\d]|\Z)",
    "loss": r"\b(?:loss(?:es)?|lost|deficit|shortfall)\b|亏损",
    "outflow": r"\b(?:outflows?|used|paid|spent)\b|流出|支付",
}
_CUE = re.compile("|".join(f"(?P<{sense}>{words})" for sense, words in SENSES.items()), re.I)
_ALTERNATIVE = re.compile(r"\([^()\d]*\)|\w+/\w+|\w+ or loss|净增加额|支付的", re.IGNORECASE)
"""The "(loss)" of "income (loss)" tells how to read a sign, and gives none. Nor does a name."""

_CLAUSE_END = re.compile(r"[;!?。\n]|[.,] (?!FY|Q\d|\d)|\b(?:but|while|whereas|and)\b(?! FY| \d)")
_HEDGE = r"(?:\s|\b(?:an?|about|roughly|approximately|around|some|nearly|just)\b|[了约])*"
_LEVEL = re.compile(rf"(?:\b(?:from|to|at)|[至到从由]){_HEDGE}$", re.IGNORECASE)
_AMOUNTS_TO = re.compile(
    rf"(?:\b(?:(?:amount\w*|came|comes?|equa\w+|equivalent|close) to|at)|达到){_HEDGE}$", re.I
)
_ATTACHED = re.compile(rf"(?:\s*of)?{_HEDGE}|.*\bby{_HEDGE}", re.IGNORECASE)
_TRAILING = re.compile(
    r" (?:(?:net|operating|cash|annual|year[- ]o(?:n|ver)[- ]year|yoy) )?(?:lower|higher|loss"
    r"|deficit|outflow|inflow|gain|decrease|increase|decline|drop|fall|rise|reduction|dip|jump"
    r"|contraction|expansion|improvement|deterioration|compression|better|worse|growth)\b|的(?:[增降跌涨]幅|增长|下降)",
    re.IGNORECASE,
)
_AGAINST = re.compile(
    r" (?:(?P<up>above|ahead|more|greater)|below|behind|less|short)\b(?! \W*\d\d?\b)"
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
        if level and sense in ("up", "down"):
            continue  # "Fell to 15%" gives the level, whose sign the fall does not tell.
        return Direction(sense, bool(_ATTACHED.fullmatch(clause, cue.end())))
    return None


def movement(sentence: str, numeral: Numeral) -> Sense | None:
    """Which way a sentence says that something went, by the last word for it up to a number."""
    if against := _AGAINST.match(sentence, numeral.end):
        return "up" if against["up"] else "down"
    trailing = _TRAILING.match(sentence, numeral.end)
    lead = fold(sentence[max(0, numeral.start - 2 * _REACH) : numeral.start])
    cues = _CUE.finditer(_ALTERNATIVE.sub("", lead) + (trailing[0] if trailing else ""))
    ways = [sense for sense in map(_sense, cues) if sense in ("up", "down", "negative")]
    return ways[-1] if ways else None


def is_level(text: str, numeral: Numeral) -> bool:
    """Whether something went from or to this number, so that the way it went is not its sign."""
    lead = fold(text[max(0, numeral.start - _REACH) : numeral.start])
    return bool(_LEVEL.search(lead)) and not _AMOUNTS_TO.search(lead)


def cue_at(text: str, start: int) -> tuple[Sense, int] | None:
    """The sense of a telling word that starts here, and where it ends."""
    cue = _CUE.match(text, start)
    return cue and (_sense(cue), cue.end())


def moves(text: str) -> Iterator[tuple[Literal["up", "down"], int, int]]:
    """Each word that says which way something went, with its start and end."""
    for cue in _CUE.finditer(_ALTERNATIVE.sub(lambda name: " " * len(name[0]), text)):
        if cue["up"] or cue["down"] or cue[0].endswith("负增长"):
            yield "up" if cue["up"] else "down", *cue.span()


def senses(label: str) -> set[Sense]:
    """What a label says of its own amount: a positive "Decrease in stock" is a fall."""
    return {_sense(cue) for cue in _CUE.finditer(_ALTERNATIVE.sub("", label))}


def _sense(cue: re.Match[str]) -> Sense:
    return next(sense for sense in SENSES if cue[sense])
