"""IFRS labels, XBRL concepts, and the ways of naming part of a year."""

import pytest

import tieout
from kernel.finance.analyst.books import filing, refusal, statement, value, year
from tieout.finance import sample

IFRS = filing(
    statement(
        "income",
        """
Turnover | 900 | 800
Cost of sales | -500 | -480
Gross profit | 400 | 320
Selling and distribution costs | -90 | -70
Administrative expenses | -110 | -100
Operating profit | 200 | 150
Finance income | 5 | 4
Finance costs | -25 | -24
Profit before taxation | 180 | 130
Taxation | -45 | -30
Profit for the year | 135 | 100
Attributable to:
 Owners of the parent | 126 | 95
 Non-controlling interests | 9 | 5
""",
    ),
    statement(
        "balance",
        """
Non-current assets
 Property, plant and equipment | 600 | 560
 Trade and other receivables | 20 | 10
 Total non-current assets | 620 | 570
Current assets
 Inventories | 130 | 120
 Trade and other receivables | 150 | 110
 Total current assets | 280 | 230
Total assets | 900 | 800
Equity attributable to owners of the parent | 440 | 400
Non-controlling interests | 30 | 20
Total equity | 470 | 420
Non-current liabilities
 Borrowings | 210 | 200
 Trade and other payables | 15 | 10
 Total non-current liabilities | 225 | 210
Current liabilities
 Borrowings | 70 | 60
 Trade and other payables | 135 | 110
 Total current liabilities | 205 | 170
Total liabilities | 430 | 380
""",
        page=2,
    ),
    statement(
        "cash_flow",
        """
Cash generated from operations | 260 | 210
Interest paid | -22 | -21
Tax paid | -38 | -29
Net cash generated from operating activities | 200 | 160
Purchase of property, plant and equipment | -120 | -90
Dividends paid to owners of the parent | -60 | -50
""",
        page=3,
    ),
)
HALF_YEAR = filing(
    statement(
        "income",
        "Net sales | 50 | 40 | 110 | 88",
        [year(2024, 3, 2), year(2023, 3, 2), year(2024, 6, 2), year(2023, 6, 2)],
    ),
    statement("balance", "Inventories | 30 | 24", [year(2024, None, 2), year(2023, None)], page=2),
)


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ("turnover", "900"),
        ("selling expense", "90"),
        ("finance costs", "25"),
        ("finance income", "5"),
        ("interest cover", "8.00"),
        ("effective tax rate", "25.00"),
        ("profit for the year", "135"),
        ("profit attributable to owners of the parent", "126"),
        ("profit attributable to non-controlling interests", "9"),
        ("ROE", "30.00"),
        ("trade receivables", "150"),
        ("trade payables", "135"),
        ("total borrowings", "280"),
        ("non-current borrowings", "210"),
        ("current borrowings", "70"),
        ("net assets", "470"),
        ("cash generated from operations", "260"),
        ("operating cash flow", "200"),
        ("free cash flow", "80"),
        ("taxes paid", "38"),
        ("dividends paid", "60"),
    ],
)
def test_ifrs_statements_are_read_by_their_own_words(asked, expected):
    assert value(f"What was the FY2024 {asked}?", IFRS) == expected


def test_liabilities_that_are_deducted_to_give_net_assets_are_positive():
    rows = """
Current assets
 Inventories | 90
 Total current assets | 90
Total assets | 90
Current liabilities
 Trade and other payables | -35
 Borrowings | -25
 Total current liabilities | -60
Net assets | 30
"""
    deducting = filing(statement("balance", rows))
    asked = ("current ratio", "working capital", "trade payables", "total debt")
    assert [value(each, deducting) for each in asked] == ["1.50", "30", "35", "25"]


def tagged(rows, *concepts):
    income = statement("income", rows)
    lines = zip(income.lines, concepts, strict=True)
    marked = tuple(line.model_copy(update={"concept": concept}) for line, concept in lines)
    return filing(income.model_copy(update={"lines": marked}))


def test_a_concept_tells_what_an_oddly_named_row_is():
    rows = "Fares and freight | 70\nResult for our owners | 9"
    assert refusal("FY2024 net margin", tagged(rows, None, None))
    assert (
        value("FY2024 net margin", tagged(rows, "us-gaap:Revenues", "us-gaap:NetIncomeLoss"))
        == "12.86"
    )


def test_a_concept_on_two_rows_settles_nothing():
    assert refusal("FY2024 revenue", tagged("Fares | 70\nFreight | 9", *["us-gaap:Revenues"] * 2))


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Revenue for the six months ended June 30, 2024", "110"),
        ("Revenue for the half-year ended 30 June 2024", "110"),
        ("Revenue for the quarter ended June 2023", "40"),
        ("H1 revenue", "110"),
        ("FY2023 H1 revenue", "88"),
        ("Q2 revenue", "50"),
        ("For FY2023, what was Q2 revenue?", "40"),
        ("What was Q2 revenue in the FY2023 10-Q?", "40"),
        ("Q2 YTD revenue", "110"),
        ("Year-to-date revenue for Q2 FY2023", "88"),
        ("YTD revenue growth", "25.00"),
        ("Q1 FY2024 revenue", "60"),
        ("Change in revenue from Q1 to Q2 FY2023", "-8"),
        ("Q2 FY2024 quarter-over-quarter change in revenue in USD millions", "-10"),
        ("Inventory at 2024-06-30", "30"),
        ("Inventory growth since the beginning of the year", "25.00"),
    ],
)
def test_quarters_halves_and_the_year_to_date_are_told_apart(question, expected):
    assert value(question, HALF_YEAR) == expected


@pytest.mark.parametrize(
    "question",
    ["FY2024 revenue", "H2 FY2024 revenue", "Q3 revenue", "Difference in revenue growth for Q2"],
)
def test_one_part_of_a_year_never_stands_for_another(question):
    assert refusal(question, HALF_YEAR)


@pytest.mark.parametrize(
    ("question", "name"),
    [
        ("What was the opening inventory for FY2025?", "Inventory, FY2024"),
        ("What was the prior-year revenue for FY2025?", "Revenue, FY2024"),
    ],
)
def test_an_earlier_figure_is_named_for_its_own_year_and_passes_the_checks(question, name):
    assert [figure.name for figure in tieout.ask(question, sample.FILES).figures] == [name]
