"""Statements in workbooks, lists and pages of text, with titles or without."""

import csv
import io
import re

import pytest
import xlsxwriter

from kernel.finance.statements.company import BALANCE, CASH_FLOW, INCOME, amounts, only
from tieout.evidence.formats import media_type_of, sheet_document
from tieout.finance.statements import read_filing
from tieout.ledger.record import digest

HEAD = "USD millions | 2022 | 2021"
OTHER = INCOME.replace("9,480", "4,000")
SHORT = ("Revenue", "Cost of sales", "Gross profit", "Operating expenses", "Net income")


def rows(text):
    return [[cell.strip() for cell in line.split("|")] for line in text.strip("\n").split("\n")]


def read(name, data):
    return read_filing(sheet_document(data, name, digest(data), media_type_of(name, data)))


def listed(text, name="figures.csv"):
    out = io.StringIO()
    csv.writer(out).writerows(rows(text))
    return read(name, out.getvalue().encode())


def workbook(sheets):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out) as book:
        for name, text in sheets.items():
            sheet = book.add_worksheet(name)
            for index, row in enumerate(rows(text)):
                sheet.write_row(index, 0, map(stored, row))
    return read("model.xlsx", out.getvalue())


def stored(text):
    number = re.fullmatch(r"\$?(\(?)([\d,.]+)\)?", text)
    return float("-" * len(number[1]) + number[2].replace(",", "")) if number else text


def assert_all_three(filing):
    income, balance, flows = (only(filing, kind) for kind in ("income", "balance", "cash_flow"))
    assert [len(each.lines) for each in (income, balance, flows)] == [13, 16, 13]
    assert [income.foots, balance.foots, flows.foots] == [True, True, True]
    assert amounts(income, "Net sales") == {2022: 9480 * 10**6, 2021: 8215 * 10**6}
    assert [period.months for period in (income.periods[0], balance.periods[0])] == [12, None]


@pytest.mark.parametrize(
    "text",
    [
        HEAD + INCOME + BALANCE + CASH_FLOW,
        HEAD + BALANCE + INCOME + CASH_FLOW,
        f"{HEAD}\nIncome statement{INCOME}\nBalance sheet{BALANCE}\nCash flow{CASH_FLOW}",
        f"Income statement\n{HEAD}{INCOME}\nBalance sheet{BALANCE}\nCash flow{CASH_FLOW}",
        f"P&L\n{HEAD}{INCOME}\nBalance sheet\n{HEAD}{BALANCE}\nCash flows\n{HEAD}{CASH_FLOW}",
    ],
    ids=["bare", "balance first", "headings", "one title", "tables"],
)
def test_statements_one_under_another_are_parted(text):
    assert_all_three(listed(text))


def test_sheets_are_known_by_their_names_and_segments_and_budgets_left_out():
    sheets = {"Segments": OTHER, "Budget": OTHER, "IS": INCOME, "BS": BALANCE, "CF": CASH_FLOW}
    assert_all_three(workbook({name: HEAD + body for name, body in sheets.items()}))


def test_two_sheets_that_disagree_give_no_statement():
    assert workbook({"North": HEAD + INCOME, "South": HEAD + OTHER}).statements == ()


def test_a_files_name_makes_a_statement_of_a_list_too_short_to_tell():
    text = f"{HEAD}\nRevenue | 90 | 80\nCost of sales | 50 | 45\nGross profit | 40 | 35"
    assert listed(text).statements == ()
    assert only(listed(text, "acme_income_statement_2022.csv"), "income").foots


@pytest.mark.parametrize(
    "text",
    [
        HEAD + "".join(f"\n{name}\nRevenue | 9 | 8\nNet income | 2 | 1" for name in "AB"),
        f"Note 12. Equity-method investees\n{HEAD}{INCOME}",
        f"{HEAD}\nCash | 5 | 4\nInventories | 7 | 6\nGoodwill | 3 | 3\nTotal assets | 15 | 13",
        f"Balance sheet\n{HEAD}\nDeposits | 5 | 4\nLicences | 7 | 6\nOther | 3 | 3",
    ],
    ids=["segments", "note", "assets alone", "none of its lines"],
)
def test_a_note_or_a_segment_table_is_no_statement(text):
    assert listed(text).statements == ()


