"""Larkspur's 2022 and 2021 figures are in `statements/company.py`."""

import pytest

from kernel.evidence.press import opened
from kernel.finance.drafts.checker import Checker, annual_report, larkspur
from kernel.finance.statements import company
from tieout.evidence.pdf import PdfDocument
from tieout.ledger.record import digest

SOUND = """
3 Revenue rose 15.4% to $9.5 billion from $8.2 billion a year earlier.
2 In 2022, net sales increased by $1,265 million, or 15%, compared with 2021.
3 Net sales were $9,480 million in 2022, up 15.4% from $8,215 million in 2021.
3 Net sales were $9,480 million in 2022 and $8,215 million in 2021, an increase of 15.4%.
2 Sales went from $8.2 to $9.5 billion.
2 Net income was $1,240 million and $820 million in 2022 and 2021, respectively.
2 Net income for 2021 and 2022 was $820 million and $1,240 million, respectively.
3 Sales, gross profit and net income were $9.5bn, $3.6bn and $1.2bn, respectively.
4 Sales and net income rose 15% and 51% to $9,480 million and $1,240 million, respectively.
2 Net income was $1,240 million (2021: $820 million).
2 Net income was $1,240 million ($820 million a year earlier).
2 Operating income of $1,722 million (+42.4%) set a record.
2 Larkspur reported net income of $1.24 billion, or $3.04 per diluted share.
4 Net income was $1,240m, or $3.04 per share, against $820m, or $1.97 per share.
2 Diluted EPS climbed 54% to $3.04.
1 Basic earnings per share were $2.00 in FY21.
3 Gross margin widened 2.2 percentage points to 37.6% from 35.4%.
2 Gross margin improved by 220 basis points, to 37.6%.
1 Gross margin was $3,568 million.
3 SG&A was $1,846 million, or 19.5% of sales, down from 20.7% in 2021.
1 SG&A as a percentage of net sales decreased 125 basis points.
2 As a percentage of sales, SG&A improved to 19.5% from 20.7%.
2 Operating income reached $1.7 billion, a margin of 18.2%.
2 The company posted a 15.4% increase in revenue and a 51% jump in net income.
2 The year brought revenue growth of 15.4%, with operating margin at 18.2%.
2 Interest expense fell $13 million (9.0%).
1 Interest expense was 9% lower than in 2021.
1 The decline in long-term debt amounted to $200 million.
2 At December 31, 2022, the company held $1,135 million of cash and $2.9 billion of long-term debt.
2 Cash stood at $1.1 billion against long-term debt of $2.9 billion.
2 The current ratio improved to 2.39x from 2.17x.
1 Long-term debt was 1.3x EBITDA.
1 Long-term debt to EBITDA was 1.33 times.
2 Operating activities provided $1,597m of cash, while investing activities used $642m.
1 Net cash used in financing activities was $580 million.
1 Net cash used in financing activities increased by $68 million.
1 Cash flow from financing activities was negative $580 million.
2 It spent $642 million on capex and paid $380 million in dividends.
2 Free cash flow came to $955 million, compared with $698 million in the prior year.
3 Total assets of $9,453 million included goodwill of $1,250 million and inventories of $1.54bn.
2 Revenue was $8,215 million in 2021. Net income was $820 million.
3 Revenue was $9,480 million. It grew 15.4%. That compares with $8,215 million in 2021.
2 Net income was $1,240 million in 2022. A year earlier, it was $820 million.
1 Revenue, helped by higher prices, rose 15.4%.
1 Liquidity is ample, with cash of $1,135 million.
1 Revenue grew 15.4% between 2021 and 2022, driven by demand in Europe.
1 The effective tax rate was 22.1% (see Note 14, page 63).
4 Sales were about $9.5 billion; cash was over $1.1 billion; capex was nearly $650 million; and \
goodwill was just under $1.3 billion.
2 At $9.5 billion, revenue was 15% higher than in 2021.
2 Revenue was up 15% at $9.5 billion.
2 Revenue was $9.5 billion, a 15% gain on 2021.
3 Revenue rose 15%; cash was $1.1 billion; the current ratio 2.4.
4 Sales were $9.5bn and net income $1.2bn, up 15% and 51%, respectively.
4 Net income was $1.2 billion ($3.04 per share) in 2022 and $0.8 billion ($1.97 per share) in 2021.
2 SG&A rose more slowly than sales, increasing 8.5% to $1.8 billion.
2 Operating income was $1,722 million, against a profit of $1,209 million in 2021.
1 The company did well in 2021, with revenue of $8,215 million.
1 Revenue grew 15% last year.
2 Revenue was $9.5 billion, against $8.2 billion last year.
1 Selling, general and administrative (SG&A) expenses edged up to $1,846 million.
1 Operating margin rose 340 basis points.
1 Repayments of debt were $200 million.
4 2022年营业收入为94.8亿美元，较2021年的82.15亿美元增长15.4%，毛利率同比上升2.2个百分点。
2 净利润由8.2亿美元增至12.4亿美元。
2 2022年和2021年，存货分别为15.4亿美元和14.11亿美元。
2 Cash of $1.1 billion covers accounts payable of $1.0 billion.
1 Interest expense is negligible at $131 million.
2 Revenue rose 15% on new stores, which propelled net income up 51%.
2 Thanks to a lower tax rate (22.1% vs. 23.0%), profit was good.
2 It invested $642 million in PP&E and distributed $380 million as dividends.
1 It earned $3.04 a share.
2 2022 vs 2021: revenue +15.4%, long-term debt -6.5%.
2 与2021年相比，2022年毛利率上升了2.2个百分点，达到37.6%。
1 相比2021年，净利润增长51%。
1 Revenue of $9,480 million was up on the year.
1 Long-term debt was $2.9 billion, a decline from 2021.
1 Revenue was $9.5 billion, helped by lower prices, while interest expense fell.
3 Revenue of $9.5 billion was 15% ahead of the prior year's $8.2 billion.
2 Long-term debt was $200 million lower, at $2,900 million.
2 Revenue was 15% higher at $9.5 billion.
1 Goodwill was flat at $1,250 million.
1 2022年营业收入为94.8亿美元，同比增长。
1 Goodwill was at least $1,250 million.
1 Revenue was $9,480 million in the year to December 2022.
2 Cash was $1,135 million in December 2022, and the current ratio was 2.4x in December 2022.
1 Net income was roughly $1,200 million.
"""


