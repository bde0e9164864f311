import pytest

from tieout.figures.drafts.amounts import amounts


@pytest.mark.parametrize(
    "text",
    [
        "3M's FY2019 10-K and Q2 2023 10-Q, pages 69 and 70, Notes 5 and 6, Item 7A, Exhibit 99.1.",
        "On December 31, 2019, 31 March 2020, 2021-06-30, 30.06.2022, 30-Jun-22 and at 10:30.",
        "The 53 weeks, a 52-week year, the last three years, 9M 2021, 1H22, 2023E and FY '21.",
        "2.1 Liquidity [3], Figure 4, Table 2.3, page 3 of 12, the S&P 500, in $'000s.",
        "Call 212-555-0100 or see https://example.com/10/20.",
        "The best year was 2021, as figure 4 shows, for 3M, Microsoft 365 and 9M sales¹.",
        "(2) The first of two reasons.",
        "1、2021年12月31日、2021年1-6月、第三季度、前三季度、上半年、12个月，见附注五、3和第12页。",
        "（一）股票代码：600519，一季度十分平稳，进一步见表3。",
    ],
)
def test_dates_references_and_lengths_of_periods_are_not_claims(text):
    assert [each.text for each in amounts(f"{text} Up 7%.")] == ["7%"]


@pytest.mark.parametrize(
    ("text", "claimed"),
    [
        ("Notes of $2019 million, 2.5x and 91 days.", ["$2019 million", "2.5x", "91 days"]),
        ("17.5% is the growth, on 10,000 shares.", ["17.5%", "10,000 shares"]),
        ("In March 15% went; see note 4, 12% stayed.", ["15%", "12%"]),
        (
            "1,061.90亿元，下降2.5个百分点，41.76元/股",
            ["1,061.90亿元", "2.5个百分点", "41.76元/股"],
        ),
        ("(5) million", ["(5) million"]),
        ("(12)", ["(12)"]),
        ("Net income was 9M in 2024, on sales of 5B, and grew 3X.", ["9M", "5B", "3X"]),
        ("The revenue figure 999 and senior notes 75.", ["999", "75"]),
        ("Net income was 1999, against sales of 2010 in 2024.", ["1999", "2010"]),
        ("Microsoft 245, iPhone 12% and Office 365 million.", ["245", "12%", "365 million"]),
        ("It grew by about a third, to 1,204.5¹.", ["a third", "1,204.5"]),
        ("收入增长三成，利润为十亿，存货为1999。", ["三成", "十亿", "1999"]),
        ("9.5 CR", ["9.5"]),
    ],
)
def test_amounts_are_claims_wherever_they_stand(text, claimed):
    assert [each.text for each in amounts(text)] == claimed
