"""A file that has no pages, as rows of cells and paragraphs that are found by their addresses."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from tieout.errors import CheckError
from tieout.figures.verifier.numbers import cell_readings
from tieout.figures.verifier.wording import gist
from tieout.ledger.figure import Mark, Tag

MAX_COLUMNS = 16_384

_YEAR = re.compile(r"""(?:=?"|')?(?:19|20)\d\d(?:\.0)?(?![\d.,%])""")


@dataclass(frozen=True, slots=True)
class Spot:
    """A cell or a paragraph that is not empty. Rows and columns count from 0, both ends in."""

    text: str
    top: int
    bottom: int
    left: int = 0
    right: int = MAX_COLUMNS
    stored: bool = False
    """The file stores a number, so its text is in no locale."""
    tags: tuple[Tag, ...] = ()

    @property
    def is_number(self) -> bool:
        return bool(self.stored or self.tags or cell_readings(self.text))

    @property
    def is_amount(self) -> bool:
        """A bare year is not one, since it may be a heading."""
        return self.is_number and not _YEAR.match(self.text.replace(" ", ""))

    def distance(self, other: "Spot") -> int:
        """How many columns lie between the two, plus one; zero where they overlap."""
        return max(0, self.left - other.right, other.left - self.right)


@dataclass
class Row:
    table: Hashable
    """Which table it is a row of. A paragraph has None."""
    spots: list[Spot] = field(default_factory=list)
    ragged: bool = False
    """Its cells are set apart by white space, and may not line up with those of other rows."""

    @cached_property
    def has_amounts(self) -> bool:
        is_row = self.table is not None
        return is_row and (
            any(spot.is_amount for spot in self.spots) or self._only_look_like_years()
        )

    def _only_look_like_years(self) -> bool:
        """After a label, a lone 1969 is an amount, and so are 1969 and 1966."""
        numbers = [spot for spot in self.spots if spot.is_number]
        if not numbers or self.spots[0] is numbers[0] or len(self.spots) > len(numbers) + 1:
            return False
        years = {int(re.sub(r"\D", "", spot.text)[:4]) for spot in numbers}
        return not 0 < max(years) - min(years) < len(years)


Finder = Callable[[str], Iterable[Spot]]
"""From an address to what stands there. A block of HTML may hold more than one paragraph."""


class Grid:
    def __init__(self, rows: Sequence[Row], find: Finder, *, continental: bool = False) -> None:
        self.rows = rows
        self._find = find
        self._continental = continental
        self._points: dict[Hashable, Counter[str]] = {}

    def holding(self, mark: Mark, what: str) -> Sequence[Spot]:
        if spots := list(self._find(mark.at or "")):
            return spots
        raise CheckError(f"nothing is written where {what} is marked.")

    def at(self, mark: Mark, what: str, *, in_part: bool = False) -> Spot:
        """What stands at a mark's address, which must spell its text or, if allowed, contain it."""
        spots, wanted = self.holding(mark, what), gist(mark.text)
        for spot in spots:
            if wanted in gist(spot.text) if in_part else wanted == gist(spot.text):
                return spot
        raise CheckError(f"{what} reads {spots[0].text[:200]!r}, not {mark.text[:200]!r}.")

    @cached_property
    def text(self) -> str:
        return "\n".join(spot.text for row in self.rows for spot in row.spots)

    def table_of(self, spot: Spot) -> Sequence[Row]:
        return self._tables[self.rows[spot.top].table]

    def tagged_with(self, spot: Spot) -> Sequence[Spot]:
        """The tagged cells of a spot's table."""
        return self._tagged.get(self.rows[spot.top].table, ())

    def decimal_signs(self, spot: Spot) -> set[str]:
        """The signs that a spot such as "1.234" may be read with, going by the other numbers.

        Its own table speaks first, and then the file. Where neither does, the sign is a point,
        unless the file's separator is one that leaves the comma free.
        """
        for table in (self.rows[spot.top].table, ...):
            if table not in self._points:
                self._points[table] = _points(self.rows if table is ... else self._tables[table])
            if counts := self._points[table]:
                return {sign for sign, count in counts.items() if 2 * count > counts.total()}
        return {".", ","} if self._continental else {"."}

    @cached_property
    def _tagged(self) -> dict[Hashable, list[Spot]]:
        return {
            table: [spot for row in rows for spot in row.spots if spot.tags]
            for table, rows in self._tables.items()
        }

    @cached_property
    def _tables(self) -> dict[Hashable, list[Row]]:
        tables: dict[Hashable, list[Row]] = {}
        for row in self.rows:
            tables.setdefault(row.table, []).append(row)
        return tables


def _points(rows: Iterable[Row]) -> Counter[str]:
    """How many numbers can be read with only the one decimal sign, or only the other."""
    texts = (spot.text for row in rows for spot in row.spots[1:] if not spot.stored)
    signed = (cell_readings(text) for text in texts if "," in text or "." in text)
    return Counter(sign for signs in signed if len(signs) == 1 for sign in signs)
