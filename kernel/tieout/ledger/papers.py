"""Figures laid out for a reader: the exhibits of a working paper, and the ticks on a draft."""

from typing import Literal

from tieout.ledger.record import Record

Agreement = Literal["agrees", "rounding", "differs"]
"""What a difference between amounts that should be equal comes to."""
Tick = Literal["ties", "differs", "unsupported"]
Slip = Literal["year", "scale", "sign", "digits"]
Sort = Literal["level", "change", "outlay", "opposite"]


class Entry(Record):
    """A verified figure in an exhibit, by name, or the reason why there is none."""

    figure: str | None = None
    missing: str | None = None
    agreement: Agreement | None = None
    """The host's ruling on the figure, in an exhibit of checks."""


class ExhibitRow(Record):
    label: str
    entries: tuple[Entry | None, ...]
    """One for each column."""


class Exhibit(Record):
    title: str
    kind: Literal["table", "chart", "checks"] = "table"
    """A chart's columns are periods, oldest first. Each figure of `checks` should be zero."""
    columns: tuple[str, ...]
    rows: tuple[ExhibitRow, ...]
    notes: tuple[str, ...] = ()

    @property
    def figures(self) -> list[str]:
        return [each.figure for row in self.rows for each in row.entries if each and each.figure]


class Block(Record):
    """A paragraph of a draft, which has one cell, or a row of one of its tables."""

    cells: tuple[str, ...]
    table: int | None = None
    """Rows of one table have the same number."""
    heading: bool = False


class Tracing(Record):
    """The figures that a proposer named for a claim. With the draft, they settle the ruling."""

    figure: str
    sort: Sort
    trend: str | None
    others: tuple[str, ...]


class Claim(Record):
    """A number in a draft, and the host's ruling on it."""

    text: str
    block: int
    cell: int
    start: int
    """With `block` and `cell`, where the text is. All count from 0, and `start` in code points."""
    verdict: Tick
    figure: str | None = None
    """The name of the verified figure that it was held against."""
    right: str | None = None
    """Where it differs: that figure, in the draft's own scale and precision."""
    slip: Slip | None = None
    reason: str | None = None
    """A sentence on why it does not tie."""
    tracing: Tracing | None = None
