"""Check a formula by dimension, which also settles the ground on which each literal stands.

A literal can have several readings: 90 in a question may be days or an amount. Each part of the
formula gets every dimension that some choice of readings gives it, and the unit asked for must be
among those of the whole.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import permutations
from typing import Literal, NamedTuple, assert_never

from tieout.errors import CheckError
from tieout.figures.constants import DAYS_IN_YEAR, Quote, period_counts, years_spanned
from tieout.figures.formula import Abs, Name, Node, Number, Product, Root, Sum, write
from tieout.ledger.figure import Bridge, Constant, FigureUnit, Input

Dimension = frozenset[tuple[str, int]]
"""Base units with their powers. Each currency is a base of its own."""

Readings = dict[Dimension, tuple[Constant, ...]]
"""Each dimension that a part can have, with the constants that give it. The likeliest is first."""

Ground = Literal["one", "percent", "days_in_year", "question"]

PURE: Dimension = frozenset()
PERCENT: Dimension = frozenset({("percent", 1)})
DAYS: Dimension = frozenset({("days", 1)})
SHARES: Dimension = frozenset({("shares", 1)})
_UNNAMED_CURRENCY = "money"
_MAX_POWERS = 5

_ADVICE: dict[FigureUnit, str] = {
    "percent": "A percentage needs its * 100, once, unless its cells are percentages.",
    "points": "Points need their * 100, once, unless the cells are percentages.",
    "ratio": "A ratio divides like by like, and has no * 100.",
    "days": "Days need the days of the period as a factor, such as 365.",
    "money_per_share": "Divide money by shares.",
}


class Measure(NamedTuple):
    currency: str | None
    constants: tuple[Constant, ...]


def measure(
    formula: Node,
    unit: FigureUnit,
    inputs: Mapping[str, Input],
    quotes: Sequence[Quote],
    exchange: Bridge | None,
) -> Measure:
    """Check that a formula gives `unit`. Under an `exchange` bridge, a number may be a rate."""
    into = exchange.currency if exchange else None
    stated = [cell.currency for cell in inputs.values()]
    currencies = list(dict.fromkeys(filter(None, [*stated, into]))) or [_UNNAMED_CURRENCY]
    readings = _Analysis(inputs, quotes, currencies, exchange is not None).of(formula)
    for currency in [into] if into else currencies:
        for wanted in _dimensions(unit, currency):
            if wanted in readings:
                if exchange:
                    _check_rate(inputs, readings[wanted])
                named = unit in ("money", "money_per_share") and currency != _UNNAMED_CURRENCY
                return Measure(currency if named else None, tuple(dict.fromkeys(readings[wanted])))
    advice = _ADVICE.get(unit, "Change the unit or the formula.")
    if exchange:
        advice += " Convert each currency by a rate from a cell or the question."
    raise CheckError(f"The formula gives {_describe(readings)}, not {unit}. {advice}")


def _check_rate(inputs: Mapping[str, Input], constants: Sequence[Constant]) -> None:
    quoted = any(constant.ground == "question" for constant in constants)
    if not quoted and all(cell.unit != "number" for cell in inputs.values()):
        raise CheckError("A currency bridge needs a rate from a cell or the question. Use one.")


def _dimensions(unit: FigureUnit, currency: str) -> list[Dimension]:
    money = frozenset({(currency, 1)})
    match unit:
        case "money":
            return [money, _times(money, DAYS, -1)]  # An amount a day is still an amount.
        case "money_per_share":
            return [_times(money, SHARES, -1)]
        case "shares":
            return [SHARES]
        case "percent" | "points":
            return [PERCENT]
        case "days":
            return [DAYS]
        case "ratio" | "number":
            return [PURE]
        case _:
            assert_never(unit)


@dataclass(frozen=True)
class _Analysis:
    inputs: Mapping[str, Input]
    quotes: Sequence[Quote]
    currencies: Sequence[str]
    exchange: bool

    def of(self, node: Node) -> Readings:
        match node:
            case Name(name):
                cell = self.inputs[name]
                own = _dimensions(cell.unit, cell.currency or self.currencies[0])[0]
                return dict.fromkeys([own, *(self._rates() if own == PURE else [])], ())
            case Number(value):
                return self._literal(value)
            case Sum():
                return self._sum(node)
            case Product():
                return self._product(node)
            case Abs(operand):
                return self.of(operand)
            case Root():
                return self._root(node)
            case _:
                assert_never(node)

    def _sum(self, node: Sum) -> Readings:
        (_, first), *rest = node.terms
        total = self.of(first)
        for _, term in rest:
            readings = self.of(term)
            if not total.keys() & readings.keys():
                raise CheckError(
                    f"{write(node)} joins {_describe(total)} and {_describe(readings)}. "
                    "Add and subtract only like quantities."
                )
            total = {key: total[key] + readings[key] for key in total if key in readings}
        return total

    def _product(self, node: Product) -> Readings:
        counts = self._averaging(node)
        product: Readings = {PURE: ()}
        for position, (power, factor) in enumerate(node.factors):
            readings = {PURE: counts[position]} if position in counts else self.of(factor)
            left, product = product, {}
            for dimension, constants in left.items():
                for other, more in readings.items():
                    result = _times(dimension, other, power)
                    if sum(abs(exponent) for _, exponent in result) <= _MAX_POWERS:
                        product.setdefault(result, constants + more)
            if not product:
                raise CheckError(f"{write(node)} has no meaningful unit. Check its factors.")
        return product

    def _averaging(self, node: Product) -> dict[int, tuple[Constant, ...]]:
        """The literals, by position, that each divide one sum by the count of its periods."""
        counts: dict[int, tuple[Constant, ...]] = {}
        for power, total in node.factors:
            if not isinstance(total, Sum):
                continue
            wanted = [(-power, Number(Decimal(n))) for n in period_counts(total, self.inputs)]
            for position, (_, factor) in enumerate(node.factors):
                if position not in counts and node.factors[position] in wanted:
                    counts[position] = (Constant(value=write(factor), ground="period_count"),)
                    break
        return counts

    def _root(self, node: Root) -> Readings:
        readings = self.of(node.operand)
        if PURE not in readings:
            raise CheckError(f"{write(node)} is a root of {_describe(readings)}. Use a ratio.")
        years = years_spanned(node.operand, self.inputs)
        if node.degree != years:
            raise CheckError(
                f"The degree of {write(node)} must be the years between its inputs, which is "
                f"{years}."
            )
        return {PURE: (*readings[PURE], Constant(value=str(years), ground="period_count"))}

    def _literal(self, value: Decimal) -> Readings:
        readings: Readings = {}
        for dimension, ground in self._grounds(value):
            readings.setdefault(dimension, (Constant(value=f"{value:f}", ground=ground),))
        if not readings:
            raise CheckError(
                f"The formula may not hold the number {value:f}. It may hold 1, 100, the days in "
                "a year, the count of periods or rows in a sum that it averages, and numbers "
                "given in the question, written in full. Take any other value from a cell."
            )
        return readings

    def _grounds(self, value: Decimal) -> Iterator[tuple[Dimension, Ground]]:
        if value == 1:
            yield PURE, "one"
        if value == 100:
            yield PERCENT, "percent"
        if value in DAYS_IN_YEAR:
            yield DAYS, "days_in_year"
        for quote in self.quotes:
            if quote.value == value:
                yield from ((dimension, "question") for dimension in self._quoted(quote))

    def _quoted(self, quote: Quote) -> list[Dimension]:
        money = [
            _dimensions(unit, currency)[0]
            for unit in ("money", "money_per_share")
            for currency in self.currencies
            if not quote.currencies or currency in {*quote.currencies, _UNNAMED_CURRENCY}
        ]
        match quote.kind:
            case "plain":
                return [PURE, DAYS, SHARES, *money, *self._rates()]
            case "money" | "money_per_share":
                return [*money, *(self._rates() if quote.value != 1 else [])]
            case "times" | "periods":
                return [PURE]
            case "percent" | "points" | "days" | "shares":
                return _dimensions(quote.kind, _UNNAMED_CURRENCY)
            case _:
                assert_never(quote.kind)

    def _rates(self) -> list[Dimension]:
        pairs = permutations(self.currencies, 2) if self.exchange else ()
        return [frozenset({(one, 1), (other, -1)}) for one, other in pairs]


def _times(left: Dimension, right: Dimension, power: int) -> Dimension:
    powers = Counter(dict(left))
    powers.update({base: exponent * power for base, exponent in right})
    return frozenset((base, exponent) for base, exponent in powers.items() if exponent)


def _describe(readings: Readings) -> str:
    powers = sorted(next(iter(readings)))
    above = [base for base, exponent in powers for _ in range(exponent)]
    below = [base for base, exponent in powers for _ in range(-exponent)]
    return " per ".join([" × ".join(above) or "a pure number", *below])
