"""The column that a value stands in, and which headings of a row above may be its own."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

from tieout.figures.verifier.grid import Grid, Row, Spot
from tieout.figures.verifier.wording import gist

CAPTION_ROWS = 12
"""How far above a table's headings its caption may begin."""

_MOST_BY_ORDER = 64
_NOTES = re.compile(r"notes?(?:no|ref)?|ref|附注.?|注释|行次")


class Column(NamedTuple):
    grid: Grid
    value: Spot
    edge: int
    """The last column of the row's label."""
    head: int
    """The row of the lowest heading, or the value's own if it has none."""
    start: int
    """Where the amounts begin, after the label and any column of note numbers."""

    @classmethod
    def of(cls, grid: Grid, value: Spot, edge: int, head: int) -> Self:
        titles = grid.rows[head].spots
        notes = [spot.right for spot in titles if _NOTES.fullmatch(gist(spot.text[:20]))]
        last = max([edge, *(right for right in notes[:1] if right < value.left)])
        later = (spot.left for spot in (*titles, *grid.rows[value.top].spots) if spot.left > last)
        return cls(grid, value, edge, head, min(later, default=last + 1))

    def over(self, row: Row) -> Sequence[Spot]:
        """The headings in a row that may be this column's.

        One that is not merged covers the blanks to its right, if the row's first heading is over
        the first amounts. Otherwise they are centred, and each covers the blanks nearest to it.
        """
        value = self.value
        if by_order := self._by_order(row):
            return by_order
        spots = [spot for spot in row.spots if spot.right >= self.start]
        if direct := [spot for spot in spots if not spot.distance(value)]:
            return direct
        if by_group := self._by_group(spots):
            return by_group
        before = [spot for spot in spots if spot.right < value.left][-1:]
        after = [spot for spot in spots if spot.left > value.right][:1]
        if before and spots[0].left <= self.start and not row.ragged:
            return before
        nearest = min((spot.distance(value) for spot in (*before, *after)), default=0)
        return [spot for spot in (*before, *after) if spot.distance(value) == nearest]

    def has_amount(self, row: Row) -> bool:
        return any(spot.is_amount and not spot.distance(self.value) for spot in row.spots[1:])

    def around(self, reach: int) -> Iterator[str]:
        """The words of its table, and of so many rows on either side."""
        rows = self.grid.rows[max(0, self.head - reach) : self.value.top + reach]
        yield from (spot.text for row in rows for spot in row.spots)

    def _by_group(self, spots: Sequence[Spot]) -> Sequence[Spot]:
        """Where the lowest headings repeat (2024, 2023, 2024, 2023), each run has one above."""
        titles = [spot for spot in self.grid.rows[self.head].spots if spot.right >= self.start]
        firsts = [title for title in titles if title.text == titles[0].text]
        if len(firsts) < 2 or len(firsts) != len(spots):
            return ()
        return [spots[max(0, sum(first.left <= self.value.right for first in firsts) - 1)]]

    def _by_order(self, row: Row) -> Sequence[Spot]:
        """Typed text need not line up, nor a table with the one whose headings it borrows."""
        own = self.grid.rows[self.value.top]
        if not row.ragged and row.table in (None, own.table):
            return ()
        amounts = [spot for spot in own.spots if spot.left > self.edge and spot.is_number]
        if len(row.spots) < len(self.grid.rows[self.head].spots) - 1:
            return ()
        if len(row.spots) - len(amounts) not in (0, 1) or len(amounts) > _MOST_BY_ORDER:
            return ()
        met = {next((s for s in row.spots if not s.distance(each)), None) for each in amounts}
        if None not in met and len(met) == len(amounts):
            return ()
        pairs = zip(reversed(amounts), reversed(row.spots), strict=False)
        return [heading for amount, heading in pairs if not amount.distance(self.value)]
