"""The period that a heading names, in English and Chinese."""

from datetime import date

import pytest

from tieout.evidence.headings.periods import read_period
from tieout.ledger.figure import Period


@pytest.mark.parametrize(
    ("headings", "end", "months"),
    [
        (
            "FY24|F24|FY'24|2023/24|2023-24|2023/2024|FY23/24",
            None,
            None,
        ),
        ("2024A|2 0 2 4|Dec-24|２０２４年", None, None),
        ("Q1 2024|1Q24|Q1'24|Q1 FY24|2024Q1|2024年第三季度", None, 3),
        ("H1 2024|1H24|HY24|Half-year 2024|Q2 YTD 2024|2024年半年度|2024年上半年", None, 6),
        ("9M 2024|2024年前三季度", None, 9),
        ("30/06/2024|6/30/24|30.06.2024|30-Jun-24|30 Jun 24|20240630|2024-06-30", "06-30", None),
        ("2024 年 1—6 月|Jan-Jun 2024|截至2024年6月30日止六个月期间", "06-30", 6),
        ("2024年7-9月", "09-30", 3),
        ("2024年末", "12-31", None),
    ],
)
def test_each_spelling_gives_the_same_period(headings, end, months):
    expected = Period(year=2024, end=end and date.fromisoformat(f"2024-{end}"), months=months)
    for heading in headings.split("|"):
        assert read_period(heading) == expected, heading


@pytest.mark.parametrize(
    "heading", ["2024-2025", "2025E", "Budget 2024", "2024年1-5月", "本期金额"]
)
def test_a_span_a_plan_or_an_undated_heading_is_no_period(heading):
    assert read_period(heading) is None


@pytest.mark.parametrize(
    ("heading", "caption", "expected"),
    [
        ("本期金额", "2024年1—6月", (2024, date(2024, 6, 30), 6)),
        ("上期发生额", "2024年1—6月", (2023, date(2023, 6, 30), 6)),
        ("上年同期", "青禾食品股份有限公司2024年第三季度报告", (2023, None, 9)),
        ("期末余额", "2024年6月30日", (2024, date(2024, 6, 30), None)),
        ("期初余额", "2024年6月30日", (2023, date(2023, 12, 31), None)),
        ("上年年末余额", "2024年6月30日", (2023, date(2023, 12, 31), None)),
        ("Prior year", "30 June 2024", None),
    ],
)
def test_a_heading_with_no_year_is_dated_by_its_caption(heading, caption, expected):
    period = read_period(heading, caption)
    assert (period and (period.year, period.end, period.months)) == expected


def test_a_date_that_nothing_settles_gives_only_its_year():
    assert read_period("01/02/2024", day_first=None) == Period(year=2024)
