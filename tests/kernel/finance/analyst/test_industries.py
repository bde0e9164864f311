"""Statements as other industries lay them out. The companies and amounts are made up."""

import tomllib
from pathlib import Path

import pytest

from kernel.finance.analyst.books import filing, refusal, statement, value

LABELS = tomllib.loads(Path(__file__).with_name("labels.toml").read_text(encoding="utf-8"))

CASINO = """
Revenues
 Casino | 610 | 500
 Rooms | 320 | 270
 | 930 | 770
 Less: Promotional allowances | -70 | -61
 | 860 | 709
Expenses
 Casino | 330 | 290
 Rooms | 110 | 95
 | 440 | 385
Operating income | 420 | 324
"""
INSURER = """
Revenues
 Products | 700 | 640
 Premiums | 210 | 90
 Total revenues | 910 | 730
Operating costs
 Cost of products sold | 590 | 550
 Benefit costs | 170 | 70
 Operating expenses | 95 | 61
 Total operating costs | 855 | 681
Operating income | 55 | 49
"""
RETAILER = """
Operating income | 220 | 205
Interest
 Debt | 21 | 19
 Finance lease obligations | 4 | 3
 Interest income | -2 | -1
 Interest, net | 23 | 21
Income before income taxes | 197 | 184
Provision for income taxes | 45 | 51
Consolidated net income | 152 | 133
Consolidated net income attributable to noncontrolling interest | -6 | -5
Consolidated net income attributable to Larkspur | 146 | 128
"""
UTILITY = """
Utility plant, at original cost | 2600 | 2400
Accumulated depreciation | -610 | -570
Net utility plant | 1990 | 1830
Current assets
 Cash and cash equivalents | 55 | 61
 Unbilled revenues | 27 | 21
 Total current assets | 82 | 82
Total assets | 2072 | 1912
Capitalization
 Common stock | 640 | 610
 Retained earnings | 133 | 87
 Total common shareholders' equity | 773 | 697
 Long-term debt | 930 | 860
 Total capitalization | 1703 | 1557
Current liabilities
 Short-term debt | 128 | 79
 Accounts payable | 19 | 23
 Total current liabilities | 147 | 102
Deferred income taxes | 222 | 253
Total capitalization and liabilities | 2072 | 1912
"""
AIRLINE = """
Property and equipment additions
 Flight equipment, including advance payments | -450 | -160
 Ground property and equipment, including technology | -187 | -165
Purchase of short-term investments | -27 | -126
"""
GROCER = """
Current assets
 Cash | 18 | 16
 FIFO inventory | 84 | 79
 LIFO reserve | -15 | -13
 Total current assets | 87 | 82
"""
CONTINUING = """
Net cash provided by operating activities from continuing operations | 329 | 105
{}
"""
MAKER = """
Sales of products | 560 | 510
Sales of services | 107 | 109
Total revenues | 667 | 619
Cost of products | -540 | -500
Cost of services | -91 | -93
Larkspur Capital interest expense | -3 | -4
Total costs and expenses | -634 | -597
"""


def labels(key):
    return [
        (kind, asked, label)
        for kind, items in LABELS.items()
        for asked, listed in items.items()
        for label in listed.get(key, ())
    ]


def only(kind, text):
    return filing(statement(kind, text))


@pytest.mark.parametrize(("kind", "asked", "label"), labels("is"))
def test_an_item_is_known_by_each_of_its_labels(kind, asked, label):
    assert value(f"FY2024 {asked}", only(kind, f"{label} | 73")) == "73"


@pytest.mark.parametrize(("kind", "asked", "label"), labels("is_not"))
def test_a_row_that_only_sounds_like_the_item_is_not_taken(kind, asked, label):
    assert "do not give" in refusal(f"FY2024 {asked}", only(kind, f"{label} | 73")).missing


@pytest.mark.parametrize(
    ("kind", "text", "asked", "expected"),
    [
        ("income", CASINO, "revenue", "860"),
        ("income", INSURER, "operating expenses", "95"),
        ("income", RETAILER, "net income", "146"),
        ("income", RETAILER, "net income including noncontrolling interests", "152"),
        ("balance", UTILITY, "PP&E", "1990"),
        ("balance", UTILITY, "total debt", "1058"),
        ("balance", UTILITY, "total liabilities", "1299"),
        ("cash_flow", AIRLINE, "capex", "637"),
        (
            "balance",
            "Property and equipment | 500 | 470\nLess allowances for depreciation | 210 | 195\n"
            " | 290 | 275",
            "PP&E",
            "290",
        ),
        ("balance", GROCER, "inventory", "69"),
        ("cash_flow", CONTINUING.format(""), "cash from operations", "329"),
        ("cash_flow", "Acquisitions, net of cash acquired | 13 | -202", "acquisitions", "-13"),
        ("cash_flow", "Income taxes paid | -41 | -38", "income taxes paid", "41"),
        ("cash_flow", "Cash received (paid) for\n Income taxes, net | -4 | 16", "taxes paid", "4"),
        ("cash_flow", "Cash paid (received) for\n Income taxes | -4 | 16", "taxes paid", "-4"),
        (
            "income",
            "Total revenues | 93\nLess: Allowances | -7\nNet revenues | 86",
            "revenue",
            "86",
        ),
        ("income", "Sales | 93 | 80\nExcise taxes | -7 | -6\nNet sales | 86 | 74", "revenue", "86"),
        (
            "cash_flow",
            "Depreciation and impairment of property and equipment | 115\n"
            "Amortization and impairment of intangible assets | 9",
            "D&A",
            "124",
        ),
        (
            "income",
            "Selling, general and administrative expenses, excluding impairment losses | 31\n"
            "Goodwill impairment losses | 12\nSelling, general and administrative expenses | 43",
            "SG&A",
            "43",
        ),
        (
            "income",
            "Selling, general and administrative expenses\n"
            " Depreciation and amortization | 37\n Other | 249",
            "SG&A",
            "286",
        ),
        (
            "balance",
            "Total assets | 300 | 290\nRecourse debt | 37 | 34\nNon-recourse debt | 136 | 150",
            "long-term debt",
            "173",
        ),
    ],
)
def test_an_item_is_found_in_each_layout(kind, text, asked, expected):
    assert value(f"FY2024 {asked}", only(kind, text)) == expected


@pytest.mark.parametrize(
    ("kind", "text", "asked"),
    [
        ("income", INSURER, "COGS"),
        ("income", MAKER, "COGS"),
        ("income", CASINO, "gross profit"),
        (
            "balance",
            "Accounts receivable | 30\nAllowance for uncollectible accounts | -4",
            "net AR",
        ),
        (
            "cash_flow",
            CONTINUING.format("Net cash used in discontinued operations | -34 | 38"),
            "cash from operations",
        ),
        ("cash_flow", "Capital expenditures | -80\nConstruction expenditures | -45", "capex"),
        (
            "cash_flow",
            "Depreciation and amortization | 67\nAmortization of intangibles | 24",
            "D&A",
        ),
        (
            "cash_flow",
            CONTINUING.format("Discontinued operations\n Cash from operating activities | 4 | 38"),
            "cash from operations",
        ),
        ("income", "Sales | 90\nFranchise and other revenues | 20", "revenue"),
        ("income", "Research and development | 9\nGeneral and administrative | 4", "SG&A"),
    ],
)
def test_a_layout_that_leaves_the_item_open_is_refused(kind, text, asked):
    assert refusal(f"FY2024 {asked}", only(kind, text)).missing