@pytest.mark.parametrize("line", SOUND.strip().splitlines())
def test_a_sound_sentence_ties(line):
    count, text = line.split(" ", 1)
    claims = larkspur().claims(text)
    assert [(each.text, each.reason) for each in claims if each.verdict != "ties"] == []
    assert len(claims) == int(count)


@pytest.mark.parametrize(
    ("text", "ticks"),
    [
        ("Revenue was $8,215 million in 2022.", "year"),
        ("Revenue was $9,480 million in 2021.", "year"),
        ("Revenue rose to $8.2 billion from $9.5 billion.", "year year"),
        ("Net income was $820 million and $1,240 million in 2022 and 2021.", "year year"),
        ("Revenue was $9.48 million.", "scale"),
        ("Revenue was $9,480.", "scale"),
        ("Revenue was $9,480 billion.", "scale"),
        ("Revenue was $9,840 million.", "digits"),
        ("Revenue fell 15.4% to $9.5 billion.", "sign ties"),
        ("Revenue decreased, year on year, by 15.4%.", "sign"),
        ("Revenue fell $1,265 million, or 15%.", "sign sign"),
        ("Revenue fell to $9.5 billion from $8.2 billion.", "sign ties"),
        ("Revenue was $9.5 billion, down from $8.2 billion.", "ties sign"),
        ("Revenue declined again, reaching $9.5 billion.", "sign"),
        ("Larkspur reported lower revenue of $9.5 billion.", "sign"),
        ("毛利率下降2.2个百分点。", "sign"),
        ("营业收入为94.8万美元。", "scale"),
        ("营业收入为94.8亿元。", "differs"),
        ("Revenue was $9.5 billion, well below the $8.2 billion of 2021.", "ties sign"),
        ("Revenue fell to $9.5 billion, up 15%.", "sign ties"),
        ("Revenue was 15.4% below 2021.", "sign"),
        ("There was a 15.4% decline in revenue.", "sign"),
        ("The decline in revenue amounted to 15.4%.", "sign"),
        ("Long-term debt rose by $200 million.", "sign"),
        ("SG&A as a percentage of sales deteriorated by 1.2 points.", "sign"),
        ("Larkspur posted a net loss of $1,240 million.", "sign"),
        ("Net income was -$1,240 million.", "sign"),
        ("Net income was $(1,240) million.", "sign"),
        ("Financing activities provided $580 million.", "sign"),
        ("Operating activities used $1,597 million.", "sign"),
        ("Gross margin rose 2.2%.", "differs"),
        ("Revenue rose 15.4 percentage points.", "differs"),
        ("Revenue was €9,480 million.", "differs"),
        ("Revenue was $1,240 million.", "differs"),
        ("Inventories were $1,322 million.", "differs"),
        ("Revenue was $9.4 billion.", "differs"),
        ("Revenue was over $9.5 billion.", "differs"),
        ("Revenue was nearly $9 billion.", "differs"),
        ("Revenue was over $900 million.", "differs"),
        ("Net income was about $1 billion, or about $1,000 million.", "ties differs"),
        ("Revenue was $9,480.3 million.", "unsupported"),
        ("Revenue of $9,480 million was down on the year.", "sign"),
        ("Revenue was $9,480 million in 2022, a decline from 2021.", "sign"),
        ("Revenue was $9,480 million, but lower than in 2021.", "sign"),
        ("Revenue was $9,480 million, a worrying decline.", "unsupported"),
        ("营业收入为94.8亿美元，同比下降。", "sign"),
        ("Revenue was $9,480 million (down year on year).", "sign"),
        ("Revenue of $9,480 million fell in the year.", "sign"),
        ("Sales and long-term debt were $9.5bn and $2.9bn respectively, both down.", "sign ties"),
        ("营业收入为94.8亿美元，同比下降主要系需求疲软。", "sign"),
        ("Revenue was flat at $9,480 million.", "differs"),
        ("Revenue was $9,480 million, unchanged from 2021.", "differs"),
        ("Revenue doubled to $9,480 million.", "differs"),
        ("Revenue moved 15.4% downward.", "unsupported"),
        ("Revenue was under $9,480 million.", "differs"),
        ("Revenue was more than $9,480 million.", "differs"),
        ("Net income was under $2 billion.", "unsupported"),
        ("Net income was 1999.", "unsupported"),
    ],
)
def test_a_slip_is_caught_and_named(text, ticks):
    assert larkspur().ticks(text) == ticks


