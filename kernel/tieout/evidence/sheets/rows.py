"""A sheet's lines, with each cell known for a number or for words."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tieout.evidence.headings import WORDING
from tieout.evidence.numbers import is_year
from tieout.evidence.sheets.notation import Notation, Number, read_cell
from tieout.evidence.sheets.sheet import Line, Sheet, Slot, mark_of
from tieout.ledger.figure import Mark

_CLOSERS = frozenset([")", "%", ")%", "%)", ") %", "）", "％"])


class Piece(NamedTuple):
    """A cell's text, or a part of it, and the columns that it takes up."""

    slot: Slot
    page: int
    row: int
    left: int
    """That of its currency sign, where that has a cell of its own."""
    number: Number | None = None

    @property
    def text(self) -> str:
        return self.slot.text

    @property
    def right(self) -> int:
        return self.slot.column + self.slot.width - 1

    @property
    def mark(self) -> Mark:
        return mark_of(self.slot, self.page, self.row)

    @property
    def may_be_year(self) -> bool:
        """Whether it is a number that could as well name a period: 2019, "2019 (1)", 20191231."""
        if self.number is None or self.slot.tag or self.number.sign or self.number.unit:
            return False
        value = self.number.value
        if is_year(value):
            return bool(WORDING["cell.year"].match(self.text))
        return len(value) == 8 and bool(WORDING["time.compact"].match(self.text))

    def part(self, text: str) -> "Piece":
        return self._replace(slot=self.slot._replace(text=text))


class Strip(NamedTuple):
    """A line's pieces from left to right."""

    pieces: Sequence[Piece]
    line: Line

    @property
    def numbers(self) -> list[Piece]:
        """Those that follow the label. What comes before a label is an index or a code."""
        first = next(
            (i for i, piece in enumerate(self.pieces) if not piece.number and is_wordy(piece)), None
        )
        after = [] if first is None else [piece for piece in self.pieces[first:] if piece.number]
        if after or (first and first == len(self.pieces) - 1 == 1 and self.pieces[0].left == 1):
            return after
        return [piece for piece in self.pieces if piece.number and piece.left > 1]


def is_wordy(piece: Piece) -> bool:
    """Whether a cell has words, and not a number or what stands in for one."""
    return piece.number is None and not WORDING["cell.blank"].fullmatch(piece.text)


def read_strips(sheet: Sheet, page: int, notation: Notation) -> list[Strip]:
    return [
        Strip(
            [Piece(slot, page, row, slot.column) for slot in line.slots]
            if line.paragraph or line.heading
            else list(_pieces(line.slots, page, row, notation)),
            line,
        )
        for row, line in enumerate(sheet.lines, 1)
    ]


def _pieces(slots: Sequence[Slot], page: int, row: int, notation: Notation) -> Iterator[Piece]:
    """Give each number the "$", ")" and "%" that are set in cells of their own."""
    sign: Slot | None = None
    index = 0
    while index < len(slots):
        slot, end = slots[index], index + 1
        while end < len(slots) and slots[end].text in _CLOSERS:
            end += 1
        whole = slot
        if end > index + 1:
            whole = slot._replace(text="".join(each.text for each in slots[index:end]))
        number = read_cell(whole, notation)
        if number is None and whole is not slot:
            whole, end, number = slot, index + 1, read_cell(slot, notation)
        if number is None and slot.tag:
            number = Number(slot.tag.value)
        if number and sign:
            yield Piece(whole, page, row, sign.column, number._replace(sign=sign.text))
        elif sign:
            yield Piece(sign, page, row, sign.column)
        taken = number and sign
        sign = slot if not number and WORDING["cell.currency"].fullmatch(slot.text) else None
        if not (taken or sign):
            yield Piece(whole, page, row, slot.column, number)
        index = end
    if sign:
        yield Piece(sign, page, row, sign.column)
