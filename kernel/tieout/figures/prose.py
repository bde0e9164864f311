"""Every amount, ratio and percentage in an answer must match a figure or a tied cell."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from tieout.errors import CheckError
from tieout.figures.direction import Direction, direction, senses
from tieout.figures.evaluate import CONTEXT
from tieout.figures.numerals import Kind, Numeral, find_numerals
from tieout.ledger.figure import Constant, Figure, FigureUnit, TiedCell

MAX_LENGTH = 20_000
_MAX_DIGITS = 60
_MAX_NAMED = 10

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
_RESULT = re.compile(
    r"income|profit|earnings|loss|margin|equity|deficit|net cash|cash flow|利润|净额", re.I
)
_PAYMENT = re.compile(r"expense|cost|provision|pa(?:id|yment)|purchase|^income tax|^less", re.I)
_OPERATOR = r"[*/×÷+−-]"


@dataclass(frozen=True)
class _Known:
    """A value that prose may state."""

    value: Decimal
    scale: int
    unit: FigureUnit
    currency: str | None
    label: str
    is_payment: bool
    """It is printed negative only because it is deducted, so people quote it unsigned."""


def check_prose(text: str, figures: Sequence[Figure], cells: Sequence[TiedCell] = ()) -> None:
    """Raise CheckError, naming them, if any numbers in the text do not tie."""
    if len(text) > MAX_LENGTH:
        raise CheckError(f"The answer is over {MAX_LENGTH:,} characters. Shorten it.")
    tied = [*(cell for figure in figures for cell in figure.inputs), *cells]
    known = [*map(_from_figure, figures), *map(_from_cell, tied)]
    constants = [constant for figure in figures for constant in figure.constants]
    quoted = list(_quotations(text, figures, tied))
    loose = [c for c in text if c.isnumeric() and not c.isdigit() and not c.isalpha()]
    since = 0
    for numeral in find_numerals(text):
        moved = direction(text, numeral, since)
        since = numeral.end
        if not (
            any(start <= numeral.start and numeral.end <= end for start, end in quoted)
            or any(_states(numeral, moved, value) for value in known)
            or any(_is_constant(text, numeral, constant) for constant in constants)
        ):
            loose.append(numeral.text[:_MAX_DIGITS])
    if loose:
        named = "; ".join(list(dict.fromkeys(loose))[:_MAX_NAMED])
        raise CheckError(
            f"These numbers in the answer match no verified figure or cell: {named}. Write each "
            "with the unit, scale, currency and sign that it has, compute it, or leave it out."
        )


def _from_figure(figure: Figure) -> _Known:
    value = Decimal(figure.value)
    return _Known(value, figure.scale, figure.unit, figure.currency, figure.name, False)


def _from_cell(cell: TiedCell) -> _Known:
    is_payment = bool(_PAYMENT.search(cell.row) or (cell.row and not _RESULT.search(cell.row)))
    return _Known(Decimal(cell.value), cell.scale, cell.unit, cell.currency, cell.row, is_payment)


def _states(numeral: Numeral, moved: Direction | None, known: _Known) -> bool:
    return (
        known.unit in _UNITS[numeral.kind]
        and (not numeral.currencies or known.currency in numeral.currencies)
        and _same_size(numeral, known)
        and _same_sign(numeral, moved, known)
    )


def _same_size(numeral: Numeral, known: _Known) -> bool:
    size = known.value.copy_abs()
    if numeral.kind == "plain" and not numeral.scale and numeral.digits == size:
        return True  # The digits alone, as the table prints them.
    amount = size.scaleb(known.scale, CONTEXT)
    if not numeral.digits or len(numeral.digits.as_tuple().digits) > _MAX_DIGITS:
        return numeral.amount == amount
    if amount.adjusted() > numeral.amount.adjusted():
        return False
    return amount.quantize(numeral.amount, ROUND_HALF_UP, CONTEXT) == numeral.amount


def _same_sign(numeral: Numeral, moved: Direction | None, known: _Known) -> bool:
    negative = known.value < 0
    if not known.value or numeral.sign == "()":
        return True
    if numeral.sign:
        return negative == (numeral.sign == "-")
    if moved is None:
        return not negative or known.is_payment
    labelled = senses(known.label) == {moved.sense}
    if moved.sense == "up":
        return not negative or (known.is_payment and (labelled or not moved.attached))
    if negative or labelled or moved.sense == "outflow":
        return True
    return not (moved.attached or known.unit == "points")


def _is_constant(text: str, numeral: Numeral, constant: Constant) -> bool:
    """A constant may be mentioned as part of the working, but not offered as a result."""
    value = Decimal(constant.value)
    if constant.ground == "question":
        return numeral.amount == value or (
            numeral.kind == "percent" and numeral.amount == value.scaleb(2)
        )
    if numeral.amount != value:
        return False
    if numeral.kind == "periods":
        return constant.ground == "period_count"
    if numeral.kind == "days":
        return constant.ground == "days_in_year" and numeral.text.endswith("-day")
    before, after = text[: numeral.start], text[numeral.end :]
    return numeral.kind == "plain" and bool(
        re.search(rf"(?:{_OPERATOR}|(?:divided|multiplied) by) ?$", before[-20:])
        or re.match(f" ?{_OPERATOR}", after)
    )


def _quotations(
    text: str, figures: Sequence[Figure], cells: Sequence[TiedCell]
) -> Iterator[tuple[int, int]]:
    """Where the text repeats a formula, a name or a source's own words, which claim nothing."""
    phrases = {figure.formula for figure in figures}
    for figure in figures:
        # A proposer chooses this name, so only a count of periods may hide in it.
        if all(numeral.kind == "periods" for numeral in find_numerals(figure.name)):
            phrases.add(figure.name)
    for cell in cells:
        phrases.add(cell.document)
        for words in (cell.row, cell.column, cell.table, cell.entity or "", *cell.section):
            phrases |= {f'"{words}"', f"“{words}”"} if _holds_amount(words) else {words}
    for phrase in phrases:
        if any(map(str.isalpha, phrase)):
            yield from (match.span() for match in re.finditer(re.escape(phrase), text, re.I))


def _holds_amount(words: str) -> bool:
    return any(
        numeral.kind != "periods" and not numeral.text.strip("()").isdecimal()
        for numeral in find_numerals(words)
    )
