"""What a proposer may say about figures. It names cells and formulas, and never a value."""

from pydantic import Field

from tieout.ledger.figure import Bridge, FigureUnit, Period
from tieout.ledger.record import Record


class CellRequest(Record):
    document: str = Field(description="The file's name.")
    cell: str = Field(description="The cell's address, such as p70t1r5c2.")
    period: Period | None = Field(description="The period that the cell is claimed to be of.")


class FigureRequest(Record):
    name: str = Field(min_length=1, max_length=300)
    formula: str = Field(description="Input names, + - * /, parentheses, abs(x) and root(x, n).")
    inputs: dict[str, CellRequest]
    unit: FigureUnit
    scale: int = Field(default=0, ge=0, le=12, description="A power of ten: 9 gives billions.")
    places: int = Field(default=2, ge=0, le=12)
    bridges: tuple[Bridge, ...] = ()


class SetAsideRequest(CellRequest):
    reason: str
