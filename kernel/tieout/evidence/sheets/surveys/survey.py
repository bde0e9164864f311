"""What a survey finds, and the limits that it holds a workbook to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import IO, TYPE_CHECKING, NamedTuple

from tieout.errors import InputError
from tieout.evidence.headings import WORDING
from tieout.evidence.sheets.sheet import MAX_CELLS, a1, too_many_cells

if TYPE_CHECKING:
    from lxml.etree import _Element

MAX_AREA = 10_000_000
"""Cells, full or empty, from A1 to the last row and column of every sheet."""
MAX_TEXT = 100_000_000

_LITERAL = re.compile(r'"[^"]*"|\\.|[_*].|\[[^]]*\]')
_SUFFIX = re.compile(r"(?:[\d#]|yy|YY)[,.]* ?([^\W\d_yY]+)[ )]*$")
_LOCALE = re.compile(r"\[\$([^-\]]*)[^]]*\]|\[[^]]*\]|[_*].")


class Shown(NamedTuple):
    """How a cell is formatted."""

    percent: bool = False
    """A hundred times its value is shown."""
    places: int | None = None
    sign: str | None = None
    abridged: bool = False
    indent: float = 0
    error: str | None = None
    suffix: str = ""
    """The letters that are shown after its digits, as in 2025E and $12m."""


PLAIN = Shown()


@lru_cache(maxsize=1024)
def shown_by(code: str, indent: float = 0) -> Shown:
    """Read a number format such as `"$"#,##0.0,,_);("$"#,##0.0,,)`."""
    digits = _LITERAL.sub("", code).partition(";")[0]
    words = _LOCALE.sub(r"\1", code.partition(";")[0]).replace("\\", "")
    sign = WORDING["cell.currency"].search(words) or re.search("%", words)
    decimals = re.search(r"\.([0#?]*)", digits)
    return Shown(
        percent="%" in digits,
        places=len(decimals[1]) if decimals else 0 if "0" in digits else None,
        sign=sign[0] if sign and "%" not in digits else None,
        abridged=bool(re.search(r"[0#],+(?![0#?,])", digits)),
        indent=indent,
        suffix=suffix_of(words) if '"' in code or "\\" in code else "",
    )


def suffix_of(shown: str) -> str:
    letters = _SUFFIX.search(shown.replace('"', ""))
    return letters[1] if letters else ""


@dataclass
class SheetSurvey:
    name: str
    shown: dict[tuple[int, int], Shown] = field(default_factory=dict)
    """By row and column, from 1, for the cells that are not plain."""
    merged: dict[tuple[int, int], tuple[int, int]] = field(default_factory=dict)
    """Each merged cell's height and width."""
    uncalculated: str | None = None
    """The address of its first formula that has no result."""
    rows: int = 0
    columns: int = 0


class Survey:
    def __init__(self, name: str) -> None:
        self._name = name
        self.sheets: list[SheetSurvey] = []
        self._cells = self._text = self._earlier_area = 0

    def begin(self, title: str) -> SheetSurvey:
        if self.sheets:
            self._earlier_area += self.sheets[-1].rows * self.sheets[-1].columns
        self.sheets.append(SheetSurvey(title))
        return self.sheets[-1]

    def count(self, row: int, column: int, shown: Shown, length: int = 0) -> None:
        """Take note of a cell that is not empty, whose text has so many characters."""
        sheet = self.sheets[-1]
        self._cells += 1
        self._text += length
        if self._cells > MAX_CELLS:
            raise too_many_cells(self._name)
        if self._text > MAX_TEXT:
            raise InputError(f"{self._name} has more than the limit of {MAX_TEXT:,} characters.")
        sheet.rows, sheet.columns = max(sheet.rows, row), max(sheet.columns, column)
        if self._earlier_area + sheet.rows * sheet.columns > MAX_AREA:
            raise InputError(
                f"{self._name} reaches as far as {self._place(row, column)}, which takes it past "
                f"the limit of {MAX_AREA:,} cells, full or empty. Clear any stray cell out there."
            )
        if shown != PLAIN:
            sheet.shown[row, column] = shown

    def uncalculated(self, row: int, column: int) -> None:
        sheet = self.sheets[-1]
        sheet.uncalculated = sheet.uncalculated or a1(column, row)

    def _place(self, row: int, column: int) -> str:
        return f"{self.sheets[-1].name}!{a1(column, row)}"


def elements(part: IO[bytes], *names: str) -> Iterator["_Element"]:
    """The elements of these local names, each dropped once it has been seen."""
    from lxml import etree

    tags = [f"{{*}}{name}" for name in names]
    for _, element in etree.iterparse(part, tag=tags, resolve_entities=False, no_network=True):
        yield element
        element.clear()
        parent = element.getparent()
        while parent is not None and element.getprevious() is not None:
            del parent[0]


def attribute(element: "_Element", name: str) -> str | None:
    """By its local name, as strict and transitional files have different namespaces."""
    return next((str(v) for k, v in element.items() if str(k).rpartition("}")[2] == name), None)
