"""Workbooks: xlsx, xls and ods."""

import struct
from datetime import date, datetime, time
from decimal import Decimal
from io import BytesIO
from math import isfinite

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum

from tieout.errors import InputError
from tieout.evidence.headings import WORDING
from tieout.evidence.numbers import is_year
from tieout.evidence.sheets.archives import check_archive, kind_of_archive
from tieout.evidence.sheets.sheet import Line, Sheet, Slot, a1, indent_of, one_line
from tieout.evidence.sheets.surveys import ods, xls, xlsx
from tieout.evidence.sheets.surveys.survey import PLAIN, SheetSurvey, Shown, Survey
from tieout.ledger import media

_EMPTY = Line(())


def read_sheets(data: bytes, name: str) -> list[Sheet]:
    try:
        surveys = {sheet.name: sheet for sheet in _survey(data, name).sheets}
        with CalamineWorkbook.from_filelike(BytesIO(data)) as book:
            sheets = [
                _sheet(book.get_sheet_by_index(index), surveys[about.name], name)
                if about.typ == SheetTypeEnum.WorkSheet
                else Sheet((), about.name)
                for index, about in enumerate(book.sheets_metadata)
            ]
    # lxml's errors are SyntaxErrors.
    except (CalamineError, SyntaxError, ValueError, LookupError, OverflowError, struct.error):
        raise InputError(
            f"{name} is damaged, has a password, or is not a workbook. "
            "Open it and save a plain copy as .xlsx."
        ) from None
    if not any(line.slots for sheet in sheets for line in sheet.lines):
        raise InputError(next((each.unread for each in sheets if each.unread), f"{name} is empty."))
    return sheets


def _survey(data: bytes, name: str) -> Survey:
    if not data:
        raise InputError(f"{name} is empty.")
    if not data.startswith(b"PK"):
        return xls.survey(data, name)
    check_archive(data, name)
    survey = ods.survey if kind_of_archive(data) == media.ODS else xlsx.survey
    return survey(data, name)


def _sheet(sheet: CalamineSheet, survey: SheetSurvey, name: str) -> Sheet:
    if survey.uncalculated:
        # The missing result may be any table's total, heading or scale.
        unread = (
            f"{name} has a formula at {sheet.name}!{survey.uncalculated} that has never been "
            "calculated, so that sheet is not read. "
            "Open it in Excel or LibreOffice, recalculate, and save it again."
        )
        return Sheet((), sheet.name, unread=unread)
    merged = survey.merged | {
        (top + 1, left + 1): (bottom - top + 1, right - left + 1)
        for (top, left), (bottom, right) in sheet.merged_cell_ranges or ()
    }
    errors = {place: shown.error for place, shown in survey.shown.items() if shown.error}
    failing = {row for row, _ in errors}
    lines = []
    for row, values in enumerate(sheet.to_python(skip_empty_area=False), 1):
        slots, covered = [], 0
        for column, value in enumerate(values, 1):
            if row in failing:
                value = errors.get((row, column), value)
            # A merged cell may hide the values that were there before it.
            if value == "" or column <= covered:
                continue
            slot = _slot(value, a1(column, row), column, survey.shown.get((row, column), PLAIN))
            if size := merged.get((row, column)):
                slot = slot._replace(height=size[0], width=size[1])
                covered = column + size[1] - 1
            if slot.text:
                slots.append(slot)
        lines.append(Line(slots) if slots else _EMPTY)
    return Sheet(lines, sheet.name)


def _power(suffix: str) -> int | None:
    if not WORDING["cell.scale"].fullmatch(suffix.removesuffix("元")):
        return None
    return int(WORDING.first("scale_in_cell", f"0{suffix}") or 0)


def _is_planned(year: str) -> bool:
    return bool(WORDING["plan.word"].fullmatch(year))


def _slot(value: object, at: str, column: int, shown: Shown) -> Slot:
    if isinstance(value, int | float) and not isinstance(value, bool) and isfinite(value):
        # A spreadsheet keeps 15 digits. Any more are the noise of binary fractions.
        number = Decimal(f"{value + 0:.15g}").scaleb(2 if shown.percent else 0)
        digits = f"{number.normalize():f}"
        if is_year(digits) and _is_planned(digits + shown.suffix):
            return Slot(digits + shown.suffix, at, column)
        power = None if shown.abridged else _power(shown.suffix)
        return Slot(
            f"{digits}{'%' if shown.percent else ''}",
            at,
            column,
            typed=True,
            places=shown.places,
            sign=shown.sign,
            abridged=shown.abridged,
            scale=power,
        )
    if isinstance(value, date) and _is_planned(f"{value.year}{shown.suffix}"):
        return Slot(f"{value.year}{shown.suffix}", at, column)
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    text = value.isoformat() if isinstance(value, date) else str(value)
    return Slot(one_line(text.splitlines()), at, column, indent=shown.indent + indent_of(text))
