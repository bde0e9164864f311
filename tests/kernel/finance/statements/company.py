"""The annual report of Larkspur Tools, a fictional company, in parts that tests rearrange."""

from decimal import Decimal

from kernel.evidence.press import opened, press, tied
from tieout.figures.verifier import reread
from tieout.finance.statements import read_filing

NAME = "LARKSPUR TOOLS, INC."
INCOME = """
Net sales | $9,480 | $8,215
Cost of sales | 5,912 | 5,304
 Gross profit | 3,568 | 2,911
Selling, general and administrative | 1,846 | 1,702
 Operating income | 1,722 | 1,209
Interest expense | (131) | (144)
 Income before income taxes | 1,591 | 1,065
Provision for income taxes | 351 | 245
 Net income | $1,240 | $820
Earnings per share:
 Basic | $3.10 | $2.00
 Diluted | $3.04 | $1.97
Weighted average shares outstanding:
 Basic | 400 | 410
 Diluted | 408 | 416
"""
ASSETS = """
Current assets:
 Cash and cash equivalents | $1,135 | $760
 Accounts receivable, net | 1,322 | 1,187
 Inventories | 1,540 | 1,411
  Total current assets | 3,997 | 3,358
Property and equipment, net | 4,206 | 4,019
Goodwill | 1,250 | 1,250
  Total assets | $9,453 | $8,627
"""
CLAIMS = """
Current liabilities:
 Accounts payable | $1,018 | $934
 Accrued expenses | 655 | 612
  Total current liabilities | 1,673 | 1,546
Long-term debt | 2,900 | 3,100
  Total liabilities | 4,573 | 4,646
Stockholders’ equity:
 Common stock | 1,104 | 1,065
 Retained earnings | 3,776 | 2,916
  Total stockholders’ equity | 4,880 | 3,981
  Total liabilities and stockholders’ equity | $9,453 | $8,627
"""
BALANCE = ASSETS + CLAIMS[1:]
CASH_FLOW = """
Cash flows from operating activities:
 Net income | $1,240 | $820
 Depreciation and amortization | 455 | 431
 Changes in working capital | (98) | 37
  Net cash provided by operating activities | 1,597 | 1,288
Cash flows from investing activities:
 Purchases of property and equipment | (642) | (590)
 Proceeds from disposals | — | 23
  Net cash used in investing activities | (642) | (567)
Cash flows from financing activities:
 Repayments of debt | (200) | (150)
 Dividends paid | (380) | (362)
  Net cash used in financing activities | (580) | (512)
Net increase in cash and cash equivalents | 375 | 209
Cash and cash equivalents, beginning of year | 760 | 551
Cash and cash equivalents, end of year | $1,135 | $760
"""
TITLES = (
    "CONSOLIDATED STATEMENTS OF INCOME",
    "CONSOLIDATED BALANCE SHEETS",
    "CONSOLIDATED STATEMENTS OF CASH FLOWS",
)
SCALE = "^(In millions, except per share amounts)"
YEARS = "| Year Ended December 31, | <\n| 2022 | 2021"
DATES = "| December 31, | <\n| 2022 | 2021"
ENDING = "\n^See accompanying notes to consolidated financial statements."
PROSE = "The Company makes hand tools and sells them to distributors in a great many countries."


def cover(year_end="December 31, 2022", name=NAME):
    return f"""
^FORM 10-K
^For the fiscal year ended {year_end}
^{name}
^(Exact name of registrant as specified in its charter)
Common stock, $0.01 par value | LRKT | New York Stock Exchange | <
"""


def statements(
    head="^{name}\n^{title}\n{scale}\n{columns}",
    *,
    name=NAME,
    titles=TITLES,
    scale=SCALE,
    years=YEARS,
    dates=DATES,
    bodies=(INCOME, BALANCE, CASH_FLOW),
    ending=ENDING,
):
    """A page for each of the three statements."""
    return [
        head.format(name=name, title=title, scale=scale, columns=columns) + body + ending
        for title, columns, body in zip(titles, (years, dates, years), bodies, strict=True)
    ]


def read(*pages, **manner):
    """The filing that these pages make, once the verifier has reread all that foots."""
    data = press(*pages, **manner)
    document = opened(data)
    filing = read_filing(document)
    for statement in (*filing.statements, *filing.of_parent):
        for line in () if statement.fails_to_foot else statement.lines:
            for amount, period in zip(line.amounts, statement.periods, strict=True):
                if amount:
                    reread(tied(document, amount.cell, period.printed), data)
    return filing


def only(filing, kind):
    (statement,) = (statement for statement in filing.statements if statement.kind == kind)
    return statement


def amounts(statement, label):
    """The first line with a label, scaled, by fiscal year."""
    line = next(line for line in statement.lines if line.label == label)
    return {
        period.year: Decimal(amount.value).scaleb(amount.scale)
        for period, amount in zip(statement.periods, line.amounts, strict=True)
    }


def assert_read_rightly(filing, year=2022, unit=10**6):
    income, balance, flows = (only(filing, kind) for kind in ("income", "balance", "cash_flow"))
    assert [income.foots, balance.foots, flows.foots] == [True, True, True]
    assert amounts(income, "Net sales") == {year: 9480 * unit, year - 1: 8215 * unit}
    assert amounts(income, "Diluted") == {year: Decimal("3.04"), year - 1: Decimal("1.97")}
    assert amounts(balance, "Accounts payable") == {year: 1018 * unit, year - 1: 934 * unit}
    assert amounts(flows, "Dividends paid") == {year: -380 * unit, year - 1: -362 * unit}
    assert {period.months for period in (*income.periods, *flows.periods)} == {12}
    assert {(period.quarter, period.months) for period in balance.periods} == {(4, None)}
    assert {statement.currency for statement in filing.statements} == {"USD"}
