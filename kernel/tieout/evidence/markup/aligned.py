"""Tables that are drawn with nothing but spaces or tabs."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from tieout.evidence.headings.periods import is_about_time, read_times
from tieout.evidence.markup.runs import Run, is_rule, runs_of, split_value

_LONGEST_GAP = 8
"""Lines with no number between two rows of a table."""
_TALLEST_HEADING = 8
_MOST_COLUMNS = 200
_OFF_CENTRE = 4
"""Characters by which a heading may miss the middle of the columns that it spans."""


class Placed(NamedTuple):
    """A cell, by its code points in the line and its columns in the table."""

    start: int
    end: int
    column: int
    width: int = 1


Grid = dict[int, list[Placed]]
"""A table's cells, by the index of their line."""


class _Band(NamedTuple):
    """The stretch of the page that a column takes up."""

    left: int
    right: int


def aligned_tables(lines: Sequence[str]) -> Iterator[Grid]:
    runs = [[] if is_rule(line) else runs_of(line) for line in lines]
    # Each way of reading looks at a row once, so that time is linear in the rows.
    floor = untried_by_tabs = untried_by_position = 0
    for index, line in enumerate(lines):
        if index < floor or not _is_row(runs[index]):
            continue
        grid = None
        if index >= untried_by_tabs and "\t" in line.strip():
            tabbed = _following_rows(lines, runs, index)
            grid, untried_by_tabs = _by_tabs(lines, runs, tabbed, floor), tabbed[-1] + 1
        if not grid and index >= untried_by_position:
            rows, bands = _body(runs, index)
            grid, untried_by_position = _by_position(lines, runs, rows, bands, floor), max(rows) + 1
        ragged = _by_order(runs, index, floor)
        if ragged and not (
            grid and _columns(grid) == _columns(ragged) and max(grid) >= max(ragged)
        ):
            grid = ragged
        if grid:
            yield grid
            floor = max(grid) + 1


def _is_row(runs: Sequence[Run]) -> bool:
    """Whether a line has numbers after a gap, and they are not the years over the columns."""
    values = [run.text for run in runs[1:] if run.is_value]
    years = all(len(text) == 4 and is_about_time(text) for text in values)
    return bool(values) and not years and len(runs) <= _MOST_COLUMNS


def _columns(grid: Grid) -> set[int]:
    return {cell.column for cells in grid.values() for cell in cells}


def _by_order(runs: Sequence[list[Run]], first: int, floor: int) -> Grid | None:
    """A table that does not line up, but has a number in every row for each of its periods."""
    size = len(runs[first])
    heading = runs[first - 1] if first > floor else []
    periods = [run for run in heading if is_about_time(run.text)]
    if len(periods) != size - 1 or periods != heading[-len(periods) :] or len(heading) > size:
        return None
    end = first
    while end < len(runs) and _is_row(runs[end]):
        if len(runs[end]) != size or not all(run.is_value for run in runs[end][1:]):
            return None
        end += 1
    return {
        index: [
            Placed(run.start, run.end, column)
            for column, run in enumerate(runs[index], size - len(runs[index]) + 1)
        ]
        for index in range(first - 1, end)
    }


def _by_tabs(
    lines: Sequence[str], runs: Sequence[list[Run]], rows: Sequence[int], floor: int
) -> Grid | None:
    """A table with one tab between cells, which need not line up."""
    first = rows[0]
    top = first
    for index in range(first - 1, max(floor, first - _TALLEST_HEADING) - 1, -1):
        if "\t" in lines[index]:
            top = index
        elif top < first:
            break
    grid = {i: _tabbed(lines[i], runs[i]) for i in range(top, rows[-1] + 1) if runs[i]}
    # Tabs that only line cells up leave columns that no row fills, or two cells in one.
    fullest = {1} | {cell.column for cell in max((grid[row] for row in rows), key=len)}
    apart = all(a.column < b.column for cells in grid.values() for a, b in pairwise(cells))
    return grid if apart and _columns(grid) <= fullest else None


