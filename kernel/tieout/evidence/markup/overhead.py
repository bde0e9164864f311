"""The lines over a table that is aligned by spaces, and the columns that each heading is over."""

from collections.abc import Sequence
from itertools import pairwise

from tieout.evidence.headings.periods import is_about_time, read_times
from tieout.evidence.markup.runs import Band, Grid, Placed, Run, is_row, is_rule, runs_of, whole

_TALLEST = 24
"""Lines, with the section titles and the empty ones."""
_OFF_CENTRE = 4
"""Characters by which a heading may miss the middle of the columns that it spans."""


def heading_over(
    lines: Sequence[str],
    runs: Sequence[list[Run]],
    upward: range,
    columns: Sequence[Band],
    labels_end: int,
) -> Grid:
    """With any section titles between it and the first row. Empty if there is no heading."""
    titles: Grid = {}
    grid: Grid = {}
    dated = False
    for index in upward[:_TALLEST]:
        if not (each := runs[index]):
            if dated and not lines[index].strip():
                break
            continue
        if is_row(each):
            break
        stub, over = _parted(each, columns, labels_end)
        under = runs_of(lines[index + 1]) if is_rule(lines[index + 1]) else []
        is_ruled = bool(under) and each[0].left >= columns[0].left
        if over and (len(each) > 1 or is_ruled or not _is_title(each[0], columns, dated)):
            if (cells := _over_columns(over, under, columns)) is None:
                break
            grid[index] = [whole(stub), *cells] if stub else cells
            dated = dated or len(over) > 1 or _is_dated(over[0])
        elif dated or (each[-1].right > columns[0].right and not each[-1].text.isupper()):
            break
        else:
            titles[index] = [whole(each)]
    return grid and grid | {index: cells for index, cells in titles.items() if index > min(grid)}


def names_columns(runs: Sequence[Run], count: int) -> bool:
    """Whether a line ends in one period for each column, and has no more than a title besides."""
    periods = [run for run in runs if _is_dated(run)]
    return len(periods) == count >= len(runs) - 1 and periods == list(runs[-count:])


def _parted(
    runs: list[Run], columns: Sequence[Band], labels_end: int
) -> tuple[list[Run], list[Run]]:
    """What stands over the labels, and what over the numbers. Prose runs on over both."""
    if len(runs) > 1 and names_columns(runs, len(columns)):
        return runs[: -len(columns)], runs[-len(columns) :]
    stub = [run for run in runs if run.left < labels_end and run.middle < columns[0].left]
    return (runs, []) if stub and stub[-1].right > columns[0].right else (stub, runs[len(stub) :])


def _is_dated(run: Run) -> bool:
    return read_times(run.text).dated


def _is_title(run: Run, columns: Sequence[Band], above_periods: bool) -> bool:
    """Whether words that are centred on the page only happen to be over the numbers."""
    if is_about_time(run.text) or (not above_periods and run.text.startswith("(")):
        return run.right <= columns[0].left - _OFF_CENTRE
    is_wide = run.left < columns[0].left - _OFF_CENTRE or len(run.touched(columns)) > 1
    return is_wide or (not above_periods and run.text.isupper())


def _over_columns(
    runs: Sequence[Run], rules: Sequence[Run], columns: Sequence[Band]
) -> list[Placed] | None:
    """None if two headings are over one column."""
    if len(runs) > len(columns):
        return None
    share, spare = divmod(len(columns), len(runs))
    shares = [range(n * share, (n + 1) * share) for n in range(len(runs))]
    spans = [_under(run, rules, runs, columns) for run in runs]
    if len(runs) == len(columns):
        in_order = [run.nearest(columns) for run in runs] == list(range(len(runs)))
        spans = shares if in_order or all(map(_is_dated, runs)) else spans
    elif len(runs) == 1 and _may_span(runs[0], spans[0]):
        spans = [_centred(runs[0], spans[0], columns)]
    elif not spare and all(map(_may_span, runs, spans)):
        is_fair = all(s[0] in own and s[-1] in own for s, own in zip(spans, shares, strict=True))
        spans = shares if is_fair else spans
    if any(before[-1] >= after[0] for before, after in pairwise(spans)):
        return None
    return [
        Placed(run.start, run.end, span[0] + 2, len(span))
        for run, span in zip(runs, spans, strict=True)
    ]


def _under(run: Run, rules: Sequence[Run], runs: Sequence[Run], columns: Sequence[Band]) -> range:
    """The columns that a heading touches, or that the rule under it alone does, or the nearest."""
    rule = next((rule for rule in rules if rule.left <= run.middle <= rule.right), None)
    if rule and sum(rule.left <= each.middle <= rule.right for each in runs) == 1:
        run = rule if len(rule.touched(columns)) > 1 else run
    touched = run.touched(columns) or [run.nearest(columns)]
    return range(touched[0], touched[-1] + 1)


def _may_span(run: Run, span: range) -> bool:
    """Whether it is wider than a column, or names a time and leaves the year to the next line."""
    return len(span) > 1 or (is_about_time(run.text) and not _is_dated(run))


def _centred(run: Run, span: range, columns: Sequence[Band]) -> range:
    """The most columns that a heading is in the middle of."""
    wider = (
        range(first, last + 1)
        for first in range(span[0] + 1)
        for last in range(span[-1], len(columns))
        if abs((columns[first].left + columns[last].right) / 2 - run.middle) <= _OFF_CENTRE
    )
    return max(wider, key=len, default=span)
