"""Hold a cell's scale and unit to the words that state them, in any format."""

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from tieout.errors import CheckError
from tieout.figures.verifier.numbers import CODES
from tieout.figures.verifier.wording import squeeze
from tieout.ledger.figure import TiedCell

_WORDS = {
    "tenthousand": 4, "hundredmillion": 8, "thousand": 3, "million": 6, "billion": 9,
    "trillion": 12, "lakh": 5, "crore": 7,
    "tensofthousand": 4, "hundredsofmillion": 8, "hundredofmillion": 8,
    "百万": 6, "百萬": 6, "千万": 7, "千": 3, "万": 4, "萬": 4, "亿": 8, "億": 8,
}  # fmt: skip
_BESIDE_CURRENCY = {"bln": 9, "bn": 9, "b": 9, "mln": 6, "mio": 6, "mn": 6, "mm": 6, "m": 6, "k": 3}
_POWERS = _WORDS | _BESIDE_CURRENCY | {"000": 3, "t": 3, "10,000": 4, "100million": 8, "mil": 6}
_CODES = CODES.casefold()
_SCALE = re.compile(
    rf"({'|'.join(_WORDS)}|(?<![\d,.])000(?!,?\d)"
    r"|(?<![\d,.])(?:10,000(?![\d,])|100million)|(?<=in)mil(?=l?s?(?![a-z]))"
    rf"|(?:(?<![a-z])|(?<=in))[ktm](?=(?:{_CODES})(?![a-z]))"
    rf"|(?:(?<=[$€£¥₹])|(?<={_CODES}))(?:{'|'.join(_BESIDE_CURRENCY)})(?![a-z])"
    r"|(?:(?<![a-z])|(?<=in))(?:bln|bn|mln|mio|mn))s?(ofshares|股)?"
)
_PER_SHARE = re.compile(r"per-?(?:[a-z]{0,20})(?:share|unit|ads)|eps|每股")
_STATES_SCALE = re.compile(
    r"\bin ?(?:\S+ ){0,2}(?:thousand|[mb]illion)s|\bin (?:thousand|[mb]illion)\b"
    r"|(?:^|\(\W{0,2})(?:thousand|[mb]illion)s"
    r"|(?<![编編][制製])[单單]位 ?:|['‘’]000|[千万亿]元\)"
    rf"|(?:[$€£]|{CODES})[ '’]?(?:thousand|[mb]illion|(?:m|mn|bn|000s?)\b)",
    re.IGNORECASE,
)
_HINTS_AT_SCALE = re.compile(
    rf"(?:[(（]|^(?:in|units?|amounts?|figures|[$€£¥]|{CODES})(?!\w))[^()\d]{{0,30}}(?:10[0,]* ?)?"
    r"(?:(?<![a-z])(?:(?:thousand|lakh|crore|[mb]illion|trillion|milliard|mill?|bil|thou)s?|tsd|mrd|mio)\b"
    r"|[千万萬亿億].?元)[^()\d]{0,30}(?:[)）]|$)",
    re.IGNORECASE,
)
"""A note that has a word of scale and no amount, whether or not it can be understood."""
_EDGAR = re.compile(
    r"^(?:.*-)?[a-z]{3}\(\W{1,3}\)(?=$|\W{0,4}(?:shares)?in[tmbu])|[$€£¥]/sharesinunits,?"
)
"""EDGAR's workbooks name the currency after the title, and then each scale that is not one."""
_AMOUNT = re.compile(r"(?!¥100million)[$€£¥]\d[\d,.]*(?:thousand|[mb]illion)")
_FULL_COUNT = 10**6


class Stated(NamedTuple):
    """What one line says, as in "In millions, except shares, which are in thousands"."""

    general: int | None
    shares: int | None
    excepts_shares: bool


def check_stated(cell: TiedCell, words: str) -> None:
    """`words` are those that the cell's scale is said to rest on."""
    if cell.scale not in _scales(cell, _read(words)):
        said = repr(words[:200]) if words else "no marked words"
        raise CheckError(f"a scale of 10 to the {cell.scale} for {cell.unit} rests on {said}.")


def settles(cell: TiedCell, words: str) -> bool:
    """Whether words nearer than those marked state the cell's scale. They must state no other."""
    if not _STATES_SCALE.search(words.replace("_", " ")):
        is_bare = cell.unit == "money" and not (cell.scale or cell.scale_mark)
        if is_bare and (hint := _HINTS_AT_SCALE.search(words)) and "share" not in hint[0].lower():
            raise CheckError(f"it stands under {words[:200]!r}, a scale that was not understood.")
        return False
    stated = _read(words)
    if stated.general is None and stated.shares is not None and cell.unit == "money":
        return False
    if cell.scale not in _scales(cell, stated):
        raise CheckError(f"it stands under {words[:200]!r}, of another scale.")
    return True


def _read(words: str) -> Stated:
    text, by_edgar = _EDGAR.subn("", squeeze(words.replace("_", " ")).casefold())
    text = _AMOUNT.sub("", _PER_SHARE.sub("", text))
    general = shares = None
    since = 0
    for match in _SCALE.finditer(text):
        subject, power = text[since : match.start()], _POWERS[match[1]]
        since = match.end()
        of_shares = bool(match[2]) or "share" in subject
        if of_shares and shares is None:
            shares = power
        if general is None and (not of_shares or re.search(r"[$€£]|dollar|amounts", subject)):
            general = power
    return Stated(general, shares, bool(by_edgar or re.search("except.*share", text)))


def _scales(cell: TiedCell, stated: Stated) -> set[int]:
    general = stated.general or 0
    if cell.unit == "money":
        return {general}
    if cell.unit == "number":
        return {0, general}
    if cell.unit != "shares":
        return {0}
    if stated.shares is not None:
        return {stated.shares}
    if stated.excepts_shares:
        return {0}
    # Some filings print whole share counts under a heading that forgets to except them.
    return {general, 0} if abs(Fraction(cell.value)) >= _FULL_COUNT else {general}


def check_unit(cell: TiedCell, around: Iterable[str]) -> None:
    """A false unit would be a way round the scale."""
    label = squeeze(cell.row).casefold()
    context = squeeze(" ".join((*cell.section, cell.column, cell.table))).casefold() + label
    if cell.basis == "adjustment" and re.search(r"\.\d\d$|^0$", cell.value):
        # A reconciling item takes its unit from the rows that it stands between.
        context += "".join(squeeze(text).casefold() for text in around)
    of_shares = re.search(
        r"share|stock|unit|basic|dilut|eps|ads|dividend|option|grant|right|award|rsu|warrant|price|股",
        context,
    )
    if cell.unit in ("money_per_share", "shares") and not of_shares:
        raise CheckError(f"nothing in its label or headings makes it {cell.unit}.")
    in_cents = bool(re.search(r"\.\d\d$", cell.value)) and not re.search(r"\d", label)
    if cell.unit == "money" and cell.scale and in_cents and _PER_SHARE.search(label):
        raise CheckError("its label makes it an amount per share, which has no scale.")