def _following_rows(lines: Sequence[str], runs: Sequence[list[Run]], first: int) -> list[int]:
    rows = [first]
    for index in range(first + 1, len(lines)):
        if "\t" in lines[index].strip() and _is_row(runs[index]):
            rows.append(index)
        elif len(runs[index]) > 1 or index - rows[-1] > _LONGEST_GAP:
            break
    return rows


def _tabbed(line: str, runs: Sequence[Run]) -> list[Placed]:
    tabs = [index for index, character in enumerate(line) if character == "\t"]
    return [Placed(run.start, run.end, bisect(tabs, run.start) + 1) for run in runs]


def _by_position(
    lines: Sequence[str],
    runs: Sequence[list[Run]],
    rows: dict[int, list[Run]],
    bands: Sequence[_Band],
    floor: int,
) -> Grid | None:
    """A table whose columns line up."""
    first = min(rows)
    if len(bands) > 2 * max(map(len, rows.values())):
        return None
    grid = {index: [_in_band(run, bands) for run in each] for index, each in rows.items()}
    labels = {i: runs[i] for i in range(first, max(rows)) if runs[i] and i not in rows}
    grid |= {index: [_whole(each)] for index, each in labels.items()}
    heading = _heading(lines, runs, range(first - 1, floor - 1, -1), bands)
    return heading | grid if heading or len(rows) > 1 else None


def _body(runs: Sequence[list[Run]], first: int) -> tuple[dict[int, list[Run]], list[_Band]]:
    """The rows from the first on, for as long as they keep the columns apart."""
    rows = {first: runs[first]}
    bands = [_Band(run.left, run.right) for run in runs[first]]
    last = first
    for index in range(first + 1, len(runs)):
        if index - last > _LONGEST_GAP:
            break
        if not (each := runs[index]):
            continue
        if len(each) > 1 and each[0].left < bands[0].right <= bands[1].left < each[0].right:
            each = _with_long_label(each, bands)
        bare = len(each) == 1 and each[0].is_value and each[0].right > bands[1].left
        if _is_row(each) or (bare and not is_about_time(each[0].text)):
            if (widened := _widen(bands, each)) is None:
                break
            rows[index], bands, last = each, widened, index
        elif _ends_table(each, bands):
            break
    return rows, bands


def _with_long_label(runs: list[Run], bands: Sequence[_Band]) -> list[Run]:
    """A label may run into the first column, if the row's numbers all keep to theirs."""
    label, *values = *split_value(runs[0]), *runs[1:]
    if all(value.is_value and _touched(value, bands) for value in values):
        return [label._replace(right=min(label.right, bands[1].left)), *values]
    return runs


def _ends_table(runs: Sequence[Run], bands: Sequence[_Band]) -> bool:
    """A heading over the numbers does, and so does prose. A section's title does not."""
    if runs[-1].left >= bands[0].right and (len(runs) > 1 or not runs[0].text.isupper()):
        return True
    return runs[-1].right > bands[1].right and not runs[-1].text.isupper()


def _widen(bands: Sequence[_Band], runs: Sequence[Run]) -> list[_Band] | None:
    """The columns with one more row in them, or None if that row would join two of them."""
    widened: list[_Band] = []
    seen: set[bool] = set()
    # A label is in the first column however far it is indented.
    label = not runs[0].is_value and runs[0].left < bands[1].left
    spans = [(_Band(run.left, run.right), True) for run in runs]
    if label:
        spans[0] = (_Band(min(bands[0].left, runs[0].left), runs[0].right), True)
    for band, new in sorted([*((band, False) for band in bands), *spans]):
        if not widened or band.left >= widened[-1].right:
            widened.append(band)
            seen = {new}
        elif new in seen:
            return None
        else:
            widened[-1] = _Band(widened[-1].left, max(widened[-1].right, band.right))
            seen.add(new)
    return widened if len(widened) <= _MOST_COLUMNS else None


def _in_band(run: Run, bands: Sequence[_Band]) -> Placed:
    return Placed(run.start, run.end, _touched(run, bands)[0] + 1)


def _touched(run: Run, bands: Sequence[_Band]) -> list[int]:
    return [i for i, band in enumerate(bands) if run.left < band.right and band.left < run.right]


