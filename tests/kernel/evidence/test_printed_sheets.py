"""A spreadsheet prints words at the left of their cells, and numbers at the right."""

from datetime import date
from io import BytesIO

import pytest
from reportlab.pdfgen.canvas import Canvas

from kernel.evidence.press import opened, press
from kernel.figures.typesetting import tied_rows
from tieout.errors import CheckError
from tieout.figures.verifier import reread
from tieout.finance.statements import read_filing

BODY = [["Revenue", 612, 570, 1165], ["Costs", 380, 361, 731], ["Profit", 232, 209, 434]]


def printed(*headings):
    canvas = Canvas(out := BytesIO(), invariant=True)
    canvas.setFont("Helvetica", 9)
    for down, (label, *cells) in enumerate([*(["", *line] for line in headings), *BODY]):
        y = 760 - 12 * down
        canvas.drawString(40, y, label)
        for across, cell in enumerate(cells):
            if isinstance(cell, str):
                canvas.drawString(182 + 120 * across, y, cell)
            else:
                canvas.drawRightString(298 + 120 * across, y, str(cell))
    canvas.save()
    return out.getvalue()


def periods(data):
    (table,) = opened(data).tables(1)
    return [(p := column.period) and (p.year, p.end, p.months) for column in table.columns]


def test_a_heading_belongs_to_its_own_cell_and_not_to_the_nearest_numbers():
    data = printed(
        ["Six months to", "Six months to", "Year to"],
        ["30 September", "30 September", "31 March"],
        [2024, 2023, 2024],
    )
    assert periods(data) == [
        (2024, date(2024, 9, 30), 6),
        (2023, date(2023, 9, 30), 6),
        (2024, date(2024, 3, 31), 12),
    ]


def test_the_verifier_holds_a_number_to_the_heading_in_its_own_cell():
    document = opened(data := printed(["FY2024", "FY2023", "FY2022"]))
    first, second, _ = tied_rows(document, document.tables(1)[0])[0]
    assert (first.value, first.period.year) == ("612", 2024)
    reread(first, data)
    for cell, other in ((first, second), (second, first)):
        heading = {name: getattr(other, name) for name in ("column", "column_marks", "period")}
        with pytest.raises(CheckError, match="another column"):
            reread(cell.model_copy(update=heading), data)


def test_a_percent_sign_in_the_next_cell_is_no_part_of_a_year():
    assert periods(printed([2023, 2024, "%"])) == [(2023, None, None), (2024, None, None), None]


def test_projected_is_said_of_every_year_that_it_is_centred_over():
    page = " | Historical | < | Projected | <\n | 2022 | 2023 | 2024 | 2025\n"
    found = periods(press(page + "Sales" + " | 152,000" * 4 + "\nCosts" + " | 131,000" * 4))
    assert [each and each[0] for each in found] == [2022, 2023, None, None]


def test_a_captions_date_does_not_end_the_year_before():
    page = " | For the year ended 31 December 2024 | <\n | 2024 | 2023\nSales | 9 | 8\nTax | 2 | 1"
    assert periods(press(page)) == [(2024, date(2024, 12, 31), 12), (2023, None, 12)]


def test_profit_and_loss_is_title_enough():
    rows = ["Sales", "Cost of sales", "Gross profit", "Net profit"]
    page = "Profit and Loss\n | 2024 | 2023\n" + "".join(f"{row} | 1,200 | 1,100\n" for row in rows)
    assert [each.kind for each in read_filing(opened(press(page))).statements] == ["income"]
