"""Workbooks, their limits, and files under the wrong name."""

from datetime import date
from decimal import Decimal
from io import BytesIO
from zipfile import ZipFile

import pytest
import xlsxwriter
import xlwt

from kernel.evidence.sheets.reading import amounts, document, periods, table, zipped
from tieout.errors import InputError
from tieout.evidence.formats import media_type_of, why_unreadable
from tieout.evidence.sheets import archives
from tieout.evidence.sheets.surveys import survey
from tieout.ledger import media


def xlsx(fill=lambda book, sheet: None) -> bytes:
    data = BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        book.add_worksheet("Empty").hide()
        sheet = book.add_worksheet("Results")
        sheet.activate()
        sheet.write("B2", "£m")
        sheet.merge_range("C1:D1", "Six months ended")
        day, percent = (book.add_format({"num_format": code}) for code in ("d mmm yy", "0.0%"))
        sheet.write_row("C2", [date(2024, 6, 30), date(2023, 6, 30)], day)
        sheet.write_row("B3", ["Sales", 0.1 + 0.2, 40])
        sheet.write("B4", "Costs")
        sheet.write_formula("C4", "=1/0", None, "#DIV/0!")
        sheet.write_formula("D4", "=D3-15", None, 25)
        sheet.write_row("B5", ["Margin", 0.375, 0.07], percent)
        fill(book, sheet)
    return data.getvalue()


def xls() -> bytes:
    book = xlwt.Workbook()
    book.add_sheet("Empty")
    sheet = book.add_sheet("Results")
    sheet.write_merge(0, 0, 2, 3, "Six months ended")
    rows = [
        (["£m", date(2024, 6, 30), date(2023, 6, 30)], "D-MMM-YY"),
        (["Sales", 0.1 + 0.2, 40], "General"),
        (["Costs", None, 25], "General"),
        (["Margin", 0.375, 0.07], "0.0%"),
    ]
    for row, (values, code) in enumerate(rows, 1):
        for column, value in enumerate(values, 1):
            if value is None:
                sheet.row(row).set_cell_error(column, "#DIV/0!")
            else:
                sheet.write(row, column, value, xlwt.easyxf(num_format_str=code))
    data = BytesIO()
    book.save(data)
    return data.getvalue()


