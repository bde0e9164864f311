"""A block's lines as labelled rows, and the headings that they stand under."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tieout.evidence.captions import is_remark
from tieout.evidence.headings import WORDING
from tieout.evidence.headings.periods import is_about_time
from tieout.evidence.outline import Item, is_blank_row
from tieout.evidence.sheets.blocks import Block
from tieout.evidence.sheets.rows import Piece, Strip

_COLUMN = 2
"""In ems, the indent of a label that is set one column further in."""
_CENTRED = 50
_LONGEST_SECTION = 300
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\xad\u200b-\u200f\ufeff]")


class Stub(NamedTuple):
    """A row, or a heading if it has no numbers."""

    pieces: Sequence[Piece]
    indent: float | None
    numbers: Sequence[Piece | None] = ()
    measure: Piece | None = None
    """Its cell in a column of units."""
    run_together: bool = False
    """Its table's labels are a program's names for its fields, such as "CostOfRevenue"."""

    @property
    def label(self) -> str:
        printed = " ".join(piece.text for piece in self.pieces)
        printed = unicodedata.normalize("NFC", _CONTROL.sub("", printed))
        printed = _HUMP.sub(" ", printed) if self.run_together else printed
        return WORDING["row.reference"].sub("", printed).strip(" :：") or printed

    def item(self) -> Item:
        return Item(self.label, self.indent, heading=not self.numbers)


def read_stubs(
    block: Block, lead: Sequence[Strip], spare: Sequence[Piece], first: int
) -> list[Stub]:
    """`spare` are the headings of other columns, and `first` is the first column of values."""
    edge = block.spans[first].left
    cited = {piece.left for piece in spare if WORDING["page.note_column"].match(piece.text)}
    units = {p.left for p in spare if p.left > 1 and WORDING["cell.unit_column"].fullmatch(p.text)}
    strips = [strip for strip in (*lead, *block.body) if strip.pieces]
    timed = {piece.left for piece in spare if WORDING["cell.time_column"].fullmatch(piece.text)}
    labels = [_labels(strip, edge, cited | units, timed) for strip in strips]
    if not any(labels):
        far = block.spans[-1].right
        labels = [[p for p in strip.pieces if p.left > far and p.is_wordy] for strip in strips]
    main = _main_column(labels)
    stubs: list[Stub] = []
    for strip, pieces in zip(strips, labels, strict=True):
        numbers = _numbers(strip, block)[first:]
        if not any(numbers):
            stubs += _heading(strip, pieces, edge)
            continue
        outer = [piece for piece in pieces[:-1] if piece.left < main]
        stubs += [Stub([piece], _indent(piece)) for piece in outer]
        own = pieces[len(outer) :]
        measures = (p for p in strip.pieces[1:] if p.left in units or _is_measure(p, edge))
        measure = next(measures, None)
        stub = Stub(own, _indent(own[0]) if own else None, numbers, measure)
        if stubs and _wraps(stubs[-1], stub):
            begun = stubs.pop()
            stub = stub._replace(pieces=[*begun.pieces, *own], indent=begun.indent)
        stubs.append(stub)
    if _are_run_together([piece.text for pieces in labels for piece in pieces]):
        stubs = [stub._replace(run_together=True) for stub in stubs]
    return _with_dimensions(stubs)


def _are_run_together(labels: Sequence[str]) -> bool:
    """A list of companies may have a PayPal or two."""
    humped = sum(label.isalnum() and bool(_HUMP.search(label)) for label in labels)
    return humped > max(2, len(labels) / 2)


def _labels(strip: Strip, edge: int, skipped: set[int], timed: set[int]) -> list[Piece]:
    pieces = [
        piece
        for piece in strip.pieces
        if piece.left < edge
        and piece.left not in skipped
        and (piece.number or piece.is_wordy or piece.left == 1)
        and (piece is strip.pieces[0] or not _is_measure(piece, edge))
        and not (piece.left > 1 and WORDING["cell.footnote"].fullmatch(piece.text))
    ]
    # A number before the words is an index or an account's code.
    named = [p for p in pieces if not p.number or p.may_be_year or p.left in timed]
    return named or pieces[-1:]


def _is_measure(piece: Piece, edge: int) -> bool:
    return piece.left < edge and bool(WORDING["cell.measure"].fullmatch(piece.text))


def _main_column(labels: Sequence[Sequence[Piece]]) -> int:
    """The column that most rows are labelled in. One before it that is less full groups them."""
    filled: dict[int, int] = defaultdict(int)
    for pieces in labels:
        for piece in pieces:
            filled[piece.left] += 1
    fullest = max(filled.values(), default=0)
    return min((left for left, count in filled.items() if count > 0.6 * fullest), default=0)


def _numbers(strip: Strip, block: Block) -> list[Piece | None]:
    placed: list[Piece | None] = [None] * len(block.spans)
    for piece in strip.numbers:
        columns = block.columns_of(piece)
        if len(columns) > 1:
            columns = block.columns_of(piece._replace(left=piece.right - piece.slot.width + 1))
        if len(columns) == 1:
            placed[columns.start] = piece
    return placed


def _heading(strip: Strip, labels: Sequence[Piece], edge: int) -> Iterator[Stub]:
    """A line with no numbers heads the rows below, unless it has something in their place."""
    rest = [piece for piece in strip.pieces if piece.left >= edge]
    if not labels and len(rest) == 1 and rest[0].is_wordy:
        yield Stub(rest, _CENTRED)
    if not labels or len(labels[0].text) > _LONGEST_SECTION or is_blank_row(labels[0].text):
        return
    if all(is_aside(piece.text) for piece in rest):
        yield Stub([*labels, *rest], _indent(labels[0]))


def is_aside(text: str) -> bool:
    return is_remark(text) and not is_about_time(text)


def _indent(piece: Piece) -> float:
    return piece.slot.indent + _COLUMN * piece.left


def _wraps(above: Stub, row: Stub) -> bool:
    """Whether a line with no numbers is the start of the next row's label."""
    if above.numbers or not row.pieces or above.pieces[-1].row != row.pieces[0].row - 1:
        return False
    begun, rest = above.pieces[-1].text, row.pieces[0].text
    if begun.endswith((":", "：")):
        return False
    lower = rest.split()[0].islower() and rest[0].islower() and not begun.islower()
    unclosed = begun.count("(") > begun.count(")")
    return lower or unclosed or bool(WORDING["row.unfinished"].search(begun))


def _with_dimensions(stubs: Sequence[Stub]) -> list[Stub]:
    """As EDGAR renders a statement, a heading for a segment holds until the next such heading."""
    kept: list[Stub] = []
    for stub, following in zip(stubs, [*stubs[1:], None], strict=True):
        if stub.numbers:
            kept.append(stub)
        elif not _is_scaffold(stub):
            opens = following is not None and _is_scaffold(following)
            member = WORDING["cell.member"].search(stub.label)
            kept.append(stub._replace(indent=0) if opens or member else stub)
    return kept


def _is_scaffold(stub: Stub) -> bool:
    return not stub.numbers and bool(WORDING["cell.line_items"].search(stub.pieces[0].text))
