"""The scales and the currency that a note such as "$ in millions, except shares" gives."""

import re
from dataclasses import dataclass

from tieout.evidence.headings import WORDING

_LONGEST_NOTE = 200


@dataclass(frozen=True)
class Scales:
    """Powers of ten, or None where the note is silent. Amounts per share are never scaled."""

    money: int | None
    shares: int | None


def read_scales(note: str) -> Scales | None:
    rendered = WORDING["note.rendered"].search(note[-_LONGEST_NOTE:])
    if rendered and (scales := _rendered(rendered[0])):
        return scales
    if len(note) > _LONGEST_NOTE:
        return None
    # Without "per share", any mention of shares is of a number of them.
    text = WORDING["note.per_share"].sub("each", note.replace("_", " "))
    money = shares = None
    start = 0
    for match in WORDING["note.scale"].finditer(text):
        before, start = text[start : match.start()], match.end()
        if WORDING["note.amount"].search(before):
            continue
        power = _power(text, match)
        subject = WORDING["note.clause"].split(before)[-1]
        of_shares = _is_of_shares(subject, match, text[start:])
        if of_shares and shares is None:
            shares = power
        if money is None and (
            not of_shares or WORDING["note.money"].search(_since_shares(subject))
        ):
            money = power
    if money is None and shares is None:
        return Scales(0, 0) if WORDING["note.units"].search(note) else None
    if shares is None:
        excepted = WORDING["note.exception"].split(text, maxsplit=1)[1:]
        shares = 0 if excepted and WORDING["note.shares"].search(excepted[0]) else money
    return Scales(money, shares)


def _power(text: str, scale: re.Match[str]) -> int:
    keys = WORDING.keys("scale")
    return next(int(key) for key in keys if WORDING[f"scale.{key}"].match(text, scale.start()))


def _rendered(ending: str) -> Scales | None:
    """The end of a title from EDGAR: "- USD ($) shares in Thousands, $ in Millions"."""
    powers = {
        match["subject"]: int(WORDING.first("scale", match["scale"]) or 0)
        for match in WORDING["note.rendered_scale"].finditer(ending)
    }
    money = (power for subject, power in powers.items() if "shares" not in subject)
    return Scales(next(money, 0), powers.get("shares", 0)) if powers else None


def _is_of_shares(subject: str, scale: re.Match[str], after: str) -> bool:
    return bool(
        WORDING["note.shares"].search(subject + scale[0]) or WORDING["note.of_shares"].match(after)
    )


def _since_shares(subject: str) -> str:
    """In "share amounts in thousands" the amounts are of shares, not of money."""
    return re.sub(r"\bshare \w+", "", subject, flags=re.IGNORECASE)


def read_currency(text: str) -> str | None:
    """The ISO 4217 code. A bare dollar is taken for the US dollar, and a bare ¥ for nothing."""
    return WORDING.first("currency", text.replace("_", " "))
