"""What a proposer is told of a claim, and what it may say of one. It never gives a verdict."""

from pydantic import Field

from tieout.ledger.papers import Sort
from tieout.ledger.record import Record


class ListedClaim(Record):
    claim: int
    text: str
    context: str
    """Its sentence, or in a table its row label and column heading."""


class Ground(Record):
    """What a claim is to be held against."""

    claim: int = Field(description="Its number in the list of claims.")
    figure: str | None = Field(default=None, description="The figure of its item and period.")
    sort: Sort = Field(
        default="level",
        description="`change` if words such as rose or fell give its sign; `outlay` for an amount "
        "spent, which a table may bracket; `opposite` if the draft names the figure's opposite, "
        "as a loss is of income.",
    )
    trend: str | None = Field(
        default=None,
        description="Needed for “rose to 5”, “5, a decline” or “flat at 5”: the figure of the "
        "change, the later less the earlier, which draws on the cells of `figure`.",
    )
    others: tuple[str, ...] = Field(
        default=(), max_length=8, description="Figures that the writer may have taken by mistake."
    )
    missing: str | None = Field(
        default=None, max_length=1000, description="In place of a figure: why there is none."
    )
