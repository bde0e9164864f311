"""The number formats of an xlsx worksheet, where they say how large a number is."""

import io
import re
from collections.abc import Iterator
from typing import NamedTuple
from zipfile import ZipFile

from lxml import etree
from lxml.etree import _Element

from tieout.figures.verifier.formats.opening import reading_as
from tieout.figures.verifier.numbers import scale_word

_NOT_DIGITS = re.compile(r'"[^"]*"|\[[^]]*\]|[\\_*].')
_DIVIDES = re.compile(r"[0#],+(?![,0#?])")
_AFTER_DIGITS = re.compile(r"[0#]([^0#]*)$")


class Shown(NamedTuple):
    is_divided: bool
    """The whole amount is stored, and shown in thousands or millions."""
    word: str | None
    """The "m" of $12m."""


def read_shown(data: bytes, number: int) -> dict[str, Shown]:
    """By their addresses, the cells of a sheet whose formats bear on their scale."""
    with reading_as("a workbook"), ZipFile(io.BytesIO(data)) as archive:
        codes = {
            each.get("numFmtId"): _shown(each.get("formatCode", ""))
            for each in _each(archive, "styles.xml", "numFmt")
        }
        styles = {
            str(index): shown
            for group in _each(archive, "styles.xml", "cellXfs")
            for index, style in enumerate(group)
            if any(shown := codes.get(style.get("numFmtId"), Shown(False, None)))
        }
        if not styles:
            return {}
        links = [
            next(link for name, link in sheet.items() if str(name).endswith("}id"))
            for sheet in _each(archive, "workbook.xml", "sheet")
        ]
        parts = {
            each.get("Id"): each.get("Target", "")
            for each in _each(archive, "_rels/workbook.xml.rels", "Relationship")
        }
        return {
            cell.get("r", ""): styles[style]
            for cell in _each(archive, parts[str(links[number - 1])], "c")
            if (style := cell.get("s", "0")) in styles
        }


def _shown(code: str) -> Shown:
    positive = code.partition(";")[0]
    after = _AFTER_DIGITS.search(re.sub(r'[_*].|["\\]', "", positive))
    word = scale_word(f"1{after[1].strip(', ')}") if after else None
    return Shown(bool(_DIVIDES.search(_NOT_DIGITS.sub("", positive))), word)


def _each(archive: ZipFile, part: str, name: str) -> Iterator[_Element]:
    path = f"xl/{part.removeprefix('/').removeprefix('xl/')}"
    if path in archive.namelist():
        with archive.open(path) as xml:
            for _, element in etree.iterparse(xml, tag=f"{{*}}{name}", resolve_entities=False):
                yield element
                element.clear()
