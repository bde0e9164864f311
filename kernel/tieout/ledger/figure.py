"""A figure as the ledger stores it: all that a stranger needs to find its cells and redo it."""

from datetime import date
from typing import Literal, NamedTuple

from tieout.ledger.media import PDF
from tieout.ledger.record import DecimalText, Digest, Record

Basis = Literal["reported", "original", "restated", "adjustment", "adjusted"]
"""`original` has been superseded by `restated`; an `adjustment` leads from one basis to another."""

CellUnit = Literal["money", "money_per_share", "shares", "percent", "number"]
FigureUnit = Literal[CellUnit, "ratio", "points", "days"]


class Box(NamedTuple):
    """Hundredths of a point from the top left of the page as shown: cropped, then rotated.

    On a sheet, they are the first and last column and row, counted from 1.
    """

    left: int
    top: int
    right: int
    bottom: int


class Mark(Record):
    """Text printed on one line, and where. Pages and sheets count from 1."""

    text: str
    page: int
    box: Box
    at: str | None = None
    """In any format but PDF, its address in the file's own terms, such as B7 or an XPath."""


class Period(Record):
    """What a column's heading says of time, and nothing that it does not say."""

    year: int
    """The year as printed, which is the year of `end` unless the heading names it apart."""
    end: date | None = None
    months: int | None = None
    """Its length; None for a balance at a date, or where the heading gives no length."""


class Tag(Record):
    """What XBRL says of a number, apart from its digits."""

    concept: str
    """With its prefix: us-gaap:Revenues."""
    value: DecimalText
    """Signed as tagged, before the scale."""
    scale: int
    unit: CellUnit
    currency: str | None
    period: Period
    dimensions: tuple[tuple[str, str], ...] = ()
    """Each axis and its member. The group's own figures have none."""


class TiedCell(Record):
    """A number that the host read from a hashed source, with all that gives it meaning."""

    document: str
    sha256: Digest
    cell: str
    """Its address in the document's tables, such as `p70t1r5c2`."""
    mark: Mark
    value: DecimalText
    """Signed as printed, before the scale."""
    table: str
    section: tuple[str, ...]
    row: str
    row_marks: tuple[Mark, ...]
    """One for each line of the label; none for a total that is printed with no label."""
    column: str
    column_marks: tuple[Mark, ...]
    period: Period | None
    unit: CellUnit
    scale: int
    """A power of ten: 6 for millions, 4 for 万元."""
    scale_mark: Mark | None
    currency: str | None
    """ISO 4217."""
    entity: str | None
    basis: Basis
    media_type: str = PDF
    place: str | None = None
    """Where a person would look, in a format that has no pages: "Balance!B7", "line 14"."""
    tag: Tag | None = None
    ocr: bool = False
    """It was read from a picture of the page."""


class Input(TiedCell):
    """A cell under the name that a formula calls it by."""

    name: str


class Constant(Record):
    """A number written in a formula, and the ground on which it may be there."""

    value: DecimalText
    ground: Literal["one", "percent", "days_in_year", "period_count", "question"]


class Bridge(Record):
    """The declared reason why inputs of different bases, currencies or entities may meet."""

    kind: Literal["basis", "currency", "entity"]
    note: str
    equation: str | None = None
    """For a basis: `adjusted + adjustment = reported` in input names, which must hold."""
    currency: str | None = None
    """For a currency: the ISO 4217 code of the result, where no input is in that currency."""


class Figure(Record):
    name: str
    value: DecimalText
    unit: FigureUnit
    scale: int
    currency: str | None
    places: int
    formula: str
    grammar: Literal[1] = 1
    inputs: tuple[Input, ...]
    constants: tuple[Constant, ...]
    bridges: tuple[Bridge, ...] = ()


class SetAside(Record):
    """Evidence that bears on the question and was not used."""

    cell: TiedCell
    reason: str


class Citation(Record):
    """A quotation as the host found it. The words are the source's own, and not the proposer's."""

    document: str
    sha256: Digest
    page: int
    quote: str
    before: str
    after: str
    """With `before`, the rest of its sentence. A "…" at the far end says that there is more."""

    @property
    def passage(self) -> str:
        return self.before + self.quote + self.after
