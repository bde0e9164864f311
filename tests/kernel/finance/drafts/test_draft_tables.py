import pytest

from kernel.finance.drafts.checker import larkspur


def table(text, caption=""):
    head, *rows = (f"| {line} |" for line in text.strip().splitlines())
    return "\n".join([caption, "", head, "|---" * (head.count("|") - 1) + "|", *rows])


@pytest.mark.parametrize(
    ("count", "text", "caption"),
    [
        (
            20,
            """
            $ in millions | FY2022 | FY2021 | Change | % change
            Net sales | 9,480 | 8,215 | 1,265 | 15.4
            Cost of sales | (5,912) | (5,304) | 608 | 11.5%
            Interest expense | 131 | 144 | (13) | (9.0)%
            Diluted EPS | $3.04 | $1.97 | $1.07 | +54%
            Long-term debt | 2900 | 3100 | -200 | -6.5%
            """,
            "",
        ),
        (
            11,
            """
            Metric | 2021A | 2022A
            Revenue | 8.2 | 9.5
            growth | n/a | 15.4%
            Gross profit | 2.9 | 3.6
            margin | 35.4% | 37.6%
            SG&A | 1.7 | 1.8
            % of sales | 20.7% | 19.5%
            """,
            "Table 2: Key figures (USD bn)",
        ),
        (
            6,
            """
            Year | Revenue ($m) | Net margin (%) | Current ratio
            2021 | 8,215 | 10.0 | 2.2x
            2022 | 9,480 | 13.1 | 2.4x
            """,
            "",
        ),
        (
            4,
            """
            Item | Note | 2022 | % of sales | 2021 | % of sales
            Operating income | 7 | 1,722 | 18.2 | 1,209 | 14.7
            """,
            "(in millions of dollars)",
        ),
        (
            3,
            "项目 | 本期数 | 上年同期数 | 变动比例（%）\n营业收入 | 94.80 | 82.15 | 15.40",
            "单位：亿美元",
        ),
        (2, "Item | Amount\nNet income | $820m\nCash | $760m", "## Fiscal 2021"),
        (3, "Ratio | 2022 | 2021 | Change (bps)\nGross margin | 37.6% | 35.4% | 220", ""),
        (
            4,
            """
            $m | 2022 | 2021
            Earnings per share | |
            Basic | 3.10 | 2.00
            Cash flow | |
            Net cash used in financing activities | (580) | 512
            """,
            "",
        ),
        (4, "$m | 2022 | Change\nSales | 9,480* | 15.4% ▲\nLong-term debt | 2,900 ▼ | 200-", ""),
        (2, "Year ended ($m) | Dec 2022 | Dec 2021\nSales | 9,480 | 8,215", ""),
        (3, "Item | 2022 | Comment\nSales | $9.5bn | Up 15.4% from $8.2bn", ""),
    ],
)
def test_a_sound_table_ties(count, text, caption):
    claims = larkspur().claims(table(text, caption))
    assert [(each.text, each.reason) for each in claims if each.verdict != "ties"] == []
    assert len(claims) == count


@pytest.mark.parametrize(
    ("text", "ticks"),
    [
        ("$m | 2022 | 2021\nRevenue | 8,215 | 9,480", "year year"),
        ("$ in thousands | 2022\nRevenue | 9,480", "scale"),
        ("€m | 2022\nRevenue | 9,480", "differs"),
        ("$m | 2022\nNet income | (1,240)", "sign"),
        ("$m | 2022\nNet loss | 1,240", "sign"),
        ("$m | 2022\nCost of sales | -5,912", "sign"),
        ("$m | 2022\nNet income | 2014", "differs"),
        ("$m | 2022 | 2021 | Change\nLong-term debt | 2,900 | 3,100 | 200", "ties ties sign"),
        ("$m | 2022 | 2023E\nRevenue | 9,480 | 9,480", "ties unsupported"),
        ("$m | Then | Now\nRevenue | 8,215 | 9,480", "unsupported unsupported"),
        ("$m | 2022 | Actual\nRevenue | 9,480 | 8,215", "unsupported unsupported"),
        ("$m | 2022 | 2021\nCost of sales | (5,912) | 5,304", "sign ties"),
        ("$m | 2022 | 2021\nAccounts payable | (1,018) | (934)", "sign sign"),
        ("$m | Change\nSales | 15.4% down\nSales | 15.4%↓\nSales | 15.4%-", "sign sign sign"),
        ("$m | 2022\nSales | 9,480 ▼\nNet income | <1,240>\nNet income | 1,240-", "sign sign sign"),
        ("$m | 2022\nSales | 9,480 CR\nSales | 9,480 est", "unsupported unsupported"),
        ("$m | Change\nSales | +15.4% ▼", "unsupported"),
        ("$m | December 2022\nSales | 9,480\nCash | 1,135", "unsupported ties"),
        ("$m | 2022 budget\nRevenue | 9,480", "unsupported"),
        ("$m | 2022\nAdjusted EBITDA | 2,177\nmargin | 23.0%", "unsupported unsupported"),
        ("$m | 2022\nEurope | \nRevenue | 9,480", "unsupported"),
    ],
)
def test_a_slip_in_a_table_is_caught(text, ticks):
    assert larkspur().ticks(table(text)) == ticks
