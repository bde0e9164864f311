"""A round: one proposal, and how far through the door it has come."""

from dataclasses import dataclass
from typing import Literal

from tieout.ledger.events import (
    ApprovalRequested,
    BudgetExhausted,
    CallIntended,
    CallProposed,
    CallReturned,
    CallUnknown,
)

RoundOutcome = Literal["done", "failed", "drifted", "refused", "skipped"]


@dataclass(slots=True)
class Round:
    number: int
    proposal: CallProposed
    waiting: ApprovalRequested | BudgetExhausted | CallUnknown | None = None
    approved: bool = False
    attempts: int = 0
    intent: CallIntended | None = None
    """An intent that has no receipt."""
    returned: CallReturned | None = None
    outcome: RoundOutcome | None = None
    forbidden: bool = False
    """Refused for want of a grant or an approval, and not for a mistake that could be mended."""

    def call_id(self, attempt: int) -> str:
        """`c3` is the third round's call, and `c3.2` its second attempt."""
        return f"c{self.number}" if attempt == 1 else f"c{self.number}.{attempt}"
