"""Each expected value is worked by hand from the statements in `books`."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kernel.finance.analyst.books import (
    LARKSPUR,
    analysed,
    filing,
    refusal,
    statement,
    value,
    year,
)
from tieout.finance.analyst.analysis import Analysis, analyse


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ("top line", "2000"),
        ("COGS", "1200"),
        ("year end net PPNE, in USD billions", "0.860"),
        ("net AR in thousands", "260000"),
        ("AP in dollars", "170000000"),
        ("capex, in USD billions to one decimal place", "0.1"),
        ("cash dividends paid", "50"),
        ("interest expense", "40"),
        ("net income", "200"),
        ("net income including noncontrolling interests", "208"),
        ("net earnings attributable to Larkspur shareholders", "200"),
        ("total equity", "860"),
        ("shareholders' equity", "840"),
        ("total debt", "670"),
        ("gross margin, to the nearest 0.1%", "40.0"),
        ("current ratio, rounded to the nearest 0.001", "1.850"),
        ("net income per the cash flow statement", "208"),
        ("operating income + depreciation + amortization", "400"),
        ("cash outflows for dividends", "50"),
        ("beginning inventory", "270"),
        ("repayments of debt", "78"),
        ("cash used in investing activities", "-80"),
        ("cash used in investing activities, as a positive number", "80"),
        ("gross margin", "40.00"),
        ("gross margin in USD millions", "800"),
        ("D&A % margin", "5.00"),
        ("capex as a % of revenue, to the nearest percent", "6"),
        ("EBITDA margin (as a percent of total revenue)", "20.00"),
        ("unadjusted EBITDA less capex", "280"),
        ("free cash flow", "128"),
        ("net working capital", "340"),
        ("current ratio", "1.85"),
        ("quick ratio", "1.03"),
        ("assets-to-equity ratio", "2.02"),
        ("long-term debt to equity ratio", "0.52"),
        ("interest coverage", "7.50"),
        ("fixed asset turnover", "2.50"),
        ("total asset turnover", "1.25"),
        ("inventory turnover", "4.00"),
        ("DIO", "91.25"),
        ("cash conversion cycle", "91.25"),
        ("ROA", "12.50"),
        ("ROE", "25.00"),
        ("effective tax rate", "20.00"),
        ("payout ratio", "0.25"),
        ("retention ratio (using cash dividends paid and net income)", "0.75"),
        ("revenue growth", "25.00"),
        ("change in inventory", "60"),
        ("average total assets", "1600"),
    ],
)
def test_items_and_metrics_come_out_as_worked_by_hand(asked, expected):
    assert value(f"What was Larkspur's FY2024 {asked}?") == expected


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("FY2022 - FY2024 3 year average capex as a % of revenue", "7.00"),
        ("On average, what share of revenue went to capex during FY2022-FY2024?", "7.00"),
        ("Average net margin across FY2022, FY2023 and FY2024", "8.50"),
        ("2 year revenue CAGR from FY2022 to FY2024", "25.00"),
        ("Year-over-year change in operating income from FY2023 to FY2024", "50.00"),
        ("Change in operating margin between FY2023 and FY2024", "2.50"),
        ("By how much did capex fall from FY2022 to FY2023?", "48"),
        ("Capex in total over FY2022 through FY2024", "328"),
        ("FY2024 revenue - FY2022 revenue", "720"),
        ("By how much did current assets exceed current liabilities in FY2023?", "300"),
        ("How much did Larkspur invest in PP&E in fiscal 2023?", "80"),
        ("How much (in USD millions) did Larkspur pay out in cash dividends for FY23?", "32"),
        ("Inventory as of December 30, 2023", "270"),
        ("What multiple of FY2024 EBITDA was total debt?", "1.68"),
        ("What share of FY2024 total assets is made up of inventory and PP&E?", "70.00"),
        ("What fraction of FY2024 net income was paid out as dividends?", "0.25"),
        ("How much higher was FY2024 revenue than FY2023 revenue?", "400"),
        ("By what percent did capex decline from FY2022 to FY2023?", "37.50"),
        ("How much of FY2024 revenue was spent on R&D?", "4.50"),
        ("How many times did FY2024 operating income cover interest expense?", "7.50"),
        ("How much cash did Larkspur hand back to shareholders as dividends in FY2024?", "50"),
        ("Revenue for the 52 weeks ended December 30, 2023", "1600"),
        ("What is the total amount of dividends paid over the three years FY2022-FY2024?", "106"),
        ("At what compound annual rate did revenue grow between FY2022 and FY2024?", "25.00"),
        ("How many days of inventory did Larkspur hold on average in FY2024?", "91.25"),
        ("How many times did Larkspur turn over its inventory in FY2024?", "4.00"),
    ],
)
def test_measures_span_the_periods_named(question, expected):
    assert value(question) == expected


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What is FY2024 ROA? ROA is defined as: net income / total assets.", "0.12"),
        ("What is FY2024 ROA (net income / total assets), in percent?", "11.76"),
        ("What is FY2024 inventory turnover? Use year-end inventory.", "3.64"),
        ("What is FY2024 FCF? To get FCF, subtract dividends from operating cash flow.", "198"),
        ("What is FY2024 cushion? Define cushion as cash less short-term debt.", "-80"),
        ("FY2024 EBITDA less capex (operating income + D&A - capex)?", "280"),
        ("FY2024 operating income + D&A (EBITDA)?", "400"),
        ("How capital intensive was Larkspur in FY2024? Measure it as capex / revenue.", "0.060"),
        ("What share of FY2024 assets was funded by debt? Use total debt / total assets.", "39.41"),
        ("What is FY2024 interest coverage, where EBIT is pretax income?", "6.50"),
        ("What is FY2024 FCF, if FCF is defined as CFO less dividends?", "198"),
        ("FY2024 D&A margin? Take D&A from the cash flow statement.", "5.00"),
        ("What is FY2024 ROE? Leave it as a decimal rather than a percentage.", "0.25"),
        ("FY2024 capex-to-depreciation ratio, defined as capex / D&A?", "1.20"),
        ("FY2022 - FY2024 average capital intensity (capex / revenue), in percent?", "7.00"),
        ("FY2024 net profit margin (net income / revenue)?", "10.00"),
        (
            "FY2024 EBITDA? Define EBITDA as the sum of operating income and D&A, "
            "with D&A taken from the cash flow statement.",
            "400",
        ),
        (
            "What is FY2024 DPO? DPO is defined as: 365 * (average accounts payable between FY2023 "
            "and FY2024) / (FY2024 COGS + change in inventory between FY2023 and FY2024). "
            "Round to two decimal places.",
            "43.45",
        ),
    ],
)
def test_a_definition_in_the_question_wins(question, expected):
    assert value(question) == expected


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("FY2019 revenue", "no statement for FY2019"),
        ("Q2 FY2024 revenue", "no statement for Q2 FY2024"),
        ("FY2024 goodwill", "do not give goodwill"),
        ("FY2024 adjusted EBITDA", "do not give adjusted"),
        ("FY2024 revenue in euros", "asks for EUR"),
        ("FY2024 cash flow margin", "may mean cash from operations"),
        ("FY2024 leverage ratio", "may mean debt-to-equity"),
        ("FY2024 gross margin, to the nearest 5%", "nearest 5%"),
        ("FY2024 current ratio, rounded to 2", "beside a number"),
        ("FY2024 net income / (opening assets + closing assets) / 2", "what is halved"),
        ("FY2024 cash EBITDA", "in cash"),
        ("FY2024 inventory ratio", "asks for a ratio"),
        ("FY2024 revenue plus current ratio", "unlike things"),
        ("How much cash did Larkspur generate in FY2024?", "asks for a flow"),
        ("How much income tax did Larkspur owe in FY2024?", "asks for a balance"),
        ("FY2024 growth in noncontrolling interests", "FY2023 is not positive"),
        ("3 year revenue CAGR from FY2022 to FY2024", "number of years does not fit"),
        ("Average capex from FY2022 to FY2024 as a % of revenue", "which years revenue is for"),
        ("FY2024 EBITDA less capex (operating income + D&A)", "not clear what it defines"),
        ("FY2024 change in revenue (revenue - prior year revenue)", "not clear what it defines"),
        ("What is FY2024 revenue? FCF is defined as CFO - capex.", "does not ask for it"),
        ("What is FY2024 EBITDA? Calculate EBITDA using net income.", "Give the formula"),
    ],
)
def test_what_the_files_do_not_settle_is_refused_with_what_they_hold(question, reason):
    refused = refusal(question)
    assert reason in refused.missing
    assert "for FY2022, FY2023 and FY2024" in refused.found[-1]


def test_a_question_with_no_period_uses_the_latest_and_says_so():
    assert value("What was revenue?") == "2000"
    assert "latest is used: FY2024" in analysed("What was revenue?").notes[0]


def test_a_built_in_definition_is_stated():
    notes = analysed("FY2024 inventory turnover").notes
    assert notes == ("Inventory turnover is taken as COGS / average inventory.",)


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ("operating cash flow / gross profit", "0.31"),
        ("cash / total assets", "0.088"),  # Two places would leave one digit.
        ("revenue / shareholders' equity * 1.4494", "3.45"),  # 3.45095
        ("revenue / shareholders' equity * 1.4485", "3.449"),  # 3.45 would round again to 3.5.
    ],
)
def test_a_ratio_has_two_places_unless_that_would_mislead(asked, expected):
    assert value(f"FY2024 {asked}") == expected


def test_a_quarter_is_never_taken_for_the_year_so_far_or_the_year():
    periods = [year(2024, 3, 3), year(2024, 9, 3)]
    interim = filing(
        statement("income", "Net sales | 500 | 1400", periods),
        statement("cash_flow", "Capital expenditures | -90", periods[1:], page=2),
    )
    assert value("What was revenue?", interim) == "500"
    assert value("Revenue for the nine months ended September 30, 2024", interim) == "1400"
    assert "the nine months to Q3 FY2024" in analysed("What was capex?", interim).measures[0].lead
    assert "do not give" in refusal("Q3 FY2024 capex", interim).missing
    assert "no statement" in refusal("FY2024 revenue", interim).missing
    assert "no statement" in refusal("Revenue in the latest fiscal year", interim).missing


WORDS = """what revenue capex inventory ROA margin average growth change FY2024 FY2023 from to and
    ( ) , . ? : / - * = less using define as of % ratio 365 two year subtract if not you Larkspur's
    adjusted cash total million between by"""


@given(st.lists(st.sampled_from(WORDS.split()), max_size=12))
def test_any_run_of_words_ends_in_a_figure_or_a_reason(words):
    analysis = analyse(" ".join(words), [LARKSPUR])
    assert analysis.figures[0].inputs if isinstance(analysis, Analysis) else analysis.missing
