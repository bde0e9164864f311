"""What a reader gives: a file's text as cells in rows, each with its address in the file."""

from collections.abc import Sequence
from typing import NamedTuple

from tieout.ledger.figure import Box, Mark, Tag


class Slot(NamedTuple):
    """A cell or a paragraph that is not empty."""

    text: str
    """With its white space collapsed."""
    at: str
    """Its address in the file's own terms, as in a Mark."""
    column: int = 1
    width: int = 1
    height: int = 1
    indent: float = 0
    """In ems."""
    typed: bool = False
    """The file stores a number, and the text is its plain decimal in no locale."""
    tag: Tag | None = None


class Line(NamedTuple):
    """A row of cells from left to right, or a paragraph. An empty row has no slots."""

    slots: Sequence[Slot]
    table: int | None = None
    """Which of the file's tables it is a row of, where the format marks them off."""
    paragraph: bool = False
    heading: bool = False
    """The format marks it as a title."""

    @property
    def text(self) -> str:
        return "  ".join(slot.text for slot in self.slots)


class Sheet(NamedTuple):
    """A worksheet, or a page's worth of a document."""

    lines: Sequence[Line]
    name: str = ""
    """A worksheet's."""
    entity: str | None = None
    """Whom the file's own tags say that it is about."""


def mark_of(slot: Slot, page: int, row: int) -> Mark:
    """Rows count the sheet's lines from 1."""
    box = Box(slot.column, row, slot.column + slot.width - 1, row + slot.height - 1)
    return Mark(text=slot.text, page=page, box=box, at=slot.at)
