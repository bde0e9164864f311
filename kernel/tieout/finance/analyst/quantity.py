"""A formula under construction, with its dimension and a rough value.

The value serves only to catch what has no meaning, such as growth from a loss, and to choose
decimal places. The value in an answer is always the host's.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tieout.finance.analyst.evidence import Cell
from tieout.finance.question import UnansweredError
from tieout.finance.question.syntax import Operator
from tieout.finance.vocabulary.language import listed, say

_ATOM = 3
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2}


class Dimension(NamedTuple):
    money: int = 0
    shares: int = 0
    days: int = 0


RATIO = Dimension()
DAYS = Dimension(days=1)
DIMENSIONS = {
    "money": Dimension(money=1),
    "shares": Dimension(shares=1),
    "money_per_share": Dimension(money=1, shares=-1),
    "days": DAYS,
    "ratio": RATIO,
}


@dataclass(frozen=True)
class Quantity:
    formula: str
    estimate: float
    dimension: Dimension = RATIO
    inputs: Mapping[str, Cell] = field(default_factory=dict)
    shown_as: str | None = None
    """`percent` or `points`, for a ratio that people do not quote as a plain number."""
    binding: int = _ATOM

    @classmethod
    def number(cls, value: int | str, dimension: Dimension = RATIO) -> "Quantity":
        return cls(str(value), float(value), dimension)

    @property
    def is_balance(self) -> bool:
        return all(cell.is_balance for cell in self.inputs.values())

    @property
    def rows(self) -> str:
        """The rows that it is made from, for a message."""
        return listed(list(dict.fromkeys(cell.description for cell in self.inputs.values())))

    def showing(self, unit: str | None) -> "Quantity":
        return replace(self, shown_as=unit)

    def absolute(self) -> "Quantity":
        formula = f"abs({self.formula})"
        return replace(self, formula=formula, estimate=abs(self.estimate), binding=_ATOM)

    def negated(self) -> "Quantity":
        formula = f"(-{self._within(_ATOM)})"
        return replace(self, formula=formula, estimate=-self.estimate, binding=_ATOM)

    def root(self, degree: int) -> "Quantity":
        formula = f"root({self.formula}, {degree})"
        return replace(self, formula=formula, estimate=self.estimate ** (1 / degree), binding=_ATOM)

    def __add__(self, other: "Quantity") -> "Quantity":
        return self.combine("+", other)

    def __sub__(self, other: "Quantity") -> "Quantity":
        return self.combine("-", other)

    def __mul__(self, other: "Quantity") -> "Quantity":
        return self.combine("*", other)

    def __truediv__(self, other: "Quantity") -> "Quantity":
        return self.combine("/", other)

    def combine(self, operator: Operator, other: "Quantity") -> "Quantity":
        binding = _BINDING[operator]
        right = other._within(binding + (operator in "-/"))
        formula = f"{self._within(binding)} {operator} {right}"
        inputs = {**self.inputs, **other.inputs}
        if operator in "+-":
            if self.dimension != other.dimension:
                raise UnansweredError(
                    say(
                        "The formula adds or subtracts unlike things, "
                        "such as an amount and a ratio."
                    )
                )
            estimate = self.estimate + (other.estimate if operator == "+" else -other.estimate)
            shown_as = self.shown_as or other.shown_as
            if operator == "-" and self.shown_as == other.shown_as == "percent":
                shown_as = "points"
            return Quantity(formula, estimate, self.dimension, inputs, shown_as, binding)
        if operator == "/" and not other.estimate:
            raise UnansweredError(
                say("The formula divides by zero: {}.", other.rows or other.formula)
            )
        power = 1 if operator == "*" else -1
        powers = (a + power * b for a, b in zip(self.dimension, other.dimension, strict=True))
        estimate = self.estimate * other.estimate if power > 0 else self.estimate / other.estimate
        shown_as = None if other.inputs else self.shown_as
        return Quantity(formula, estimate, Dimension(*powers), inputs, shown_as, binding)

    def _within(self, binding: int) -> str:
        return self.formula if self.binding >= binding else f"({self.formula})"
