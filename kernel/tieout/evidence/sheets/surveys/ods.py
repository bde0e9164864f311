"""The survey of an OpenDocument spreadsheet."""

import re
from io import BytesIO
from typing import TYPE_CHECKING
from zipfile import ZipFile

from tieout.evidence.headings import WORDING
from tieout.evidence.sheets.surveys.survey import (
    PLAIN,
    Shown,
    Survey,
    attribute,
    elements,
    suffix_of,
)

if TYPE_CHECKING:
    from lxml.etree import _Element

_ABRIDGES = 500
"""A number that is this many times what is shown of it is shown in thousands or more."""


def survey(data: bytes, name: str) -> Survey:
    found = Survey(name)
    with ZipFile(BytesIO(data)) as archive, archive.open("content.xml") as content:
        row, begun = 1, False
        for element in elements(content, "table-row", "table"):
            table = next(element.iterancestors("{*}table"), element)
            if not begun:
                found.begin(attribute(table, "name") or "")
                row = 1
            begun = table is not element
            if begun:
                rows = range(row, row + _count(element, "number-rows-repeated"))
                _survey_row(element, rows, found)
                row = rows.stop
    return found


def _count(element: "_Element", name: str) -> int:
    return int(attribute(element, name) or 1)


def _survey_row(line: "_Element", rows: range, found: Survey) -> None:
    column = 1
    for cell in line:
        columns = range(column, column + _count(cell, "number-columns-repeated"))
        column = columns.stop
        kind = attribute(cell, "value-type")
        text = "".join(str(part) for each in cell.iterfind("{*}p") for part in each.itertext())
        if kind is None and not text:
            if attribute(cell, "formula") and not len(cell):
                found.uncalculated(rows[0], columns[0])
            continue
        if attribute(cell, "formula") and kind != "string" and not (text or _value(cell)):
            found.uncalculated(rows[0], columns[0])
        shown = _shown(cell, kind, text)
        length = len(text) + sum(_count(spaces, "c") for spaces in cell.iter("{*}s"))
        # From the far corner, so that a vast repeat is refused at once.
        for row in reversed(rows):
            for each in reversed(columns):
                found.count(row, each, shown, length)
        size = _count(cell, "number-rows-spanned"), _count(cell, "number-columns-spanned")
        if size != (1, 1):
            found.sheets[-1].merged[rows[0], columns[0]] = size


def _value(cell: "_Element") -> str | None:
    return attribute(cell, "value") or attribute(cell, "date-value")


def _shown(cell: "_Element", kind: str | None, text: str) -> Shown:
    """Each cell carries the text that it was last shown as."""
    if "error" in cell.values() or (attribute(cell, "formula") and text.startswith(("#", "Err:"))):
        return Shown(error=text if text.startswith("#") else "#ERROR!")
    value = attribute(cell, "value")
    if value is None:
        return Shown(suffix=suffix_of(text)) if kind == "date" else PLAIN
    if kind == "percentage":
        return Shown(percent=True)
    sign = WORDING["cell.currency"].search(text) or re.search("%", text)
    digits = re.sub(r"\D", "", text)
    return Shown(
        sign=attribute(cell, "currency") or (sign[0] if sign else None),
        abridged="E" not in text and 0 < _ABRIDGES * int(digits[:30] or 0) < abs(float(value)),
        suffix=suffix_of(text),
    )
