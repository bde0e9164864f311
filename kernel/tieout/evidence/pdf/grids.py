"""Finding blocks of aligned numbers among a page's lines, by geometry."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from tieout.evidence import numbers
from tieout.evidence.headings import WORDING
from tieout.evidence.headings.periods import is_about_time, read_times
from tieout.evidence.pdf.lines import Entry, Line

_LONGEST_BREAK = 9
"""Lines without numbers that a table may hold in a row. Descriptions of stock run long."""
_WIDEST_GAP = 7
"""In ems, between two lines of one table."""


class Span(NamedTuple):
    """The width that a column's numbers take up."""

    left: float
    right: float

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    def overlap(self, left: float, right: float) -> float:
        """The width in common, which is negative by the distance between if there is none."""
        return min(self.right, right) - max(self.left, left)


@dataclass(frozen=True)
class Grid:
    """The lines from a table's first row of numbers to its last, and the text around them."""

    above: tuple[Line, ...]
    body: tuple[Line, ...]
    below: tuple[Line, ...]
    spans: tuple[Span, ...]

    def entries(self, line: Line) -> list[Entry | None]:
        """A line's entries, one for each column."""
        placed: list[Entry | None] = [None] * len(self.spans)
        for entry in line.entries:
            overlaps = [span.overlap(entry.phrase.left, entry.phrase.right) for span in self.spans]
            placed[overlaps.index(max(overlaps))] = entry
        return placed


def find_grids(page: Sequence[Line]) -> list[Grid]:
    lines = [_as_text(line) if _is_heading(line) else line for line in without_furniture(page)]
    blocks: list[list[int]] = []
    for index, line in enumerate(lines):
        if not line.entries:
            continue
        if blocks and not _breaks(
            lines[blocks[-1][0] : blocks[-1][-1] + 1], lines[blocks[-1][-1] : index + 1]
        ):
            blocks[-1].append(index)
        else:
            blocks.append([index])
    # One stray number is a page number or part of a sentence, not a table.
    blocks = [block for block in blocks if sum(len(lines[index].entries) for index in block) > 1]
    edges = [[-1], *blocks, [len(lines)]]
    return [
        _grid(
            lines[before[-1] + 1 : block[0]],
            lines[block[0] : block[-1] + 1],
            lines[block[-1] + 1 : after[0]],
        )
        for before, block, after in zip(edges, blocks, edges[2:], strict=False)
    ]


def without_furniture(lines: Sequence[Line]) -> list[Line]:
    """Drop the page numbers and running links at the head and foot of a page."""
    kept = []
    for index, line in enumerate(lines):
        at_edge = index < 3 or index >= len(lines) - 3
        if not (at_edge and _is_furniture(line, lines[index - 1] if index else None)):
            kept.append(line)
    return kept


def _is_furniture(line: Line, previous: Line | None) -> bool:
    if WORDING["page.furniture"].search(line.text):
        return True
    folio = (
        len(line.entries) == 1
        and line.entries[0].phrase.text.isdigit()
        and len(line.entries[0].value) < 4
    )
    return folio and (previous is None or line.baseline - previous.baseline > 3 * line.size)


def _is_heading(line: Line) -> bool:
    """Whether a line's numbers are the years that head its columns."""
    years = [
        entry for entry in line.entries if numbers.is_year(entry.phrase.text) and not entry.sign
    ]
    if not years:
        return False
    values = [int(entry.value) for entry in years]
    others = [entry for entry in line.entries if entry not in years]
    footnotes = all(len(entry.phrase.text) == 3 and entry.phrase.text[0] == "(" for entry in others)
    return footnotes and max(values) - min(values) <= 10


def _as_text(line: Line) -> Line:
    return replace(line, label=line.words, entries=())


def _breaks(block: Sequence[Line], stretch: Sequence[Line]) -> bool:
    """Whether what lies between two rows of numbers, both given, ends the table."""
    between = stretch[1:-1]
    if len(between) > _LONGEST_BREAK:
        return True
    if any(b.baseline - a.baseline > _WIDEST_GAP * a.size for a, b in pairwise(stretch)):
        return True
    if not between:
        return False
    if sum(len(line.entries) for line in block) == 1 and len(stretch[-1].entries) > 1:
        return True
    fullest = max((*block, stretch[-1]), key=lambda line: len(line.entries))
    first, last = fullest.entries[0].phrase, fullest.entries[-1].phrase
    prose = [
        line
        for line in between
        if line.words[0].left < first.left and line.words[-1].right > last.left
    ]
    return (
        len(prose) > 1
        or any(WORDING["page.footnote"].search(line.text) for line in between)
        or any(_heads_columns(line, first.left) for line in between)
    )


def _heads_columns(line: Line, left: float) -> bool:
    return any(
        phrase.right > left
        and phrase.left > left - 12 * line.size
        and (
            is_about_time(phrase.text) or (len(phrase.words) < 6 and read_times(phrase.text).dated)
        )
        for phrase in line.phrases
    )


def _grid(above: Sequence[Line], body: Sequence[Line], below: Sequence[Line]) -> Grid:
    spans = _spans(body)
    return Grid(
        tuple(map(_as_text, above)),
        tuple(_within(line, spans[0]) for line in body),
        tuple(map(_as_text, below)),
        tuple(spans),
    )


def _spans(body: Sequence[Line]) -> list[Span]:
    """Columns are where numbers overlap from row to row."""
    columns: list[tuple[Span, set[int]]] = []
    placed = [(entry.phrase, row) for row, line in enumerate(body) for entry in line.entries]
    for phrase, row in sorted(placed, key=lambda pair: pair[0].left):
        if columns and phrase.left < columns[-1][0].right:
            span, rows = columns[-1]
            columns[-1] = Span(span.left, max(span.right, phrase.right)), rows | {row}
        else:
            columns.append((Span(phrase.left, phrase.right), {row}))
    merged = columns[:1]
    for span, rows in columns[1:]:
        # A centred dash may stand clear of the digits in its own column.
        last, last_rows = merged[-1]
        if span.left - last.right < 1.5 * body[0].size and not rows & last_rows:
            merged[-1] = Span(last.left, span.right), rows | last_rows
        else:
            merged.append((span, rows))
    while len(merged) > 1 and _is_stray(*merged[0], body):
        merged.pop(0)
    return [span for span, _ in merged]


def _is_stray(span: Span, rows: set[int], body: Sequence[Line]) -> bool:
    """Whether numbers lie among the labels, as a year does that is wrapped to a line of its own."""
    reaching = sum(
        bool(line.entries and line.label) and line.label[-1].right > span.left for line in body
    )
    return reaching >= len(rows)


def _within(line: Line, first: Span) -> Line:
    """Give the label back any numbers that are left of the first column."""
    strays = [entry for entry in line.entries if entry.phrase.right < first.left]
    if not strays:
        return line
    label = tuple(word for word in line.words if word.right <= strays[-1].phrase.right)
    return replace(line, label=label, entries=line.entries[len(strays) :])
