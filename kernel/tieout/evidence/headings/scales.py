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
    if len(note) > _LONGEST_NOTE:
        return None
    # Without "per share", any mention of shares is of a number of them.
    text = WORDING["note.per_share"].sub("each", note)
    money = shares = None
    start = 0
    for match in WORDING["note.scale"].finditer(text):
        before, start = text[start : match.start()], match.end()
        if WORDING["note.amount"].search(before):
            continue
        power = int(WORDING.first("scale", text[max(0, match.start() - 1) : start]) or 0)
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


def _is_of_shares(subject: str, scale: re.Match[str], after: str) -> bool:
    return bool(
        WORDING["note.shares"].search(subject + scale[0]) or WORDING["note.of_shares"].match(after)
    )


def _since_shares(subject: str) -> str:
    """In "share amounts in thousands" the amounts are of shares, not of money."""
    return re.sub(r"\bshare \w+", "", subject, flags=re.IGNORECASE)


def read_currency(text: str) -> str | None:
    """The ISO 4217 code. A bare dollar is taken for the US dollar, and a bare ¥ for nothing."""
    return WORDING.first("currency", text)