def test_a_list_of_key_figures_gives_flows_and_balances():
    text = f"{HEAD}\nRevenue | 90 | 80\nNet income | 9 | 8\nTotal assets | 70 | 60\nStaff | 5 | 4"
    found = [
        ([line.label for line in each.lines], each.periods[0].months, each.fails_to_foot)
        for each in listed(text).statements
    ]
    assert found == [(["Revenue", "Net income"], 12, False), (["Total assets"], None, False)]


def test_edgars_rows_by_product_are_kept_apart_from_the_totals():
    title = "CONSOLIDATED STATEMENTS OF OPERATIONS - USD ($) $ in Millions"
    dates = "| Dec. 31, 2022 | Dec. 31, 2021"
    products = "Tools\nNet sales | 7,000 | 6,000\nCost of sales | 4,000 | 3,500"
    # The class of stock is listed only after the total that it is part of.
    equity = BALANCE.replace(" Common stock | 1,104 | 1,065\n", "")
    classes = "Class A\nCommon stock | 1,000 | 1,000\nClass B\nCommon stock | 104 | 65"
    balance = title.replace("STATEMENTS OF OPERATIONS", "BALANCE SHEETS")
    parenthetical = balance.replace(" - ", " (Parenthetical) - ")
    filing = workbook(
        {
            "CONSOLIDATED STATEMENTS OF OPER": f"{title} {dates}{INCOME}{products}",
            "CONSOLIDATED BALANCE SHEETS": f"{balance} {dates}{equity}{classes}",
            "CONSOLIDATED BALANCE SHEETS (Pa": f"{parenthetical} {dates}{OTHER}",
        }
    )
    income, balance = filing.statements
    assert [line.member for line in income.lines if line.label == "Net sales"] == [None, "Tools"]
    assert [income.foots, balance.foots, balance.pages] == [True, True, (2,)]


def short_statement(*headings):
    lines = zip(SHORT, (100, 60, 40, 30, 10), strict=True)
    body = (label + f" | {value}" * len(headings) for label, value in lines)
    return "\n".join([" | ".join(["USD millions", *headings]), *body])


@pytest.mark.parametrize(
    ("headings", "placed"),
    [
        (("Q1 2024", "H1 2024", "H2 2023", "FY2023"), [(1, 3), (2, 6), (4, 6), (4, 12)]),
        (("Q3 2024", "YTD 2024"), [(3, 3), (3, 9)]),
        (("2024年第三季度", "2024年1-9月"), [(3, 3), (3, 9)]),
        (("2024-12-31", "2023-12-31"), [(4, 12), (4, 12)]),
    ],
)
def test_parts_of_a_year_are_placed_in_it(headings, placed):
    income = only(listed(short_statement(*headings)), "income")
    assert [(period.quarter, period.months) for period in income.periods] == placed


def test_quarter_ends_that_state_no_length_are_not_guessed_at():
    assert listed(short_statement("2024-12-31", "2024-09-30", "2024-06-30")).statements == ()


def test_an_interim_balance_sheet_alone_is_placed_by_the_year_end_beside_it():
    balance = only(listed("USD millions | 2024-06-30 | 2023-12-31" + BALANCE), "balance")
    assert [(period.year, period.quarter) for period in balance.periods] == [(2024, 2), (2023, 4)]


def test_a_workbooks_arithmetic_error_is_no_misprint():
    sales, cost, expenses = 1e7 / 3, 1e5 / 7, 1e4 / 9
    values = (sales, cost, sales - cost, expenses, sales - cost - expenses)
    body = "".join(f"\n{label} | {v!r} | {2 * v!r}" for label, v in zip(SHORT, values, strict=True))
    assert only(workbook({"P&L": HEAD + body}), "income").foots
