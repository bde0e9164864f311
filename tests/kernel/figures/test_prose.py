import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kernel.figures.cells import Printed, figure
from tieout.errors import CheckError
from tieout.figures.display import display, scale_name
from tieout.figures.numerals import find_numerals
from tieout.figures.prose import check_prose

CNY = {"currency": "CNY"}
CHANGE = figure(
    "new / new_sales * 100 - old / old_sales * 100",
    "points",
    {
        "new": Printed(168, 2025, scale=6, row="Gross profit", **CNY),
        "new_sales": Printed(1120, 2025, scale=6, row="Revenue", **CNY),
        "old": Printed(15120, scale=4, row="Gross profit", **CNY),
        "old_sales": Printed(86400, scale=4, row="Revenue", **CNY),
    },
    name="Change in gross margin, FY2024 to FY2025",
)


def single(cell, unit=None, name="Figure"):
    return figure("a", unit or cell.unit, {"a": cell}, name=name, scale=cell.scale)


FIGURES = [
    CHANGE,
    single(Printed("17.5", unit="percent")),
    single(Printed("24.26", unit="number"), "ratio"),
    single(Printed(5000, scale=6, row="Revenue")),
    single(Printed(-77, scale=6, row="Net income (loss)")),
    single(Printed(61, scale=6, row="Net income (loss)")),
    single(Printed(43, scale=6, row="Impairment loss")),
    single(Printed("1.96", unit="money_per_share")),
    single(Printed(9, scale=6, row="Debtors, net of $95 million")),
    single(Printed(9, scale=6, row="Series 2 and 144 stores", entity="Route 66 Inc.")),
    figure("-a", "money", {"a": Printed(-116, scale=6, row="Purchases of equipment")}, scale=9),
    figure(
        "365 * (a + b) / 2 / c", "days", {"a": Printed(1, 2023), "b": Printed(2), "c": Printed(6)}
    ),
    figure("a * 0.21", "money", {"a": Printed(4)}, question="Tax is 21%."),
]


@pytest.mark.parametrize(
    "text",
    [
        "The margin was 17.50%, or 17.5 percent, about 18%.",
        "It changed by −2.50 points: -2.5 pp, (2.5) points, −250 basis points.",
        "Gross margin fell 2.5 points, a decline of 2.5 percentage points, 2.5 points lower.",
        "The margin fell from 17.50% and then fell to 17.5%.",
        "Although costs fell, the margin was 17.5%.",
        "The decrease from FY2024 to FY2025 was 2.5 points.",
        "It fell by two and a half points from seventeen point five percent.",
        "Revenue was CNY 1,120 million, RMB1.12bn, ¥1.1 billion or 11.2亿元.",
        "Revenue was 86,400 万元, ８６，４００万元 or CNY 864 million.",
        "毛利率下降了2.5个百分点，原为百分之十七点五，收入八亿六千四百万元。",
        "2025年上半年、2025年前三季度、2025年第三季度、2025财年的收入为1,120百万元，即1.12十亿元。",
        "毛利率的变动为-2.50个百分点，降幅为2.5个百分点，周转天数为91.25天，收入降至11.2亿元。",
        "净亏损7,700万美元，每股收益为1.96美元/股。",
        "Revenue was $5 billion, five billion dollars, US$5,000m or $5B.",
        "Gross profit (168) over revenue (1,120).",
        "Turnover was 24.26, 24.3x or 24 times.",
        "The net loss was $77 million: $(77) million, -$77m, a $77 million loss.",
        "An impairment loss of $43 million.",
        "Purchases of equipment were $116 million.",
        "Earnings were $1.96 per share.",
        "It took 91.25 days: 365 × the average of 2 years / 2, on a 365-day year.",
        "The formula is 365 * (a + b) / 2 / c.",
        "Tax is assumed at 21%.",
        "See the row “Debtors, net of $95 million”.",
        "Route 66 Inc. reports Series 2 and 144 stores.",
        "3M's FY2019 10-K, Q2 2023 10-Q and 3M_2018_10K.pdf, pages 69 and 70, Note 14, Item 7A.",
        "On December 31, 2019, 31 March 2020, 2021-06-30, 6/30/2022 and 2024年12月31日, 2019–20.",
        "The 3-year average, for the 52 weeks ended then, to 4 decimal places, from p70t1r5c2.",
        "One of the three statements.",
    ],
)
def test_true_prose_passes_and_one_more_number_fails_it(text):
    check_prose(text, FIGURES)
    with pytest.raises(CheckError, match=r"cell: 88%\. "):
        check_prose(f"{text} Also 88%.", FIGURES)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("The margin was 17.6%.", "17.6%"),
        ("Debt was Rs999.", "Rs999"),
        ("债务为九百九十九。", "九百九十九"),
        ("The margin was 17.51%.", "17.51%"),
        ("The margin was １９％.", "１９％"),
        ("The margin was 17.5 points.", "17.5 points"),
        ("The margin was 17.5.", "17.5"),
        ("The margin was17.9%.", "17.9%"),
        ("The margin was -17.5%.", "-17.5%"),
        ("The margin was (17.5%).", "(17.5%)"),
        ("The margin fell by 17.5%.", "17.5%"),
        ("The margin was ninety-nine percent.", "ninety-nine percent"),
        ("The margin was ½.", "½"),
        ("It fell 2.5%.", "2.5%"),
        ("It rose 2.5 points.", "2.5 points"),
        ("It changed by 2.5 points.", "2.5 points"),
        ("It changed by +2.5 points.", "+2.5 points"),
        ("Costs fell, and it was 2.5 points higher.", "2.5 points"),
        ("Revenue was CNY 1,120 billion.", "CNY 1,120 billion"),
        ("Revenue was CNY 1,120.", "CNY 1,120"),
        ("Revenue was $1,120 million.", "$1,120 million"),
        ("Revenue was 86,400 亿元.", "86,400 亿元"),
        ("毛利率增长2.5个百分点。", "2.5个百分点"),
        ("毛利率下降2.5%。", "2.5%"),
        ("收入为11.2万元。", "11.2万元"),
        ("收入减少11.2亿元。", "11.2亿元"),
        ("Revenue was six billion.", "six billion"),
        ("Revenue was half a trillion dollars.", "half a trillion dollars"),
        ("收入九亿五千万元。", "九亿五千万元"),
        ("Revenue was $0 trillion.", "$0 trillion"),
        ("Revenue was 8B.", "8B"),
        ("Revenue of 700M.", "700M"),
        ("Revenue was 3e12.", "3e12"),
        ("Revenue was $2019 million.", "$2019 million"),
        ("In March 15% was lost.", "15%"),
        ("Net income (loss) was $77 million.", "$77 million"),
        ("A net loss of $61 million.", "$61 million"),
        ("Turnover was 24.26 days.", "24.26 days"),
        ("It took 365 days.", "365 days"),
        ("It rose 100%.", "100%"),
        ("The ratio was 365.", "365"),
        ("Debtors, net of $95 million", "$95 million"),
        ("It was " + "9" * 200, "9" * 60),
    ],
)
def test_a_number_that_does_not_tie_is_named(text, named):
    with pytest.raises(CheckError, match=re.escape(f"cell: {named}. ")):
        check_prose(text, FIGURES)


