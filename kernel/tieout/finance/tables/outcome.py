"""What the tool tells a proposer."""

from tieout.figures.request import FigureRequest
from tieout.ledger.record import Record


class Finding(Record):
    """A figure to compute, or else what is missing."""

    figure: FigureRequest | None = None
    lead: str = ""
    """The subject of the sentence that gives the figure."""
    cells: tuple[str, ...] = ()
    """Each input in words, for the working paper."""
    notes: tuple[str, ...] = ()
    missing: str | None = None
    found: tuple[str, ...] = ()
    telling: bool = False
    """What is missing says more than that the statements lack the row."""
