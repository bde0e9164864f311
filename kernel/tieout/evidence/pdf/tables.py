"""A grid, its headings and its labels, put together as a Table."""

from dataclasses import dataclass

from tieout.evidence import assembly, numbers
from tieout.evidence.captions import Caption
from tieout.evidence.document import Table
from tieout.evidence.pdf.captions import read_caption
from tieout.evidence.pdf.columns import Head, percent_columns, read_head
from tieout.evidence.pdf.grids import Grid
from tieout.evidence.pdf.labels import Stub, read_stubs
from tieout.evidence.pdf.lines import Entry


@dataclass(frozen=True)
class Sketch:
    """All that has been made out of a grid."""

    id: str
    grid: Grid
    head: Head
    caption: Caption
    stubs: tuple[Stub, ...]
    continues: str | None = None
    earlier: tuple[Stub, ...] = ()
    """The rows of the table that this one continues, whose headings may still be open."""

    @classmethod
    def of(cls, table_id: str, grid: Grid) -> "Sketch":
        head = read_head(grid)
        return cls(table_id, grid, head, read_caption(grid, head), tuple(read_stubs(grid, head)))


def build_table(sketch: Sketch, subject: str | None) -> Table:
    percents = percent_columns(sketch.grid)
    parts = assembly.Parts(
        id=sketch.id,
        page=sketch.grid.body[0].page,
        caption=sketch.caption,
        headings=[
            assembly.Heading(phrases, "percent" if index in percents else None)
            for index, phrases in enumerate(sketch.head.columns)
        ],
        entries=list(map(_entry, sketch.stubs)),
        earlier=list(map(_entry, sketch.earlier)),
        continues=sketch.continues,
    )
    return assembly.assemble(parts, subject)


def _entry(stub: Stub) -> assembly.Entry:
    amounts = [_amount(entry) if entry else None for entry in stub.entries]
    return assembly.Entry(stub.item(), stub.phrases, amounts)


def _amount(entry: Entry) -> assembly.Amount:
    return assembly.Amount(
        entry.phrase,
        entry.value,
        numbers.places(entry.value),
        entry.sign,
        "percent" if "%" in entry.phrase.text else None,
    )
