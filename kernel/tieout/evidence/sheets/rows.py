"""A sheet's lines, with each cell known for a number or for words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tieout.evidence.headings import WORDING
from tieout.evidence.numbers import is_year
from tieout.evidence.sheets.notation import Notation, Number, looks_numeric, read_cell
from tieout.evidence.sheets.sheet import Line, Sheet, Slot, mark_of
from tieout.ledger.figure import Mark

_CLOSERS = frozenset([")", "%", ")%", "%)", ") %", "）", "％"])


class Piece(NamedTuple):
    """A cell's text, or a part of it. Its columns count from 1 at its table's left edge."""

    slot: Slot
    page: int
    row: int
    left: int
    """That of its currency sign, where that has a cell of its own."""
    right: int
    number: Number | None = None

    @property
    def text(self) -> str:
        return self.slot.text

    @property
    def mark(self) -> Mark:
        return mark_of(self.slot, self.page, self.row)

    @property
    def is_wordy(self) -> bool:
        """Whether it has words, and not a number or what stands in for one."""
        return self.number is None and not WORDING["cell.blank"].fullmatch(self.text)

    @property
    def is_dash(self) -> bool:
        return not self.text.strip("-–—")

    @property
    def may_be_year(self) -> bool:
        """Whether it is a number that could as well name a period: 2019, "2019 (1)", 20191231."""
        if self.number is None or self.slot.tag or self.number.sign or self.number.unit:
            return False
        value = self.number.value.removesuffix(".0")
        if is_year(value):
            return bool(WORDING["cell.year"].match(self.text))
        return len(value) == 8 and bool(WORDING["time.compact"].match(self.text))

    def part(self, text: str) -> "Piece":
        return self._replace(slot=self.slot._replace(text=text))


class Strip(NamedTuple):
    """A line's pieces from left to right."""

    line: Line
    pieces: Sequence[Piece]
    numbers: Sequence[Piece]
    """Those that follow its label."""

    @classmethod
    def of(cls, line: Line, pieces: Sequence[Piece]) -> "Strip":
        label = next((index for index, piece in enumerate(pieces) if piece.is_wordy), len(pieces))
        # A number before the label is an index or a code, unless the words are only a comment.
        numbers = [piece for piece in pieces[label:] if piece.number]
        numbers = numbers or [piece for piece in pieces if piece.number and piece.left > 1]
        # Dashes with no label are a rule, or stand in a line of headings for those it lacks.
        labels = [piece for piece in pieces[:1] if piece.left <= 1 or _may_label(piece)]
        ruled = all(piece.is_dash for piece in (*labels, *numbers))
        return cls(line, pieces, () if ruled else numbers)

    @property
    def captions_form(self) -> bool:
        """Whether it is the line under a Chinese form's title, with its company, date and unit."""
        return any(WORDING["cell.caption"].search(piece.text) for piece in self.pieces)

    def cropped(self, left: int, right: float) -> "Strip":
        if self.captions_form:
            return self
        pieces = [
            piece._replace(left=piece.left - left + 1, right=piece.right - left + 1)
            for piece in self.pieces
            if left <= piece.left <= right
        ]
        return Strip.of(self.line, pieces)


def _may_label(piece: Piece) -> bool:
    return piece.is_wordy and not WORDING["cell.measure"].fullmatch(piece.text)


def _edges(sheet: Sheet) -> dict[int | None, int]:
    """Each table's column of labels. Where they are on the right, it lies before the first."""
    edges: dict[int | None, int] = {}
    mirrored: Counter[int | None] = Counter()
    for line in sheet.lines:
        if len(line.slots) > 1:
            first = line.slots[0]
            edges[line.table] = min(first.column, edges.get(line.table, first.column))
            backward = (
                not is_year(first.text)
                and looks_numeric(first.text)
                and looks_numeric(line.slots[1].text)
                and not looks_numeric(line.slots[-1].text)
            )
            mirrored[line.table] += 1 if backward else -1
    return {table: edge - (mirrored[table] > 0) for table, edge in edges.items()}


def read_strips(sheet: Sheet, page: int, notation: Notation) -> list[Strip]:
    edges = _edges(sheet)
    return [
        Strip(line, [Piece(slot, page, row, 1, 1) for slot in line.slots], ())
        if line.paragraph or line.heading
        else Strip.of(line, list(_pieces(line, page, row, edges.get(line.table, 1), notation)))
        for row, line in enumerate(sheet.lines, 1)
    ]


def _pieces(line: Line, page: int, row: int, edge: int, notation: Notation) -> Iterator[Piece]:
    """Give each number the currency sign that is set in a cell of its own."""
    cells = list(_cells(line.slots, notation))
    sign = None
    for index, (slot, number) in enumerate(cells, 1):
        left, right = slot.column - edge + 1, slot.column - edge + slot.width
        if sign and number:
            left, number = sign.column - edge + 1, number._replace(sign=sign.text)
        precedes = not number and index < len(cells) and cells[index][1]
        sign = slot if precedes and left > 1 and WORDING["cell.sign"].fullmatch(slot.text) else None
        if not sign:
            yield Piece(slot, page, row, left, right, number)


def _cells(slots: Sequence[Slot], notation: Notation) -> Iterator[tuple[Slot, Number | None]]:
    """Each cell with its number, which takes in a ")" or "%" from the cells after it."""
    index = 0
    while index < len(slots):
        slot, end = slots[index], index + 1
        while end < min(len(slots), index + 3) and slots[end].text in _CLOSERS:
            end += 1
        if end > index + 1:
            whole = slot._replace(text="".join(each.text for each in slots[index:end]))
            # In "2019 | %", the sign heads a column of its own.
            if not is_year(slot.text) and (number := read_cell(whole, notation)):
                yield whole, number
                index = end
                continue
        yield slot, read_cell(slot, notation) or (Number(slot.tag.value) if slot.tag else None)
        index += 1
