"""Reread a cell's row label, and check that it is the label of the cell's own row."""

from collections.abc import Sequence

from tieout.errors import CheckError
from tieout.figures.verifier.grid import Grid, Spot
from tieout.figures.verifier.wording import gist, has_words
from tieout.ledger.figure import TiedCell


def check_row(cell: TiedCell, grid: Grid, value: Spot) -> int:
    """Return the last column of the label, to the right of which the amounts stand."""
    pieces = [grid.at(mark, "its row label") for mark in cell.row_marks]
    printed = " ".join(piece.text for piece in pieces)
    if gist(printed) != gist(cell.row):
        raise CheckError(f"its row is labelled {printed[:200]!r}, not {cell.row[:200]!r}.")
    before = [spot for spot in grid.rows[value.top].spots if spot.right < value.left]
    if not pieces:
        if before and has_words(before[0].text):
            raise CheckError("its row has a label, and none is recorded.")
        return min(spot.left for spot in (*before, value)) - 1
    own = [piece for piece in pieces if piece.top <= value.top <= piece.bottom]
    # A label follows its numbers only in a row that has no words before them.
    is_bare = not any(has_words(spot.text) for spot in before if not spot.is_number)
    if not own or any(piece.right >= value.left and not is_bare for piece in own):
        raise CheckError(f"the label {printed[:200]!r} is not on its row.")
    for piece in pieces:
        if piece not in own:
            _check_runs_on(grid, piece, value, len(pieces))
    edge = max((piece.right for piece in own if piece.right < value.left), default=-1)
    _check_not_superseded(grid, [spot for spot in before if spot.left > edge])
    return edge


def _check_runs_on(grid: Grid, piece: Spot, value: Spot, count: int) -> None:
    """A label may wrap onto rows that have no amounts of their own."""
    step = 1 if piece.top > value.top else -1
    if abs(piece.top - value.top) >= count or any(
        spot.is_amount and not spot.distance(value)
        for top in range(value.top + step, piece.top + step, step)
        for spot in grid.rows[top].spots
    ):
        raise CheckError(f"{piece.text[:200]!r} is the label of another row.")


def _check_not_superseded(grid: Grid, between: Sequence[Spot]) -> None:
    """Where two tables stand side by side, a second column of labels follows the first amounts."""
    first = next((index for index, spot in enumerate(between) if spot.is_amount), len(between))
    for spot in filter(_is_label, between[first:]):
        near = grid.rows[max(0, spot.top - 2) : spot.top + 3]
        alike = {s.text for row in near for s in row.spots if s.left == spot.left and _is_label(s)}
        if len(alike) > 2:
            raise CheckError(f"a nearer label, {spot.text[:200]!r}, stands on its row.")


def _is_label(spot: Spot) -> bool:
    return sum(map(str.isalpha, spot.text[:200])) > 3 and not any(map(str.isdigit, spot.text[:200]))
