"""Evaluate a formula in Decimal, and round it once."""

from collections.abc import Mapping
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext
from typing import assert_never

from tieout.errors import CheckError
from tieout.figures.formula import Abs, Name, Node, Number, Product, Root, Sum, write
from tieout.ledger.figure import TiedCell

CONTEXT = Context(prec=140)
MAX_RESULT = Decimal("1e30")

# A third is not exact in Decimal, so 1/3 * 3 falls short of 1 in its last digit. Differences this
# small are that error and no part of the value: left in, they would decide a tie or hide a zero.
_CANCELLED = Decimal("1e-120")
_SETTLED = Decimal("1e-60")


def amount(cell: TiedCell) -> Decimal:
    """A cell's value with its scale applied."""
    return Decimal(cell.value).scaleb(cell.scale, CONTEXT)


def evaluate(node: Node, values: Mapping[str, Decimal]) -> Decimal:
    with localcontext(CONTEXT):
        return _value(node, values)


def round_once(value: Decimal, scale: int, places: int) -> str:
    """Express a value in units of `10**scale`. A half rounds away from zero."""
    with localcontext(CONTEXT):
        scaled = value.scaleb(-scale)
        if abs(scaled) >= MAX_RESULT:
            raise CheckError("The result has over 30 digits before the point. Check the formula.")
        rounded = scaled.quantize(_SETTLED).quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
        return f"{rounded if rounded else abs(rounded):f}"


def _value(node: Node, values: Mapping[str, Decimal]) -> Decimal:
    match node:
        case Name(name):
            return values[name]
        case Number(value):
            return value
        case Sum(terms):
            parts = [sign * _value(term, values) for sign, term in terms]
            total = sum(parts, Decimal(0))
            return total if abs(total) > max(map(abs, parts)) * _CANCELLED else Decimal(0)
        case Product(factors):
            product = Decimal(1)
            for power, factor in factors:
                value = _value(factor, values)
                if power < 0 and not value:
                    raise CheckError(
                        f"The formula divides by {write(factor)}, which is zero, so the figure "
                        "is not defined."
                    )
                product = product * value if power > 0 else product / value
            return product
        case Abs(operand):
            return abs(_value(operand, values))
        case Root(operand, degree):
            value = _value(operand, values)
            if value < 0 and degree % 2 == 0:
                raise CheckError(
                    f"{write(operand)} is negative and has no even root, so the figure is not "
                    "defined."
                )
            return (abs(value) ** (1 / Decimal(degree))).copy_sign(value)
        case _:
            assert_never(node)
