"""The verifier refuses every cell that is not printed as it is claimed to be."""

from datetime import date

import pytest

from kernel.evidence.press import opened, press, tied
from tieout.errors import CheckError
from tieout.figures.verifier import reread
from tieout.ledger.figure import Period
from tieout.ledger.record import digest

DATA = press(
    """
^Results
^(In millions, except per share amounts)
| Three Months Ended | < | Year Ended | <
| June 30, | < | June 30, | <
| 2024 | 2023 | 2024 | 2023
| | | | Restated
Net sales | $2,510 | $2,330 | $9,480 | $8,215
Cost of sales | 1,560 | 1,470 | 5,912 | 5,304
Interest expense | (31) | (31) | (131) | (144)
Earnings per share | $0.81 | $0.70 | $3.10 | $2.00

The following table gives the rent that was paid in earlier years:
^(In thousands)
| 2021 | 2020
Rent | 640 | 615
Rates | 85 | 80
""",
    "Leases\n(In millions)\n| 2024 | 2023\nOffices | 12 | 11\nDepots | 7 | 6",
    "| 2024 | 2023\nVehicles | 4 | 3\nTools | 2 | 1",
)
DOCUMENT = opened(DATA)


def cell(row, column, table=1, page=1):
    found = DOCUMENT.tables(page)[table - 1]
    return tied(DOCUMENT, found.address(row - 1, column - 1), found.columns[column - 1].period)


def fields(source, *names):
    return {name: getattr(source, name) for name in names}


def cut(mark, text, *, left=0, right=0):
    """A mark that leaves out so many hundredths of a point at either end."""
    box = mark.box._replace(left=mark.box.left + left, right=mark.box.right - right)
    return mark.model_copy(update={"text": text, "box": box})


SALES, COSTS, INTEREST, EACH = (cell(row, 3) for row in (1, 2, 3, 4))
QUARTER, RESTATED, RENT = cell(1, 1), cell(1, 4), cell(1, 1, table=2)
HEADING = ("column", "column_marks", "period")
UNMARKED = {"column": "2023", "column_marks": RESTATED.column_marks[:-1], "basis": "reported"}

MISREADINGS = {
    "value": (SALES, {"value": "9840"}, "prints 9,480, not 9840"),
    "sign": (INTEREST, {"value": "131"}, r"prints \(131\), not 131"),
    "box": (SALES, {"mark": COSTS.mark.model_copy(update={"text": "9,480"})}, "reads '5,912'"),
    "empty box": (SALES, {"mark": cut(SALES.mark, "9,480", left=9000)}, "nothing is printed"),
    "digits left out": (
        SALES,
        {"mark": cut(SALES.mark, "480", left=675), "value": "480"},
        "cuts off part of the number",
    ),
    "parentheses left out": (
        INTEREST,
        {"mark": cut(INTEREST.mark, "131", left=300, right=300), "value": "131"},
        "cuts off part of the number",
    ),
    "label": (SALES, {"row": "Gross profit"}, "labelled 'Net sales'"),
    "next row": (SALES, fields(COSTS, "row", "row_marks"), "not on its line"),
    "label left out": (SALES, {"row": "", "row_marks": ()}, "its line has a label"),
    "half a label": (
        COSTS,
        {"row": "sales", "row_marks": (cut(COSTS.row_marks[0], "sales", left=2750),)},
        "cuts off part of the label",
    ),
    "next column": (cell(1, 2), fields(QUARTER, *HEADING), "heading of another column"),
    "quarter for year": (QUARTER, fields(SALES, *HEADING), "heading of another column"),
    "year": (SALES, {"period": Period(year=2023, months=12)}, "is not of 2023"),
    "day": (
        SALES,
        {"period": Period(year=2024, end=date(2024, 12, 31), months=12)},
        "does not end on 2024-12-31",
    ),
    "length": (QUARTER, {"period": SALES.period}, "is not of 12 months"),
    "table above": (RENT, fields(SALES, *HEADING), "a nearer heading, '2021'"),
    "basis": (RESTATED, {"basis": "reported"}, "say restated, not reported"),
    "basis left out": (RESTATED, UNMARKED, "also says 'Restated'"),
    "scale": (SALES, {"scale": 3}, "a scale of 10 to the 3"),
    "scale left out": (SALES, {"scale": 0, "scale_mark": None}, "of another scale"),
    "scale left out overleaf": (
        cell(1, 1, page=3),
        {"scale": 0, "scale_mark": None},
        "of another scale",
    ),
    "scale of the table above": (RENT, fields(SALES, "scale", "scale_mark"), "of another scale"),
    "scaled per share": (
        EACH,
        {"unit": "money", **fields(SALES, "scale", "scale_mark")},
        "an amount per share",
    ),
    "unit": (SALES, {"unit": "money_per_share", "scale": 0}, "makes it money_per_share"),
    "page": (SALES, {"cell": "p2t1r1c3"}, "marked on page 1"),
}


@pytest.mark.parametrize("kind", MISREADINGS)
def test_a_misreading_is_caught_where_the_true_cell_passes(kind):
    true, change, reason = MISREADINGS[kind]
    reread(true, DATA)
    with pytest.raises(CheckError, match=reason):
        reread(true.model_copy(update=change), DATA)


def test_a_reconciling_item_may_be_per_share_without_saying_so():
    data = press(
        "Reconciliation\n(In millions)\n| 2024 | 2023\nEarnings per share | $3.10 | $2.00\n"
        "Restructuring | 0.15 | 0.09\nAdjusted earnings per share | $3.25 | $2.09"
    )
    item = tied(opened(data), "p1t1r2c1", Period(year=2024))
    assert (item.unit, item.scale) == ("money_per_share", 0)
    reread(item, data)


def test_another_file_is_not_accepted_as_the_source():
    with pytest.raises(CheckError, match="its digest differs"):
        reread(SALES, DATA + b"\n")


def test_a_source_that_is_no_pdf_is_a_failed_check():
    with pytest.raises(CheckError, match="cannot be opened as a PDF"):
        reread(SALES.model_copy(update={"sha256": digest(b"text")}), b"text")
