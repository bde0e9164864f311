"""Reports as bookkeeping programs and small British companies lay them out."""

import pytest

import tieout

INCOME = """Profit and Loss
For the year ended 31 March 2025
Account,2025,2024
Income
{first},900,800
{second},100,50
Total Income,1000,850
Cost of Sales,400,350
Gross Profit,600,500
Rent,100,100
Net Profit,500,400
"""
BANK_APART = """Balance Sheet
,31 Mar 2025,31 Mar 2024
Bank
  Business Account,520,310
Total Bank,520,310
Current Assets
  Accounts Receivable,80,70
  Inventory,40,35
Total Current Assets,120,105
Total Assets,640,415
Total Current Liabilities,200,175
Total Equity,440,240
"""
BRITISH = """Balance Sheet
,31 Mar 2025,31 Mar 2024
Tangible assets,300,280
Current assets
  Stocks,90,80
  Debtors,160,140
,250,220
Creditors: amounts falling due within one year,(100),(110)
Net current assets,150,110
Net assets,450,390
"""


@pytest.mark.parametrize(
    ("text", "asked", "expected"),
    [
        (INCOME.format(first="Sales", second="Services"), "revenue", ["1,000"]),
        (INCOME.format(first="Revenue", second="Other income"), "revenue", ["900"]),
        (BANK_APART, "the current ratio", ["3.20"]),
        (BRITISH, "the current ratio", ["2.50"]),
        (
            INCOME.format(first="Sales", second="Other Revenue").replace("Total Income", "Takings"),
            "revenue",
            [],
        ),
    ],
    ids=["total income", "other income", "bank apart", "creditors", "rivals"],
)
def test_a_line_is_taken_whole_or_not_at_all(tmp_path, text, asked, expected):
    (path := tmp_path / "report.csv").write_text(text)
    result = tieout.ask(f"What was {asked} in FY2025?", path, home=tmp_path)
    assert [figure.display for figure in result.figures[:1]] == expected
