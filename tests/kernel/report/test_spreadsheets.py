import csv
import io
import math
import re
from zipfile import ZipFile

import pytest
from lxml import etree
from python_calamine import CalamineWorkbook

import tieout
from driving import cli
from tieout.errors import InputError
from tieout.report.spreadsheets import csv_table, workbook, write_figures

ROWS = (
    "Income statement\nUSD in thousands,2024,2022\nRevenue,1210,1000\nCost of sales,(900),(800)\n"
)
ROWS += "Gross profit,310,200\n"


def rows_of(data, sheet):
    return CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_name(sheet).to_python()


def formulas(data, sheet):
    tree = etree.fromstring(ZipFile(io.BytesIO(data)).read(f"xl/worksheets/sheet{sheet}.xml"))
    return [each.text for each in tree.iter("{*}f")]


def recalculated(data, amounts=None):
    amounts = amounts or [row[2] * row[3] for row in rows_of(data, "Inputs")[1:]]
    names = {"ROUND": round, "ABS": abs, "SIGN": lambda x: math.copysign(1, x), "E": amounts}
    python = (re.sub(r"Inputs!E(\d+)", r"E[\1-2]", f).replace("^", "**") for f in formulas(data, 1))
    return [eval(each, names) for each in python]


@pytest.fixture
def grown(tmp_path):
    (tmp_path / "books.csv").write_text(ROWS)
    return tieout.ask("What was the revenue CAGR from 2022 to 2024?", tmp_path / "books.csv")


def test_a_workbooks_formulas_come_to_the_verified_figures(issued):
    data = workbook(issued.result)
    assert recalculated(data) == [-2.5, 17.5, 15.0]
    assert [row[1] for row in rows_of(data, "Figures")[1:]] == [-2.5, 17.5, 15.0]
    assert "restatement-2024.pdf p. 2" in rows_of(data, "Figures")[1][5]


def test_a_changed_input_changes_the_figure(grown):
    data = workbook(grown)
    assert recalculated(data) == [10, 1000, 1210]
    raised = [1_440_000 if row[2] == 1210 else row[4] for row in rows_of(data, "Inputs")[1:]]
    assert recalculated(data, raised) == [20, 1000, 1440]


@pytest.mark.parametrize("text", ['=HYPERLINK("x")', "+1+1", "-1+1", "@SUM(A1)", "\t=1", "{=1}"])
def test_text_never_becomes_a_formula(issued, text):
    figure = issued.result.figures[0]
    inputs = tuple(each.model_copy(update={"row": text, "column": text}) for each in figure.inputs)
    figure = figure.model_copy(update={"name": text, "inputs": inputs})
    result = issued.result.model_copy(update={"figures": (figure,)})
    data = workbook(result)
    assert rows_of(data, "Figures")[1][0] == rows_of(data, "Inputs")[1][0] == text
    assert (len(formulas(data, 1)), len(formulas(data, 2))) == (1, len(inputs))
    [_, row] = csv.reader(io.StringIO(csv_table(result).decode("utf-8-sig")))
    assert row[0].lstrip()[0] not in "=+-@"
    assert row[1] == "-2.50"


def test_an_export_never_replaces_a_source(grown, tmp_path):
    with pytest.raises(InputError, match="one of the run's sources"):
        write_figures(grown, tmp_path / "books.csv")
    assert (tmp_path / "books.csv").read_text() == ROWS


def test_the_command_writes_the_format_that_the_name_asks_for(grown, tmp_path):
    assert cli("export", "figures", grown.run, tmp_path / "out.XLSX").returncode == 0
    assert rows_of((tmp_path / "out.XLSX").read_bytes(), "Figures")[1][1] == 10
    with pytest.raises(InputError, match=r"\.xlsx or \.csv"):
        write_figures(grown, tmp_path / "out.pdf")