@pytest.mark.parametrize("name", ["Margin of 45%", "Turnover of 30"])
def test_an_amount_cannot_hide_in_a_figures_name(name):
    with pytest.raises(CheckError, match="match no verified"):
        check_prose(name, [single(Printed(1), name=name)])


def test_a_count_of_periods_in_a_figures_name_claims_nothing():
    named = single(Printed(1), name="Total over 5 years")
    check_prose("Total over 5 years was $1.", [named])
    with pytest.raises(CheckError, match="5 years"):
        check_prose("It pays back in 5 years.", [named])


def test_a_cell_set_aside_may_be_cited():
    text = "Gross profit was CNY 168 million."
    check_prose(text, [], CHANGE.inputs[:1])
    with pytest.raises(CheckError, match="CNY 168 million"):
        check_prose(text, [])


def test_an_answer_is_limited_in_length():
    with pytest.raises(CheckError, match="Shorten"):
        check_prose("a" * 20_001, [])


@pytest.mark.parametrize(
    ("value", "unit", "scale", "currency", "shown"),
    [
        ("24.26", "ratio", 0, None, "24.26"),
        ("17.50", "percent", 0, None, "17.50%"),
        ("-2.50", "points", 0, None, "−2.50 points"),
        ("8.738", "money", 9, "USD", "USD 8.738 billion"),
        ("-59268", "money", 6, "USD", "USD −59,268 million"),
        ("93.86", "days", 0, None, "93.86 days"),
        ("1.96", "money_per_share", 0, "USD", "USD 1.96 per share"),
    ],
)
def test_a_figure_is_displayed_with_its_unit(value, unit, scale, currency, shown):
    update = {"value": value, "unit": unit, "scale": scale, "currency": currency}
    assert display(CHANGE.model_copy(update=update)) == shown


def test_scales_are_named():
    assert [scale_name(n) for n in (0, 3, 4, 8)] == [
        "",
        "thousand",
        "ten thousand",
        "hundred million",
    ]


@given(
    st.decimals(-(10**9), 10**9, places=2) | st.decimals(-3000, 3000, places=0),
    st.sampled_from(["ratio", "percent", "points", "days", "money_per_share"]).map(lambda u: (u, 0))
    | st.tuples(st.sampled_from(["money", "shares", "number"]), st.integers(0, 12)),
    st.sampled_from(["USD", "CNY", "KES", None]),
)
def test_prose_accepts_whatever_display_writes(value, measure, currency):
    unit, scale = measure
    update = {"value": f"{value:f}", "unit": unit, "scale": scale, "inputs": ()}
    shown = CHANGE.model_copy(update=update | {"currency": currency if "money" in unit else None})
    text = f"For FY2025 it was {display(shown)}."
    assert len(find_numerals(text)) == 1
    check_prose(text, [shown])


@given(st.lists(st.sampled_from([*"019.,()-$% eM万点十", "one ", "hundred ", "and ", "USD"])))
def test_numerals_are_found_in_order_in_any_text(parts):
    text = "".join(parts)
    numerals = find_numerals(text)
    assert all(numeral.text == text[numeral.start : numeral.end] for numeral in numerals)
    assert numerals == sorted(numerals, key=lambda numeral: numeral.start)


def test_a_label_that_is_a_range_may_be_quoted():
    overdue = single(Printed(7, row="1–90"))
    check_prose("The row “1–90” came to $7.", [overdue])
    with pytest.raises(CheckError, match="90"):
        check_prose("It is 1–90.", [overdue])