def _whole(runs: Sequence[Run]) -> Placed:
    return Placed(runs[0].start, runs[-1].end, 1)


def _heading(
    lines: Sequence[str], runs: Sequence[list[Run]], upward: range, bands: Sequence[_Band]
) -> Grid:
    """The lines over the columns, and any section titles between them and the first row."""
    titles: Grid = {}
    grid: Grid = {}
    for index in upward[: _LONGEST_GAP + _TALLEST_HEADING]:
        if not (each := runs[index]):
            if grid and not lines[index].strip():
                break
            continue
        if _is_row(each):
            break
        stub = [run for run in each if run.left < bands[0].right and run.middle < bands[1].left]
        over = each[len(stub) :]
        under = lines[index + 1]
        alone = len(each) == 1 and not (is_rule(under) and each[0].left >= bands[1].left)
        title = alone and _is_title(each[0], bands, lowest=not grid)
        if over and (not stub or stub[-1].right <= bands[1].left) and not title:
            cells = _over_columns(over, runs_of(under) if is_rule(under) else [], bands)
            if cells is None:
                break
            grid[index] = [_whole(stub), *cells] if stub else cells
        elif grid or (each[-1].right > bands[1].right and not each[-1].text.isupper()):
            break
        else:
            titles[index] = [_whole(each)]
    return grid and grid | titles


def _is_title(run: Run, bands: Sequence[_Band], *, lowest: bool) -> bool:
    """Whether words that are centred on the page only happen to be over the numbers."""
    if is_about_time(run.text) or (lowest and run.text.startswith("(")):
        return False
    return (
        run.left < bands[1].left - _OFF_CENTRE
        or len(_touched(run, bands)) > 1
        or (lowest and run.text.isupper())
    )


def _over_columns(
    runs: Sequence[Run], rules: Sequence[Run], bands: Sequence[_Band]
) -> list[Placed] | None:
    """Which columns each heading of a line is over, or None if two are over the same."""
    columns = bands[1:]
    if len(runs) > len(columns):
        return None
    spans = [_under(run, rules, runs, columns) for run in runs]
    share, spare = divmod(len(columns), len(runs))
    shares = [range(n * share, (n + 1) * share) for n in range(len(runs))]
    fair = not spare and all(
        s[0] in own and s[-1] in own for s, own in zip(spans, shares, strict=True)
    )
    if fair and len(runs) > 1 and all(map(_may_span, runs, spans)):
        spans = shares
    elif len(runs) == 1 and _may_span(runs[0], spans[0]):
        spans = [_centred(runs[0], spans[0], columns)]
    if any(before[-1] >= after[0] for before, after in pairwise(spans)):
        return None
    return [
        Placed(run.start, run.end, span[0] + 2, len(span))
        for run, span in zip(runs, spans, strict=True)
    ]


def _under(run: Run, rules: Sequence[Run], runs: Sequence[Run], columns: Sequence[_Band]) -> range:
    """The columns that a heading touches, or that the rule under it alone does, or the nearest."""
    for rule in rules:
        if [each for each in runs if rule.left <= each.middle <= rule.right] == [run]:
            run = rule if len(_touched(rule, columns)) > 1 and not run.is_value else run
            break
    touched = _touched(run, columns) or [
        min(range(len(columns)), key=lambda i: abs(sum(columns[i]) / 2 - run.middle))
    ]
    return range(touched[0], touched[-1] + 1)


def _may_span(run: Run, span: range) -> bool:
    """Whether it is wider than a column, or names a time and leaves the year to the next line."""
    return len(span) > 1 or (is_about_time(run.text) and not read_times(run.text).dated)


def _centred(run: Run, span: range, columns: Sequence[_Band]) -> range:
    """The most columns that a heading is in the middle of."""
    wider = (
        range(first, last + 1)
        for first in range(span[0] + 1)
        for last in range(span[-1], len(columns))
        if abs((columns[first].left + columns[last].right) / 2 - run.middle) <= _OFF_CENTRE
    )
    return max(wider, key=len, default=span)
