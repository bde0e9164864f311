"""Documents held in memory, in which each cell is a table of its own."""

from dataclasses import dataclass, field
from datetime import date

from tieout.evidence.document import Cell, Column, Row, Table
from tieout.figures.compute import compute
from tieout.figures.request import CellRequest, FigureRequest
from tieout.ledger.figure import Box, Mark, Period, Tag

MARK = Mark(text="", page=1, box=Box(0, 0, 1, 1))


@dataclass(frozen=True, eq=False)
class Printed:
    """A cell. Passing one object under two names gives one cell two names."""

    value: object
    year: int = 2024
    unit: str = "money"
    scale: int = 0
    months: int | None = 12
    end: date | None = None
    row: str = "Item"
    basis: str = "reported"
    currency: str | None = "USD"
    entity: str | None = "Acme Inc."
    tag: Tag | None = None

    @property
    def period(self):
        return Period(year=self.year, end=self.end, months=self.months)

    def table(self, number):
        cell = Cell(
            mark=MARK,
            value=str(self.value),
            unit=self.unit,
            scale=self.scale,
            scale_mark=None,
            tag=self.tag,
        )
        column = Column(heading=str(self.year), marks=(), period=self.period, basis=self.basis)
        return Table(
            id=f"p1t{number}",
            page=1,
            title="Statement",
            entity=self.entity,
            currency=self.currency,
            continues=None,
            columns=(column,),
            rows=(Row(label=self.row, marks=(), section=(), basis="reported", cells=(cell,)),),
        )


@dataclass
class Memory:
    held: list[Table]
    name: str = "report.pdf"
    sha256: str = "0" * 64
    pages: list[str] = field(default_factory=lambda: [""])
    entity: str | None = None
    media_type: str = "application/pdf"

    def tables(self, page):
        return self.held

    def place(self, mark):
        return None


def figure(formula, unit, cells, *, name="Figure", question="", **options):
    """Compute a figure over `cells`, a mapping from input names."""
    numbers = {cell: number for number, cell in enumerate(dict.fromkeys(cells.values()), 1)}
    document = Memory([cell.table(number) for cell, number in numbers.items()])
    inputs = {
        key: CellRequest(document=document.name, cell=f"p1t{numbers[cell]}r1c1", period=cell.period)
        for key, cell in cells.items()
    }
    request = FigureRequest(name=name, formula=formula, inputs=inputs, unit=unit, **options)
    return compute(request, {document.name: document}, question)
