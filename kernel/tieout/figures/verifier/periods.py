"""Hold a cell's period to the words of its heading, in any format."""

import re
from collections.abc import Callable, Sequence
from datetime import date
from typing import TypeVar

from tieout.errors import CheckError
from tieout.figures.verifier import wording
from tieout.ledger.figure import Period

T = TypeVar("T")

# These name no year, and go by the caption's.
_OPENING = re.compile(r"期初|年初(?![至到])|上年年?度?末|上期末")
_PRIOR = re.compile(r"上期|上年|去年|(?:prior|previous|last|preceding)(?:year|period)")
_CLOSING = re.compile(r"(?<!至报告)(?<!到报告)期末|年末|年底")


def check_period(period: Period, texts: Sequence[str]) -> None:
    """`texts` are the pieces of the heading, from the top down."""
    printed = " ".join(texts)[:200]
    dated = max((index for index, text in enumerate(texts) if wording.years(text)), default=0)
    undated = wording.gist("".join(texts[dated + 1 :]))
    is_opening = bool(_OPENING.search(undated))
    back = int(is_opening or bool(_PRIOR.search(undated)))
    # A heading may name a year apart from its last day: "Fiscal 2022" over "January 28, 2023".
    claimed = {period.year + back, (period.end or period).year + back}
    if not claimed & _nearest(texts, wording.years) or not claimed <= wording.years(
        " ".join(texts)
    ):
        raise CheckError(f"the heading {printed!r} is not of {period.year}.")
    if re.search(r"(?i)\b(?:vs|versus)\b", " ".join(texts[dated:])):
        raise CheckError(f"the heading {printed!r} compares periods, and is not one.")
    if period.end and not _ends_on(period.end, texts, is_opening):
        raise CheckError(f"the heading {printed!r} does not end on {period.end}.")
    is_balance = is_opening or _CLOSING.search(wording.gist("".join(texts[dated:])))
    if period.months not in ({None} if is_balance else _lengths(texts)):
        length = f"{period.months} months" if period.months else "a single date"
        raise CheckError(f"the heading {printed!r} is not of {length}.")


def _ends_on(end: date, texts: Sequence[str], is_opening: bool) -> bool:
    named = _nearest(texts, wording.days) or _nearest(texts, wording.calendar_ends)
    return (end.month, end.day) in ({(12, 31)} if is_opening else named)


def _lengths(texts: Sequence[str]) -> set[int | None]:
    printed = " ".join(texts)
    lengths: set[int | None] = {*_nearest(texts, wording.lengths)} or {None}
    if lengths <= {None, 12} and re.search(r"(?i)fiscal|year|FY|\bF ?\d|年(?! ?\d)", printed):
        # A fiscal year's name heads both its flows and its closing balances.
        lengths |= {12} if re.search(r"(?i)ended|ending", printed) else {None, 12}
    return lengths


def _nearest(texts: Sequence[str], read: Callable[[str], set[T]]) -> set[T]:
    """What the lowest pieces say, since a title above them may name every column's period."""
    readings = (read(" ".join(texts[start:])) for start in reversed(range(len(texts))))
    return next(filter(None, readings), set())
