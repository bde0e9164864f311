"""The budget. The worst case is reserved before a call is sent, so it cannot be overshot."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from tieout.errors import InputError
from tieout.ledger.terms import Usage

DEFAULT_LIMIT = Usage(calls=200, reads=100, tokens=500_000, cost="1")

Limits = Mapping[str, int | str | Decimal]


@dataclass
class Budget:
    limit: Usage
    settled: Usage = field(default_factory=Usage)
    reserved: Usage | None = None

    @property
    def spent(self) -> Usage:
        """A reservation counts in full until a receipt or a person says otherwise."""
        return self.settled + self.reserved if self.reserved else self.settled

    def reserve(self, worst_case: Usage) -> None:
        self.settled, self.reserved = self.spent, worst_case

    def settle(self, used: Usage) -> None:
        self.settled, self.reserved = self.settled + used, None

    def release(self) -> None:
        self.reserved = None


def with_limits(base: Usage, limits: Limits) -> Usage:
    """Replace some of a budget's limits with those that a person gave."""
    for meter, amount in limits.items():
        if meter not in Usage.model_fields:
            raise InputError(f"A budget has calls, reads, tokens and cost, but no {meter!r}.")
        try:
            number = Decimal(str(amount).removeprefix("$"))
            if not 0 <= number <= 10**15 or (meter != "cost" and number != int(number)):
                raise ArithmeticError
        except ArithmeticError:
            kind = "an amount of US dollars" if meter == "cost" else "a whole number"
            raise InputError(f"The budget for {meter} must be {kind}, not {amount!r}.") from None
        value = f"{round(abs(number), 9).normalize():f}" if meter == "cost" else int(number)
        base = base.model_copy(update={meter: value})
    return base