@pytest.mark.parametrize(
    "text",
    [
        "Adjusted net income was $1,240 million.",
        "International revenue rose 15.4% to $9,480 million.",
        "Hardware revenue was $9,480 million.",
        "Revenue from hardware was $9,480 million.",
        "Revenue rose 15.4% in Brazil.",
        "In Brazil, revenue rose 15.4%.",
        "Revenue rose 15.4%, excluding currency effects.",
        "Revenue (hardware only) was $9,480 million.",
        "Revenue is expected to reach $9,480 million.",
        "Management expects revenue of $9,480 million.",
        "Revenue did not rise 15.4%.",
        "Revenue per employee was $9,480.",
        "Revenue was $9,480 million in 2024.",
        "Revenue was $9,480 million in December 2022.",
        "In December, revenue rose 15.4%.",
        "Revenue was $9,480 million from October to December 2022.",
        "2022年12月营业收入为94.8亿美元。",
        "Third-quarter revenue was $9,480 million.",
        "Acme reported revenue of $9,480 million. Its net income was $1,240 million.",
        "Acme ended the year with cash of $1,135 million.",
        "The order backlog was $9,480 million. It rose 15.4%.",
        "Revenue was $9,480 million and $8,215 million.",
        "Cash and goodwill were $1,250 million.",
        "The company has 1,240 stores.",
        "Average inventories were $1,540 million.",
        "Cash flow rose due to a $84 million increase in accounts payable.",
        "预计2022年营业收入为94.8亿美元。",
        "Long-term debt of $2,900 million matures in June.",
        "The company repaid $2,900 million of long-term debt.",
        "Revenue rose 15.4% on a local basis.",
        "## Outlook\n\nRevenue: $9,480 million.",
        "## Garden Tools\n\nOperating income rose 42.4%.",
    ],
)
def test_the_right_digits_do_not_tie_for_something_else(text):
    assert set(larkspur().ticks(text).split()) == {"unsupported"}


