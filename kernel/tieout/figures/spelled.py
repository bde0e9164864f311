"""Numbers written in words, in English and Chinese."""

import re
from decimal import Decimal

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
POWERS = {"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_HAN_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"两": 2}
_HAN_POWERS = {"十": 1, "百": 2, "千": 3, "万": 4, "亿": 8}

_WORD = rf"(?:{'|'.join(_WORDS)})\b"
_POWER = rf"(?:{'|'.join(POWERS)})\b"
_HAN = "".join(_HAN_DIGITS)

SPELLED = (
    rf"(?i:\b(?:half\ a|an?)(?=\ {_POWER})"
    rf"|\b{_WORD}(?:[ -](?:{_POWER}\ (?:and\ )?){{0,2}}{_WORD}){{0,12}}"
    rf"(?:\ point(?:\ {_WORD}){{1,9}}|\ and\ a\ half)?)"
    rf"|[{_HAN}十](?:[{_HAN}十百千万亿]{{0,20}}[{_HAN}十百千])?(?:点[{_HAN}]{{1,9}})?"
)
"""A pattern for a number in words, less its last scale word, which sets its precision."""


def read_spelled(text: str, scale: int) -> Decimal:
    """The value of text that `SPELLED` matches, in units of the `scale` word that follows it."""
    text = text.casefold()
    if text == "half a":
        return Decimal("0.5")
    if text in ("a", "an"):
        return Decimal(1)
    whole, _, fraction = re.sub(
        "点", " point ", text.replace("and a half", "point five")
    ).partition(" point ")
    digits = "".join(str((_WORDS | _HAN_DIGITS)[token]) for token in _tokens(fraction))
    return Decimal(f"{_whole(_tokens(whole), scale)}.{digits}")


def _tokens(text: str) -> list[str]:
    return [token for token in re.findall(r"[a-z]+|[^\sa-z-]", text) if token != "and"]


def _whole(tokens: list[str], scale: int = 0) -> int:
    """The largest scale word multiplies all before it: (two hundred five) thousand (six)."""
    powers = POWERS | _HAN_POWERS
    scaled = [index for index, token in enumerate(tokens) if token in powers]
    if not scaled:
        return sum((_WORDS | _HAN_DIGITS)[token] for token in tokens)
    at = max(scaled, key=lambda index: powers[tokens[index]])
    power = powers[tokens[at]]
    # "One billion two hundred million" is 1,200 of its last word.
    multiplier: int = 10 ** (power - scale if 0 < scale < power else power)
    return (_whole(tokens[:at]) or 1) * multiplier + _whole(tokens[at + 1 :], scale)
