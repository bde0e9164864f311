import pytest

from kernel.finance.analyst.books import analysed, filing, refusal, statement, value, year
from kernel.finance.statements.company import cover, read, statements

OPERATING = """
Revenues | 900 | 700
Cost of sales | 500 | 410
Gross profit | 400 | 290
Selling and administrative expense | 250 | 180
{}
Interest expense, net | 11 | 7
Income before income taxes | {}
"""
EQUITY = """
Total assets | 1000 | 900
Accounts payable | 310 | 280
Long-term debt | 190 | 170
Redeemable noncontrolling interests | {} | 0
Common stock | {} | 130
Retained earnings | 330 | 295
Noncontrolling interests | 30 | 25
Total equity | {} | 450
Total liabilities and equity | 1000 | 900
"""


def only(kind, text):
    return filing(statement(kind, text))


@pytest.mark.parametrize(
    ("kind", "text", "asked", "expected"),
    [
        ("income", "Net sales | 90\nMembership fees | 7\nTotal revenue | 97", "revenue", "97"),
        ("income", "Net sales | 90\nMembership fees | 7\nTotal revenue | 97", "net sales", "90"),
        ("income", "Revenues\n Casino | 61 | 50\n Rooms | 32 | 27\n | 93 | 77", "revenue", "93"),
        ("income", "Cost of services | 31\nCost of equipment | 22", "COGS", "53"),
        ("income", "Total cost of sales | -84", "COGS", "84"),
        ("income", "Interest income | -9", "interest income", "9"),
        ("income", OPERATING.format("Other income, net | -3 | -1", "142 | 104"), "EBIT", "150"),
        ("cash_flow", "Depreciation | 14\nAmortization of intangibles | 3", "D&A", "17"),
        ("cash_flow", "Depreciation | 14\nAmortization of debt discount | 3", "D&A", "14"),
        (
            "cash_flow",
            "Additions to property and equipment, net of non-cash capital expenditures | -58\n"
            "Capital expenditures included in accounts payable | 4",
            "capex",
            "58",
        ),
        (
            "cash_flow",
            "Dividends paid | -60\nDividends paid to noncontrolling interest | -5",
            "dividends",
            "60",
        ),
        ("balance", "Inventories\n Raw materials | 9\n Finished goods | 12", "inventory", "21"),
        ("balance", "Accounts receivable, trade, less allowances of $2 | 16", "net AR", "16"),
        ("balance", EQUITY.format(0, 140, 500), "shareholders' equity", "470"),
        ("balance", EQUITY.format(0, 140, 500), "total liabilities", "500"),
        ("balance", EQUITY.format(0, 140, 500), "total shareholders' equity", "470"),
        (
            "balance",
            "Total Larkspur stockholders' equity | 47\nTotal stockholders' equity | 50",
            "total shareholders' equity",
            "50",
        ),
    ],
)
def test_an_item_is_found_however_it_is_printed(kind, text, asked, expected):
    assert value(f"FY2024 {asked}", only(kind, text)) == expected


@pytest.mark.parametrize(
    ("kind", "text", "asked", "named"),
    [
        ("income", "Net sales | 90\nMembership fees | 7", "revenue", "Membership fees"),
        ("income", "Cost of products sold | 70\nBenefit costs | 40", "COGS", "Benefit costs"),
        ("income", OPERATING.format("Restructuring | 3 | 1", "136 | 102"), "EBIT", "do not give"),
        ("cash_flow", "Depreciation | 14\nAmortization and other | 3", "D&A", "Amortization and"),
        ("cash_flow", "Dividends paid on preferred stock | -2", "dividends", "do not give"),
        ("cash_flow", "Dividends paid | -9\nPreferred dividends | -2", "dividends", "Preferred"),
        ("balance", "Accounts payable and accrued liabilities | 21", "AP", "do not give"),
        ("balance", "Property and equipment | 50\nAccumulated depreciation | -20", "PP&E", "Accum"),
        ("balance", EQUITY.format(40, 100, 460), "total liabilities", "do not give"),
    ],
)
def test_a_row_that_may_be_more_or_less_than_the_item_is_refused(kind, text, asked, named):
    assert named in refusal(f"FY2024 {asked}", only(kind, text)).missing


def test_a_wider_row_is_offered_when_the_item_is_not_printed_alone():
    balance = only("balance", "Accounts payable and accrued liabilities | 21")
    assert "“Accounts payable and accrued liabilities”" in refusal("FY2024 AP", balance).found[0]


def test_a_tax_benefit_is_negative_whichever_way_charges_are_printed():
    text = """
Income before income taxes | 130 | 120
Benefit from (provision for) income taxes | 7 | -19
Net income | 137 | 101
"""
    assert value("FY2024 income tax", only("income", text)) == "-7"
    assert value("FY2023 income tax", only("income", text)) == "19"


def test_a_row_with_the_name_asked_for_is_set_aside_when_another_is_used():
    analysis = analysed("FY2024 net income")
    assert "the row used is “Net income attributable to Larkspur”" in analysis.notes[0]
    assert [each.cell for each in analysis.set_aside] == ["p1t1r10c1"]


def test_a_later_filing_supersedes_an_earlier_one_and_says_so():
    old = filing(statement("income", "Net sales | 100", latest=2023), document="old.pdf")
    new = filing(statement("income", "Net sales | 120 | 95"), document="new.pdf")
    analysis = analysed("FY2023 revenue", old, new)
    assert value("FY2023 revenue", old, new) == "95"
    assert "FY2023 revenue is from the later filing." in analysis.notes
    assert [each.document for each in analysis.set_aside] == ["old.pdf"]
    assert value("FY2023 revenue as originally reported", old, new) == "100"


def test_a_restated_figure_outranks_a_reported_one():
    report = filing(statement("income", "Net sales | 100"))
    notice = filing(
        statement("restatement", "Net sales | 93", [year(2024, basis="restated")]),
        document="notice.pdf",
    )
    assert value("FY2024 revenue", report, notice) == "93"


def test_files_that_disagree_with_equal_authority_settle_nothing():
    one = filing(statement("income", "Net sales | 100"), document="one.pdf")
    two = filing(statement("income", "Net sales | 110"), document="two.pdf")
    assert "different values" in refusal("FY2024 revenue", one, two).missing


def test_of_two_companies_only_the_one_named_is_used():
    ours = filing(statement("income", "Net sales | 100"))
    theirs = filing(statement("income", "Net sales | 70"), document="wren.pdf", entity="Wren Corp")
    assert value("Wren's FY2024 revenue", ours, theirs) == "70"


def test_amounts_whose_scale_was_not_found_are_not_given():
    unscaled, *others = statements(scale="")[0], *statements()[1:]
    assert (
        "No scale was found" in refusal("FY2022 revenue", read(cover(), unscaled, *others)).missing
    )
