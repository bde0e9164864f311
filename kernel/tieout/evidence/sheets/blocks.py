"""Finding the blocks of numbers among a sheet's lines, and their columns."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import inf
from typing import NamedTuple

from tieout.evidence.captions import is_remark
from tieout.evidence.headings import WORDING
from tieout.evidence.headings.periods import is_about_time, read_times
from tieout.evidence.sheets.rows import Piece, Strip

_LONGEST_HEADING = 80
_MOST_ABREAST = 20
"""Tables side by side."""


class Span(NamedTuple):
    """The columns of the sheet that one column of numbers takes up."""

    left: int
    right: int


@dataclass(frozen=True)
class Block:
    """The lines from a table's first row of numbers to its last, and the text around them."""

    above: Sequence[Strip]
    body: Sequence[Strip]
    below: Sequence[Strip]

    @cached_property
    def spans(self) -> list[Span]:
        return _spans(self.body)

    @cached_property
    def _rights(self) -> list[int]:
        return [span.right for span in self.spans]

    def columns_of(self, piece: Piece) -> range:
        """The columns of numbers that a cell lies in or over."""
        first = last = bisect_left(self._rights, piece.left)
        while last < len(self.spans) and self.spans[last].left <= piece.right:
            last += 1
        return range(first, last)


def find_blocks(strips: Sequence[Strip]) -> list[Block]:
    return [part for block in _stacked(strips) for part in _abreast(block, _MOST_ABREAST)]


def _stacked(strips: Sequence[Strip]) -> list[Block]:
    runs: list[list[int]] = []
    run = _Run()
    for index, strip in enumerate(strips):
        if run.ends_at(strip):
            run = _Run()
        numbers = strip.numbers
        if numbers and not run.is_headed_by_years(strip, numbers):
            if not run.columns:
                runs.append([index, index])
            runs[-1][1] = index
            run.add(strip, numbers)
            continue
        if run.columns and (numbers or run.is_headed_anew(strip)):
            run = _Run()
        run.pass_over(strip)
    runs = [run for run in runs if not _is_stray(strips, *run)]
    edges = [[-1, -1], *runs, [len(strips), len(strips)]]
    return [
        Block(strips[before + 1 : first], strips[first : last + 1], strips[last + 1 : after])
        for (_, before), (first, last), (after, _) in zip(edges, runs, edges[2:], strict=False)
    ]


def _is_stray(strips: Sequence[Strip], first: int, last: int) -> bool:
    """One number with no heading over it is a page number, or a line such as "Version, 3"."""
    numbers = strips[first].numbers
    if first < last or len(numbers) > 1 or numbers[0].slot.tag:
        return False
    above = strips[max(0, first - 3) : first]
    return not any(piece.left > 1 for strip in above for piece in strip.pieces)


class _Run:
    """What has been seen of one table, going down the sheet."""

    def __init__(self) -> None:
        self.table: int | None = None
        self.columns: set[int] = set()
        """Those that have held a number."""
        self.width = 0
        self.headings: set[str] = set()
        self.dated = False
        self.headed = False
        self.spanned = False
        """Whether one name, such as a segment's, stands over all the headings."""
        self.named = 0
        """The cells in the last line of headings, if one of them heads the labels."""
        self.parted = False
        """Whether an empty line has come since the last numbers."""
        self.worded = False
        """Whether the last line was a row of words, which the next may go on with."""

    def ends_at(self, strip: Strip) -> bool:
        line = strip.line
        return bool(strip.pieces) and (line.paragraph or line.heading or line.table != self.table)

    def add(self, strip: Strip, numbers: Sequence[Piece]) -> None:
        self.table, self.parted, self.worded = strip.line.table, False, False
        self.width = max(self.width, len(numbers))
        for piece in numbers:
            self.columns.update((piece.left, piece.right))

    def pass_over(self, strip: Strip) -> None:
        if not strip.pieces:
            self.parted = True
            return
        self.table = strip.line.table
        texts = [piece.text for piece in strip.pieces if piece.left > 1]
        self.worded = bool(texts and self.columns)
        if texts and not self.columns:
            if not self.headings:
                self.spanned = len(strip.pieces) == 1 and not is_remark(texts[0])
            self.headings.update(piece.text for piece in strip.pieces)
            if len(texts) > 1 or not _has_label(strip, strip.pieces[-1]) or strip.numbers:
                self.dated = self.dated or any(read_times(text).dated for text in texts)
            self.named = len(strip.pieces) if strip.pieces[0].left <= 1 else 0
            self.headed = not any(map(is_about_time, texts))
            self.parted = False

    def is_headed_by_years(self, strip: Strip, numbers: Sequence[Piece]) -> bool:
        """Whether a line's numbers are the years that head its columns, and not amounts."""
        years = [piece for piece in numbers if piece.may_be_year]
        if not years or not all(piece.may_be_year or _is_footnote(piece) for piece in numbers):
            return False
        values = sorted({int(piece.number.value[:4]) for piece in years if piece.number})
        step = max((b - a for a, b in pairwise(values)), default=0)
        if step > 10:
            return False
        if len(years) > 1 and all(piece.text in self.headings for piece in strip.pieces):
            return True
        if not _has_label(strip, years[0]):
            # A total with no label may look like a year, but comes straight after its parts.
            spanning = len(years) > len(values) or (self.dated and 2 * len(years) <= self.width)
            return not self.columns or self.parted or step == 1 or spanning
        if WORDING["cell.of_dates"].search(strip.pieces[0].text) and (self.columns or self.dated):
            return False
        if self.parted and self.columns:
            return step == 1 or all(piece.text in self.headings for piece in years)
        if self.columns or self.dated:
            return step == 1 and (len(values) > 2 or (len(self.headings) < 3 and not self.columns))
        return not self.headed or (step == 1 and len(strip.pieces) > self.named)

    def is_headed_anew(self, strip: Strip) -> bool:
        """Whether words over the columns head more numbers, and are not a row such as "Rating"."""
        over = [
            piece
            for piece in strip.pieces
            if piece.left > 1
            and piece.is_wordy
            and not self.columns.isdisjoint(range(piece.left, piece.right + 1))
        ]
        if not over:
            # "Six months ended June 30:" gives the years above it another length.
            text = strip.pieces[0].text if len(strip.pieces) == 1 else ""
            return self.dated and is_about_time(text) and _gives_length(text)
        dated = [read_times(piece.text).dated for piece in over]
        if not _has_label(strip, over[0]):
            if self.worded and not self.parted:
                return False
            timely = dated[0] or is_about_time(over[0].text)
            names = (self.parted or self.spanned) and not over[0].text.endswith((":", "："))
            return len(over) > 1 or timely or names
        if (len(over) > 1 or dated[0]) and all(piece.text in self.headings for piece in over):
            return True
        if sum(dated) > 1 or (dated[0] and is_about_time(over[0].text)):
            return self.parted or not WORDING["cell.of_dates"].search(strip.pieces[0].text)
        worded = all(
            piece.text[0].isalpha() and len(piece.text) < _LONGEST_HEADING for piece in over
        )
        return worded and (self.parted or (len(over) > 1 and not self.dated))


