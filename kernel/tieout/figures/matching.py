"""Whether a written number states a value. An answer and a draft are held to the same rules."""

from collections.abc import Set
from decimal import ROUND_HALF_UP, Decimal

from tieout.figures.evaluate import CONTEXT
from tieout.figures.numerals import Kind, Numeral
from tieout.ledger.figure import FigureUnit

MAX_DIGITS = 60

_UNITS: dict[Kind, set[FigureUnit]] = {
    "plain": {"ratio", "number", "days", "money", "money_per_share", "shares"},
    "money": {"money", "money_per_share"},
    "money_per_share": {"money_per_share"},
    "shares": {"shares"},
    "percent": {"percent"},
    "points": {"points"},
    "times": {"ratio"},
    "days": {"days"},
    "periods": {"ratio", "number"},
}


def same_unit(numeral: Numeral, unit: FigureUnit) -> bool:
    return unit in _UNITS[numeral.kind]


def same_currency(numeral: Numeral, currency: str | None) -> bool:
    return not numeral.currencies or currency in numeral.currencies


def same_year(given: Set[int], years: Set[int], labelled: Set[int]) -> bool:
    """Whether the years that a text gives a number fit its source's. A row's name dates nothing."""
    return not (years and given - labelled) or bool(years & given)


def rounds_to(size: Decimal, written: Decimal) -> bool:
    """Whether an unsigned value is the written one, to the precision that its exponent gives."""
    if not written or len(written.as_tuple().digits) > MAX_DIGITS:
        return written == size
    if size.adjusted() > written.adjusted():
        return False
    return size.quantize(written, ROUND_HALF_UP, CONTEXT) == written
