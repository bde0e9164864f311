"""Hold a cell's column and basis to the words of its heading, in any format."""

import re
from collections.abc import Iterable

from tieout.errors import CheckError
from tieout.figures.verifier import wording
from tieout.figures.verifier.wording import gist
from tieout.ledger.figure import Period, TiedCell

LONGEST_HEADING = 40
"""A longer phrase is a title or a sentence that happens to cross the column."""

_RUNNING_HEAD = re.compile(r"(?:报告|年报)(?:全文|正文)?$|(?:annual|interim|quarterly)report")
_READERS = (wording.years, wording.days, wording.lengths, wording.compelled)


def check_heading(cell: TiedCell, printed: str) -> None:
    if any(gist(word) not in gist(printed) for word in cell.column.split()):
        raise CheckError(f"its column is headed {printed[:200]!r}, not {cell.column[:200]!r}.")


def says_more(whole: str, part: str) -> bool:
    return any(read(whole) != read(part) for read in _READERS)


def are_alike(one: str, other: str) -> bool:
    """Whether two pieces of heading tell the same sort of thing, and differ."""
    return gist(one) != gist(other) and any(read(one) and read(other) for read in _READERS)


def check_nearer(period: Period | None, text: str) -> None:
    """A heading governs only as far down as the next line of years."""
    years = set() if _RUNNING_HEAD.search(gist(text)) else wording.years(text)
    if period and years and not years & {period.year, period.end and period.end.year}:
        raise CheckError(f"a nearer heading, {text!r}, stands over it.")


def check_unmarked(cell: TiedCell, text: str) -> None:
    """A claim must not hide "Restated" or "Three Months Ended" by leaving it unmarked."""
    marked = "".join(gist(mark.text) for mark in cell.column_marks)
    if gist(text) in marked or _RUNNING_HEAD.search(gist(text)):
        return
    lengths = wording.lengths(text) - {12}
    if wording.compelled(text) not in (None, cell.basis) or (
        lengths and cell.period and cell.period.months not in lengths
    ):
        raise CheckError(f"its heading also says {text!r}.")


def check_basis(cell: TiedCell, heading: str, around: Iterable[str]) -> None:
    # Labels use these words in passing ("translation adjustments"), so only an opening one counts.
    by_label = re.match(r"adjusted|nongaap|nonifrs", gist(cell.row))
    compelled = "adjusted" if by_label else wording.compelled(heading)
    words = [cell.row, heading, cell.table, *cell.section]
    if cell.basis == "adjustment":
        # A reconciling item is known by the table that it stands in, and not by its own words.
        words += around
    if cell.basis != compelled and (compelled or not wording.permits(" ".join(words), cell.basis)):
        raise CheckError(f"its label and heading say {compelled or 'reported'}, not {cell.basis}.")