def _gives_length(text: str) -> bool:
    times = read_times(text)
    return bool(times.lengths) and not times.dated and bool(WORDING["time.ended"].search(text))


def _has_label(strip: Strip, first: Piece) -> bool:
    return any(
        piece.left < first.left
        and not is_remark(piece.text)
        and not WORDING["page.note_column"].match(piece.text)
        and not WORDING["cell.corner"].fullmatch(piece.text)
        for piece in strip.pieces
    )


def _is_footnote(piece: Piece) -> bool:
    return bool(WORDING["cell.footnote"].fullmatch(piece.text))


def _spans(body: Sequence[Strip]) -> list[Span]:
    """Columns are where numbers overlap from row to row, as a colspan may differ in each."""
    filled: dict[Span, list[Piece]] = defaultdict(list)
    for strip in body:
        for piece in strip.numbers:
            filled[Span(piece.left, piece.right)].append(piece)
    columns: list[tuple[Span, set[int], list[Piece]]] = []
    for span, pieces in sorted(filled.items(), key=lambda pair: (pair[0].right, -pair[0].left)):
        rows = {piece.row for piece in pieces}
        if columns and span.left <= columns[-1][0].right:
            last, taken, held = columns[-1]
            if taken.isdisjoint(rows):
                # A number that is set across several columns widens none of them.
                alone = len(columns) == 1 or span.left > columns[-2][0].right
                if alone:
                    wider = Span(min(last.left, span.left), span.right)
                    columns[-1] = wider, taken | rows, held + pieces
                continue
            span = Span(min(last.right + 1, span.right), span.right)
        columns.append((span, rows, pieces))
    longest = max(len(pieces) for *_, pieces in columns)
    return [
        span
        for span, _, pieces in columns
        if len(pieces) > longest / 2 or not all(map(_is_footnote, pieces))
    ]


def _abreast(block: Block, most: int) -> Iterator[Block]:
    """Part tables that stand side by side, such as assets and liabilities."""
    cut = _second_labels(block) if most > 1 else None
    if cut is None:
        yield block
        return
    strips = [*block.above, *block.body, *block.below]
    yield from _stacked([strip.cropped(0, cut - 1) for strip in strips])
    right = [strip.cropped(cut, inf) for strip in strips]
    for index, strip in enumerate(block.above):
        if len(strip.pieces) == 1 and not right[index].pieces:
            right[index] = strip  # A title over both.
    for part in _stacked(right):
        yield from _abreast(part, most - 1)


def _second_labels(block: Block) -> int | None:
    """A column of words between numbers, after an empty column or before the same headings."""
    words: Counter[int] = Counter()
    numbers: Counter[int] = Counter()
    for strip in block.body:
        numbers.update(piece.left for piece in strip.numbers)
        words.update(
            piece.left
            for piece in strip.pieces
            if strip.numbers[:1]
            and strip.numbers[0].left < piece.left < strip.numbers[-1].left
            and piece.is_wordy
            and any(map(str.isalpha, piece.text[:3]))
        )
    heads = [s.pieces for s in block.above[-4:] if len(s.pieces) > 1 and not s.captions_form]
    for column in sorted(words)[:_MOST_ABREAST]:
        named = [piece.text for pieces in heads for piece in pieces if piece.left == column]
        if words[column] <= numbers[column] or any(map(_is_no_label, named)):
            continue
        rows = (*heads, *(strip.pieces for strip in block.body))
        gutter = not any(p.left <= column - 1 <= p.right for pieces in rows for p in pieces)
        repeated = any(
            {p.text for p in pieces if 1 < p.left < column}
            & {p.text for p in pieces if p.left > column}
            for pieces in heads
        )
        if repeated or (gutter and words[column] > 1):
            return column
    return None


def _is_no_label(heading: str) -> bool:
    return bool(WORDING["page.note_column"].match(heading)) or read_times(heading).dated
