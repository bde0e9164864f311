"""The survey of an Office Open XML workbook."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce
from io import BytesIO
from typing import IO, TYPE_CHECKING
from zipfile import ZipFile

from tieout.evidence.sheets.sheet import a1
from tieout.evidence.sheets.surveys.survey import (
    PLAIN,
    Shown,
    Survey,
    attribute,
    elements,
    shown_by,
)

if TYPE_CHECKING:
    from lxml.etree import _Element

# ECMA-376 part 1, 18.8.30. The currency of formats 5 to 8 is the reader's own, so none is taken.
_BUILT_IN = {
    **dict.fromkeys(["1", "3", "5", "6", "37", "38", "41", "42"], "0"),
    **dict.fromkeys(["2", "4", "7", "8", "39", "40", "43", "44"], "0.00"),
    "9": "0%",
    "10": "0.00%",
}
_ADDRESS = re.compile(r"([A-Za-z]{1,3})(\d{1,7})")


def survey(data: bytes, name: str) -> Survey:
    found = Survey(name)
    with ZipFile(BytesIO(data)) as archive:
        parts = {part.lower().replace("\\", "/"): part for part in archive.namelist()}

        def opened(path: str) -> IO[bytes]:
            part = parts.get("xl/" + path.lower().removeprefix("/").removeprefix("xl/"))
            return archive.open(part) if part else BytesIO(b"<none/>")

        targets = {
            link.get("Id"): link.get("Target", "")
            for link in elements(opened("_rels/workbook.xml.rels"), "Relationship")
        }
        styles = _styles(opened("styles.xml"))
        lengths = [_length(item) for item in elements(opened("sharedStrings.xml"), "si")]
        results: list[dict[str, str]] = []
        for sheet in elements(opened("workbook.xml"), "sheet"):
            found.begin(sheet.get("name", ""))
            part = opened(targets[attribute(sheet, "id")])
            results.append(_survey_sheet(part, found, styles, lengths))
        stale = any(
            calculation.get("fullCalcOnLoad") in ("1", "true")
            for calculation in elements(opened("workbook.xml"), "calcPr")
        )
    # A library that cannot calculate writes 0 for each result, and asks Excel to redo them all.
    if stale and not any("other" in each for each in results):
        for surveyed, each in zip(found.sheets, results, strict=True):
            surveyed.uncalculated = surveyed.uncalculated or each.get("0")
    return found


def _styles(part: IO[bytes]) -> list[Shown]:
    codes, styles = dict(_BUILT_IN), []
    for group in elements(part, "numFmts", "cellXfs"):
        for each in group.iterfind("{*}numFmt"):
            codes[each.get("numFmtId", "")] = each.get("formatCode", "")
        for style in group.iterfind("{*}xf"):
            alignment = style.find("{*}alignment")
            indent = 0 if alignment is None else int(alignment.get("indent", "0"))
            styles.append(shown_by(codes.get(style.get("numFmtId", ""), ""), indent))
    return styles


def _length(element: "_Element") -> int:
    return sum(map(len, element.itertext()))


def _survey_sheet(
    part: IO[bytes], found: Survey, styles: Sequence[Shown], lengths: Sequence[int]
) -> dict[str, str]:
    """Give the addresses of the first formula whose result is "0", and of the first "other"."""
    results: dict[str, str] = {}
    for row, column, cell in _cells(part):
        children = {str(child.tag).rpartition("}")[2]: child for child in cell}
        kind = cell.get("t")
        value = children["v"].text if "v" in children else None
        if "f" in children:
            if value is None and not (kind == "str" and "v" in children) and "is" not in children:
                found.uncalculated(row, column)
            else:
                results.setdefault("0" if value == "0" else "other", a1(column, row))
        if value is None and "is" not in children and "v" not in children:
            continue
        style = int(cell.get("s", "0"))
        shown = styles[style] if style < len(styles) else PLAIN
        length = lengths[int(value)] if kind == "s" and value else 0
        found.count(row, column, Shown(error=value) if kind == "e" else shown, length)
    return results


def _cells(part: IO[bytes]) -> Iterator[tuple[int, int, "_Element"]]:
    """A row or cell with no address follows the one before it."""
    number = 0
    for line in elements(part, "row"):
        number, column = int(line.get("r", number + 1)), 0
        for cell in line:
            address = _ADDRESS.fullmatch(cell.get("r", ""))
            if cell.get("r") and not address:
                raise ValueError("a cell's address is out of range")
            column = _column(address[1]) if address else column + 1
            if len(cell):
                yield int(address[2]) if address else number, column, cell


@lru_cache(maxsize=1024)
def _column(letters: str) -> int:
    return reduce(lambda total, letter: 26 * total + ord(letter) - ord("A") + 1, letters.upper(), 0)