def ods(more: str = "") -> bytes:
    def cell(kind, value, extra=""):
        name = "date-value" if kind == "date" else "value"
        stored = "" if kind == "string" else f'office:{name}="{value}"'
        return (
            f'<table:table-cell office:value-type="{kind}" {stored} {extra}>'
            f"<text:p>{value}</text:p></table:table-cell>"
        )

    gap = "<table:table-cell/>"
    rows = [
        gap + cell("string", "Six months ended", 'table:number-columns-spanned="2"'),
        cell("string", "£m") + cell("date", "2024-06-30") + cell("date", "2023-06-30"),
        cell("string", "Sales") + cell("float", 0.1 + 0.2) + cell("float", 40),
        cell("string", "Costs") + cell("string", "#DIV/0!") + cell("float", 25),
        cell("string", "Margin") + cell("percentage", 0.375) + cell("percentage", 0.07),
    ]
    body = "".join(f"<table:table-row>{gap}{row}</table:table-row>" for row in rows)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "manifest")
    )
    return zipped(
        {
            "mimetype": media.ODS,
            "META-INF/manifest.xml": f"<manifest:manifest {spaces}></manifest:manifest>",
            "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            '<table:table table:name="Empty"></table:table>'
            f'<table:table table:name="Results">{body}{more}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )


def edited(data: bytes, old: bytes, new: bytes) -> bytes:
    with ZipFile(BytesIO(data)) as archive:
        return zipped({part: archive.read(part).replace(old, new) for part in archive.namelist()})


@pytest.mark.parametrize("make", [xlsx, xls, ods])
def test_a_workbook_is_read_as_it_is_shown(make):
    read = document(make(), f"book.{make.__name__}")
    (found,) = read.tables(2)
    assert periods(found) == [(2024, date(2024, 6, 30), 6), (2023, date(2023, 6, 30), 6)]
    assert amounts(found) == {
        "Sales": [300_000, 40_000_000],
        "Costs": [None, 25_000_000],
        "Margin": [Decimal("37.5"), 7],
    }
    margin = found.rows[2].cells[0]
    assert (margin.unit, margin.mark.text, read.place(margin.mark)) == (
        "percent",
        "37.5%",
        "Results!C5",
    )


def test_a_number_that_is_shown_in_millions_is_not_scaled_twice():
    def fill(book, sheet):
        sheet.write_row("B6", ["Cash", 5_000_000], book.add_format({"num_format": "#,##0.0,,"}))

    assert amounts(table(xlsx(fill), "book.xlsx"))["Cash"] == [5_000_000, None]


def test_an_unrounded_result_is_money_if_it_is_shown_as_the_others_are():
    def fill(book, sheet):
        sheet.write_row("B6", ["Tax", 1.23456], book.add_format({"num_format": "#,##0"}))

    assert amounts(table(xlsx(fill), "book.xlsx"))["Tax"] == [1_234_560, None]


@pytest.mark.parametrize(
    "make",
    [
        lambda: edited(xlsx(), b"<v>25</v>", b"<v/>"),
        lambda: edited(edited(xlsx(), b"<v>25</v>", b"<v>0</v>"), b"#DIV/0!", b"0"),
        lambda: ods('<table:table-row><table:table-cell table:formula="of:=1"/></table:table-row>'),
    ],
)
def test_a_formula_that_was_never_calculated_is_no_zero(make):
    with pytest.raises(InputError, match=r"formula at Results![A-D][46] that has never been"):
        table(make(), "book.xlsx")


@pytest.mark.parametrize(
    "make",
    [
        lambda: xlsx(lambda _, sheet: sheet.write("XFD2000", "stray")),
        lambda: ods(
            '<table:table-row table:number-rows-repeated="1000000"><table:table-cell '
            'table:number-columns-repeated="16000" office:value-type="float" office:value="1"/>'
            "</table:table-row>"
        ),
    ],
)
def test_a_cell_far_away_is_refused_before_the_sheet_is_laid_out(make):
    with pytest.raises(InputError, match=r"reaches as far as Results![A-Z]{3}\d+"):
        table(make(), "book.xlsx")


def test_empty_rows_to_the_end_of_a_sheet_cost_nothing():
    empty = (
        '<table:table-row table:number-rows-repeated="1048570">'
        '<table:table-cell table:number-columns-repeated="16384"/></table:table-row>'
    )
    assert len(table(ods(empty), "book.ods").rows) == 3


def test_one_string_is_counted_each_time_that_it_is_used(monkeypatch):
    monkeypatch.setattr(survey, "MAX_TEXT", 1000)
    with pytest.raises(InputError, match="characters"):
        table(xlsx(lambda _, sheet: sheet.write_column("F1", ["x" * 400] * 3)), "book.xlsx")


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED", 1000)
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        table(xlsx(), "book.xlsx")


def test_a_workbook_reads_no_other_file(tmp_path):
    other = tmp_path / "other.txt"
    other.write_text("elsewhere")
    declared = f'<!DOCTYPE sst [<!ENTITY e SYSTEM "{other.as_uri()}">]><sst '.encode()
    data = edited(edited(xlsx(), b"<sst ", declared), b">Sales<", b">&e;<")
    try:
        text = "".join(document(data, "book.xlsx").pages)
    except InputError as refusal:
        text = str(refusal)
    assert "elsewhere" not in text


@pytest.mark.parametrize("make", [xlsx, xls, ods])
@pytest.mark.parametrize("kept", [0, 0.1, 0.6])
def test_a_workbook_that_was_cut_short_is_refused_in_a_sentence(make, kept):
    data = make()
    with pytest.raises(InputError, match=r"damaged|empty"):
        table(data[: int(kept * len(data))], f"book.{make.__name__}")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("EXPORT.XLS", "<table><tr><td><td>2024<td>2023<tr><td>Sales<td>5<td>6</table>"),
        ("export.xls", "Item\t2024\t2023\nSales\t5\t6\n"),
        ("export.txt", "Item\t2024\t2023\nSales\t5\t6\n".encode("utf-16")),
        ("export.CSV", "Item,2024,2023\nSales,5,6\n"),
    ],
)
def test_a_file_is_read_for_what_it_is_whatever_its_name(name, content):
    assert amounts(table(content, name)) == {"Sales": [5, 6]}


def test_a_workbook_is_known_by_its_content():
    assert media_type_of("old.xls", xlsx()) == media.XLSX
    assert media_type_of("new.xlsx", xls()) == media.XLS
    assert media_type_of("memo.doc", xls()) == media.UNKNOWN
    assert "save a plain copy as .docx" in why_unreadable("memo.doc")
