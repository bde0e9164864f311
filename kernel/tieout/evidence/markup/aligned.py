"""Tables that are drawn with nothing but spaces or tabs."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from tieout.evidence.markup.overhead import heading_over, names_columns
from tieout.evidence.markup.runs import (
    Band,
    Grid,
    Placed,
    Run,
    is_row,
    is_rule,
    runs_of,
    split_value,
    whole,
)

_LONGEST_GAP = 30
"""Lines with no number between two rows of a table."""
_TALLEST_HEADING = 8
_LINED_UP = 0.8
"""The share of full rows that must keep to the columns, for a place on the line to mean one."""
_CLEARLY = 0.6
"""How much nearer to one column than to any other a number must be."""


class _Row(NamedTuple):
    label: list[Run]
    cells: list[Run]


def aligned_tables(lines: Sequence[str]) -> Iterator[Grid]:
    runs = [[] if is_rule(line) else runs_of(line) for line in lines]
    floor = seen = 0
    for index in range(len(lines)):
        if index >= seen and is_row(runs[index]):
            rows = _rows_from(lines, runs, index)
            seen = rows[-1] + 1
            if grid := _by_tabs(lines, runs, rows, floor) or _by_spaces(lines, runs, rows, floor):
                yield grid
                floor = seen


def _rows_from(lines: Sequence[str], runs: Sequence[list[Run]], first: int) -> list[int]:
    rows, column = [first], next(run for run in runs[first][1:] if run.is_value)
    for index in range(first + 1, len(runs)):
        if index - rows[-1] > _LONGEST_GAP:
            break
        if not (each := runs[index]):
            continue
        # A number alone is a total, or after an empty line the number of the page.
        alone = len(each) == 1 and each[0].is_amount and each[0].right > column.left
        if is_row(each) or (alone and lines[index - 1].strip()):
            rows.append(index)
        elif _ends_table(each, column, tabbed="\t" in lines[first]):
            break
    return rows


def _ends_table(runs: Sequence[Run], column: Run, *, tabbed: bool) -> bool:
    """Prose does, and so do words over the numbers. A section's title is neither."""
    last = runs[-1]
    if len(runs) > 1 and (tabbed or last.right > column.left):
        return True
    reaches = not tabbed and (last.right > column.right or last.left >= column.left)
    return last.text.endswith((".", "。")) or (reaches and not last.text.isupper())


def _by_tabs(
    lines: Sequence[str], runs: Sequence[list[Run]], rows: Sequence[int], floor: int
) -> Grid | None:
    """A table with one tab between cells, which need not line up."""
    top = first = rows[0]
    if "\t" not in lines[first].strip():
        return None
    for index in range(first - 1, max(floor, first - _TALLEST_HEADING) - 1, -1):
        if "\t" in lines[index]:
            top = index
        elif top < first:
            break
    grid = {i: _tabbed(lines[i], runs[i]) for i in range(top, rows[-1] + 1) if runs[i]}
    # Tabs that only line cells up leave columns that no line fills, or two cells in one.
    fullest = {1} | {cell.column for cell in max(grid.values(), key=len)}
    fits = all(
        cell.column in fullest and cell.column != before.column
        for cells in grid.values()
        for before, cell in pairwise([Placed(0, 0, 0), *cells])
    )
    return grid if fits and len(grid) > 1 else None


def _tabbed(line: str, runs: Sequence[Run]) -> list[Placed]:
    tabs = [index for index, character in enumerate(line) if character == "\t"]
    return [Placed(run.start, run.end, bisect(tabs, run.start) + 1) for run in runs]


def _by_spaces(
    lines: Sequence[str], runs: Sequence[list[Run]], indexes: Sequence[int], floor: int
) -> Grid | None:
    """The fullest rows show where the columns are, or the heading does if it has more."""
    first = indexes[0]
    edge = runs[first][1].left
    rows = {index: _parted(runs[index], edge) for index in indexes}
    count = max(len(row.cells) for row in rows.values())
    full = [row.cells for row in rows.values() if len(row.cells) == count]
    columns = [_usual(cells) for cells in zip(*full, strict=True)]
    in_order: list[int | None] = list(range(count))
    lined_up = sum(_places(cells, columns) == in_order for cells in full) >= _LINED_UP * len(full)
    labels_end = max((row.label[-1].right for row in rows.values() if row.label), default=0)
    upward = range(first - 1, floor - 1, -1)
    above = next((runs[index] for index in upward[:_TALLEST_HEADING] if len(runs[index]) > 1), [])
    headings = [Band(run.left, run.right) for run in above if run.left >= labels_end]
    if len(headings) > count and not is_row(above):
        columns, lined_up = headings, True
    # With a number for each period in every row, their order says all, however ragged they are.
    by_order = len(full) == len(rows) and len(columns) == count and names_columns(above, count)
    if not (lined_up or by_order):
        return None
    grid = {index: [whole(runs[index])] for index in range(first, indexes[-1]) if runs[index]}
    for index, row in rows.items():
        label, cells = _with_long_label(row, columns)
        places = in_order if by_order else _places(cells, columns)
        placed = [
            Placed(run.start, run.end, place + 2)
            for run, place in zip(cells, places, strict=True)
            if place is not None
        ]
        if len({cell.column for cell in placed}) < len(cells):
            label, placed = [*label, *cells], []  # No number is put in a column by guess.
        grid[index] = [whole(label), *placed] if label else placed
    heading = heading_over(lines, runs, upward, columns, labels_end)
    return heading | grid if heading or len(full) > 1 else None


def _parted(runs: list[Run], edge: int) -> _Row:
    """A label may have two spaces in it, and a total may have no label."""
    if runs[0].is_value and runs[0].right > edge:
        return _Row([], runs)
    words = 1
    while not runs[words].is_value and runs[words].left - runs[words - 1].right <= 2:
        words += 1
    return _Row(runs[:words], runs[words:])


def _usual(cells: Sequence[Run]) -> Band:
    return Band(median_low(run.left for run in cells), median_low(run.right for run in cells))


def _with_long_label(row: _Row, columns: Sequence[Band]) -> _Row:
    if row.label and len(row.cells) < len(columns) and row.label[-1].right > columns[0].left:
        label, *value = split_value(row.label[-1])
        return _Row([*row.label[:-1], label], [*value, *row.cells])
    return row


def _places(cells: Sequence[Run], columns: Sequence[Band]) -> list[int | None]:
    """Each cell's column, or None where it stands between two."""
    places: list[int | None] = []
    for run in cells:
        nearest, *others = sorted((run.distance(band), n) for n, band in enumerate(columns))
        places.append(nearest[1] if not others or nearest[0] <= _CLEARLY * others[0][0] else None)
    return places
