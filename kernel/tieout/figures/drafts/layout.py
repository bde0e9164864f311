"""The words that stand around a cell of a draft's table."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise

from tieout.evidence.numbers import BLANKS, is_year
from tieout.figures.drafts.amounts import amounts
from tieout.ledger.papers import Block

_LONGEST_CAPTION = 200
_YEAR = re.compile(r"(?:19|20)\d\d")
_NUMBERED = re.compile(r"[(（]?\d+[.)）、]?")


@dataclass(frozen=True)
class Row:
    """A row of a table's body."""

    cells: Sequence[str]
    headings: Sequence[str]
    """What stands over each of its cells."""
    section: str
    captions: Sequence[str]
    """The short paragraphs that lead in to its table, the nearest first."""
    footnote: str

    def labels(self, cell: int) -> list[str]:
        """The cells that name the row, which are those before its first amount."""
        named = [each for each in self.cells[:cell] if each]
        if named and _NUMBERED.fullmatch(named[0]) and not is_year(named[0]):
            del named[0]
        count = next((at for at, each in enumerate(named) if at and not _names(each)), len(named))
        return named[:count]


def body_rows(blocks: Sequence[Block]) -> dict[int, Row]:
    """Each table's rows but its headings, by the index of their block."""
    rows: dict[int, Row] = {}
    for table, run in groupby(range(len(blocks)), lambda index: blocks[index].table):
        indexes = list(run)
        if table is not None:
            rows |= _body(blocks, indexes)
    return rows


def _body(blocks: Sequence[Block], indexes: Sequence[int]) -> Iterator[tuple[int, Row]]:
    first, after = indexes[0], indexes[-1] + 1
    captions = list(_asides(blocks[max(0, first - 2) : first][::-1]))
    footnote = next(_asides(blocks[after : after + 1]), "")
    width = max(len(blocks[index].cells) for index in indexes)
    headings, section, in_body = [""] * width, "", False
    for index in indexes:
        cells = [*blocks[index].cells, *[""] * width][:width]
        if not any(cells[1:]) and not amounts(cells[0]):
            if not any(headings):
                captions = [cells[0], *captions]
            else:
                section = cells[0]
        elif _heads(cells, headings, in_body=in_body):
            above = [""] * width if in_body else headings
            spread = [cells[0], *accumulate(cells[1:], _or_left)]
            headings = [" ".join(pair).strip() for pair in zip(above, spread, strict=True)]
            section, in_body = "", False
        else:
            in_body = True
            yield index, Row(cells, headings, section, captions, footnote)


def _or_left(left: str, cell: str) -> str:
    return cell or left


def _asides(blocks: Sequence[Block]) -> Iterator[str]:
    for block in blocks:
        if block.table is not None or len(block.cells[0]) > _LONGEST_CAPTION:
            return
        yield block.cells[0]
        if block.heading:
            return


def _heads(cells: Sequence[str], above: Sequence[str], *, in_body: bool) -> bool:
    """Under dated columns, only a run of years starts new ones: one such number is an amount."""
    if any(map(amounts, cells)):
        return False
    years = [int(year) for cell in cells[1:] for year in _YEAR.findall(cell)]
    if not in_body and not (years and any(map(_YEAR.search, above[1:]))):
        return True
    return len(years) > 1 and all(abs(one - other) <= 1 for one, other in pairwise(years))


def _names(cell: str) -> bool:
    worded = any(map(str.isalpha, cell)) and cell.lower() not in BLANKS
    return is_year(cell) or (worded and not amounts(cell))
