"""What the tool tells a proposer."""

from tieout.figures.request import FigureRequest
from tieout.ledger.record import Record


class Finding(Record):
    """A figure to compute, or else what is missing."""

    figure: FigureRequest | None = None
    before: str = ""
    after: str = ""
    """The answer's words on each side of the amount."""
    cells: tuple[str, ...] = ()
    """Each input in words, for the working paper."""
    missing: str | None = None
    found: tuple[str, ...] = ()
    telling: bool = False
    """What is missing says more than that the statements lack the row."""