def test_a_heading_dates_what_stands_under_it_and_the_memos_own_date_does_not():
    text = (
        "# Larkspur\n\n14 March 2023\n\nRevenue was $9,480 million.\n\n"
        "## Fiscal 2021\n\nRevenue was $8,215 million.\n\nNet income was $820 million.\n\n"
        "## Liquidity\n\nCash was $1,135 million."
    )
    assert larkspur().ticks(text) == "ties ties ties ties"


def test_a_difference_gives_the_right_value_as_the_draft_would_write_it():
    text = "Revenue fell 15.4% to $9.84 billion. Net income was $1.24 million."
    claims = larkspur().claims(text)
    assert [each.right for each in claims] == ["+15.4%", "$9.48 billion", "$1,240.00 million"]


LOSSES = """
Net sales | $900 | $800
Cost of sales | 1,000 | 950
 Operating loss | (100) | (150)
Provision for income taxes | 20 | 10
 Net loss | $(120) | $(160)
"""


def test_a_loss_is_written_unsigned_and_narrows_as_income_rises():
    bodies = (LOSSES, company.BALANCE, company.CASH_FLOW)
    checker = Checker(opened(annual_report(bodies=bodies)))
    sound = (
        "The net loss narrowed 25% to $120 million from $160 million. Net loss improved by $40 "
        "million. Net income was -$120 million. It reported a net loss of $(120) million."
    )
    assert set(checker.ticks(sound).split()) == {"ties"}
    spoiled = (
        "Net income was $120 million. The net loss widened by $40 million. The net loss grew to "
        "$120 million."
    )
    assert checker.ticks(spoiled) == "sign sign sign"


def test_each_claim_goes_to_the_company_that_it_is_of():
    bodies = (LOSSES, company.BALANCE, company.CASH_FLOW)
    data = annual_report("QUILLON WORKS, INC.", bodies=bodies)
    checker = Checker(opened(annual_report()), PdfDocument(data, "quillon.pdf", digest(data)))
    assert checker.ticks("Sales were $900 million.") == "unsupported"
    assert checker.ticks("Larkspur's sales were $900 million.") == "differs"
    text = (
        "Quillon's sales were $900 million, against $9,480 million for Larkspur. Its cost of "
        "sales was $1.0 billion.\n\n## Larkspur\n\nSales rose 15.4%."
    )
    assert checker.ticks(text) == "ties ties ties ties"


def test_a_segment_is_held_to_its_own_row_in_the_notes():
    checker = larkspur()
    text = "Garden Tools net sales rose 25% to $2,500 million. Hand Tools net sales were $2.5bn."
    assert checker.ticks(text) == "ties ties differs"
    assert checker.ticks("## Garden Tools\n\nNet sales were $2,000 million in 2022.") == "year"


def test_a_heading_holds_through_its_first_subheading_and_its_short_lines():
    text = (
        "Revenue was $9,480 million.\n\n## Fiscal 2021\n\n### Earnings\n\n- Strong demand\n"
        "- Net income of $820 million\n\n## Outlook\n\n### Sales\n\nRevenue: $9,480 million."
    )
    assert larkspur().ticks(text) == "ties ties unsupported"
