"""Workbooks and delimited text, whose addresses are such as B7."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from itertools import islice

from tieout.errors import CheckError
from tieout.figures.verifier.formats.opening import check_unpacked, decoded, joined, reading_as
from tieout.figures.verifier.grid import Grid, Row, Spot
from tieout.figures.verifier.numbers import cell_readings

Place = tuple[int, int]

_SAMPLED_RECORDS = 500


def read_worksheet(data: bytes, number: int) -> Grid:
    from python_calamine import CalamineWorkbook

    with reading_as("a workbook"):
        check_unpacked(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if not 1 <= number <= len(book.sheet_names):
            raise CheckError(f"the workbook has no sheet {number}.")
        sheet = book.get_sheet_by_index(number - 1)
        merged = dict(sheet.merged_cell_ranges or ())
        return _grid(sheet.to_python(skip_empty_area=False), merged)


def read_delimited(data: bytes) -> Grid:
    text = decoded(data)
    with reading_as("delimited text"):
        declared = re.match(r'"?sep=(.)"?\s*[\r\n]', text, re.IGNORECASE)
        separator = declared[1] if declared else _separator(text)
        return _grid(_records(text, separator), {}, continental=separator == ";")


def _records(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _separator(text: str) -> str:
    """A comma also parts the digits of a number, so any other that fits half as well beats it."""
    least = max(1, _fit(text, ",") / 2)
    return next((each for each in "\t;|" if _fit(text, each) >= least), ",")


def _fit(text: str, separator: str) -> int:
    """How many records it parts a number from."""
    records = islice(_records(text, separator), _SAMPLED_RECORDS)
    return sum(any(map(cell_readings, record[1:])) for record in records)


def _grid(
    records: Iterable[Sequence[object]], merged: Mapping[Place, Place], *, continental: bool = False
) -> Grid:
    rows = []
    for top, record in enumerate(records):
        rows.append(Row(table=0))
        for left, value in enumerate(record):
            if text := _text(value):
                bottom, right = merged.get((top, left), (top, left))
                stored = type(value) in (int, float) and text[-1].isdigit()
                rows[-1].spots.append(Spot(text, top, bottom, left, right, stored))

    def find(at: str) -> list[Spot]:
        top, left = _place(at)
        return [spot for row in rows[top : top + 1] for spot in row.spots if spot.left == left]

    return Grid(rows, find, continental=continental)


def _text(value: object) -> str:
    if type(value) in (int, float):
        return f"{Decimal(f'{value:.15g}'):f}"
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return value.isoformat() if isinstance(value, date) else joined(str(value).replace("\r", "\n"))


def _place(at: str) -> Place:
    address = re.fullmatch(r"([A-Z]{1,3})([1-9][0-9]{0,7})", at)
    if address is None:
        raise CheckError(f"{at[:100]!r} is not a cell's address.")
    letters = reversed(address[1])
    column = sum((ord(letter) - 64) * 26**power for power, letter in enumerate(letters))
    return int(address[2]) - 1, column - 1
