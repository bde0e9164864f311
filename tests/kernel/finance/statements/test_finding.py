"""The group's own statements are told from all that looks like them, and put in its calendar."""

import pytest

from kernel.finance.statements.company import (
    BALANCE,
    CASH_FLOW,
    INCOME,
    NAME,
    PROSE,
    SCALE,
    TITLES,
    YEARS,
    amounts,
    assert_read_rightly,
    cover,
    only,
    read,
    statements,
)

CONTENTS = "\n".join(f"{title.title()} | {page}" for page, title in enumerate(TITLES * 2, 41))
DIGEST = """
Net sales | $9,500 | $8,200
Cost of sales | 5,900 | 5,300
Gross profit | 3,600 | 2,900
Net income | 1,200 | 800
"""
OTHER_BODIES = (INCOME.replace("9,480", "9,481"), BALANCE, CASH_FLOW.replace("(380)", "(381)"))


@pytest.mark.parametrize(
    "lookalike",
    [
        f"^Index to Financial Statements\n{CONTENTS}",
        f"Selected Financial Data\nConsolidated Statements of Income Data:\n{YEARS}{DIGEST}",
        f"Consolidated Results of Operations\n{SCALE}\n{YEARS}{DIGEST}",
        f"{PROSE}\nConsolidated Statements of Income\n{SCALE}\n{YEARS}{DIGEST}",
    ],
)
@pytest.mark.parametrize("between", [0, 30])
def test_contents_and_digests_are_not_taken_for_statements(lookalike, between):
    assert_read_rightly(read(cover(), lookalike, *[PROSE] * between, *statements()))


def test_statements_are_found_in_an_exhibit_at_the_end():
    item = f"Item 8. Financial Statements\nThese are incorporated from Exhibit 13.\n{CONTENTS}"
    schedule = statements(
        "^Schedule I\n^{name} (Parent Company Only)\n^{title}\n{scale}\n{columns}",
        titles=[title.replace("CONSOLIDATED", "CONDENSED") for title in TITLES],
        bodies=OTHER_BODIES,
    )
    exhibit = statements("| Exhibit 13\n^{name}\n^{title}\n{scale}\n{columns}")
    assert_read_rightly(read(cover(), item, *schedule, *[PROSE] * 40, *exhibit))


@pytest.mark.parametrize(
    "others",
    [
        {"titles": [title.replace("CONSOLIDATED", "PARENT COMPANY") for title in TITLES]},
        {"titles": [title.replace("CONSOLIDATED ", "") for title in TITLES]},
        {"titles": [title.replace("CONSOLIDATED", "CONSOLIDATING") for title in TITLES]},
        {"name": "LARKSPUR CREDIT CORPORATION"},
    ],
)
def test_statements_of_a_parent_or_subsidiary_are_left_out(others):
    assert_read_rightly(read(cover(), *statements(), *statements(bodies=OTHER_BODIES, **others)))


def test_a_subsidiary_that_is_printed_first_is_not_taken_for_the_registrant():
    subsidiary = statements(name="LARKSPUR CREDIT CORPORATION", bodies=OTHER_BODIES)
    assert_read_rightly(read(cover(), *subsidiary, *[PROSE] * 8, *statements()))


def test_a_document_without_statements_has_none():
    assert read(cover(), PROSE, CONTENTS).statements == ()


def test_the_company_is_known_by_its_name_short_name_and_ticker():
    filing = read(cover(), f'{NAME} ("Larkspur" or "we") makes tools.', *statements())
    assert filing.entity == NAME
    assert filing.aliases == ("LARKSPUR TOOLS", "LRKT", "Larkspur")


def test_the_cover_is_found_behind_a_glossy_section():
    glossy = ["^Printed by\n^Meadow Press, Inc.", *[PROSE] * 12]
    filing = read(*glossy, cover(), *statements("^{title}\n{scale}\n{columns}"))
    assert (filing.entity, filing.aliases) == (NAME, ("LARKSPUR TOOLS", "LRKT"))


@pytest.mark.parametrize(
    "sentence",
    [
        "The Company’s ticker symbol is LRKT.",
        "Our stock trades under the symbol “LRKT.”",
        "Common stock LRKT The Nasdaq Global Select Market",
    ],
)
def test_a_ticker_is_found_however_it_is_given(sentence):
    assert "LRKT" in read(cover().rpartition("Common")[0], sentence).aliases


@pytest.mark.parametrize(
    ("last", "before", "wording", "year"),
    [
        ("January 1, 2023", "January 2, 2022", PROSE, 2022),
        ("January 2, 2021", "December 28, 2019", PROSE, 2020),
        ("December 28, 2019", "December 29, 2018", PROSE, 2019),
        ("July 2, 2022", "July 3, 2021", PROSE, 2022),
        ("January 28, 2023", "January 29, 2022", "Fiscal 2022 ended on January 28, 2023.", 2022),
        ("January 28, 2023", "January 29, 2022", "Fiscal 2023 ended on January 28, 2023.", 2023),
        ("January 28, 2023", "January 29, 2022", "Fiscal 2022 beat fiscal 2021. " * 2, 2022),
        ("January 31, 2023", "January 31, 2022", "Fiscal 2023 beat fiscal 2022. " * 2, 2023),
    ],
)
def test_a_fiscal_year_has_the_name_that_the_company_gives_it(last, before, wording, year):
    (day, printed), (earlier_day, earlier) = (text.rsplit(" ", 1) for text in (last, before))
    dates = f"| {day} | {earlier_day}\n| {printed} | {earlier}"
    pages = statements(years=f"| Fiscal Year Ended | <\n{dates}", dates=dates)
    assert_read_rightly(read(cover(last), wording, *pages), year=year)


def test_a_column_named_for_its_fiscal_year_is_not_given_the_date_of_the_year_before():
    years = "^Years ended January 31, 2023 and 2022\n| 2022 | 2021"
    dates = "^January 31, 2023 and 2022\n| 2022 | 2021"
    assert_read_rightly(read(cover("January 31, 2023"), *statements(years=years, dates=dates)))


def test_three_months_are_kept_apart_from_the_six_beside_them():
    page = f"""
^{NAME}
^CONDENSED CONSOLIDATED STATEMENTS OF INCOME
{SCALE}
| Three Months Ended | < | Six Months Ended | <
| June 30, | < | June 30, | <
| 2023 | 2022 | 2023 | 2022
Net sales | $2,510 | $2,330 | $4,905 | $4,570
Cost of sales | 1,560 | 1,470 | 3,050 | 2,890
Gross profit | 950 | 860 | 1,855 | 1,680
Other expenses | 620 | 575 | 1,215 | 1,130
Net income | $330 | $285 | $640 | $550
"""
    income = only(read("For the quarterly period ended June 30, 2023", page), "income")
    sales = [amount.value for amount in income.lines[0].amounts]
    periods = [(period.year, period.quarter, period.months) for period in income.periods]
    assert dict(zip(periods, sales, strict=True)) == {
        (2023, 2, 3): "2510",
        (2022, 2, 3): "2330",
        (2023, 2, 6): "4905",
        (2022, 2, 6): "4570",
    }


@pytest.mark.parametrize(
    ("note", "basic", "diluted"),
    [
        ("^(In millions, except shares in thousands and per share amounts)", "400,000", "408,000"),
        ("^(In millions, except share and per share amounts)", "400,000,000", "408,000,000"),
        ("^(Dollars in millions, shares in thousands)", "400,000", "408,000"),
        ("^(In millions, except per share amounts)", "400.0", "408.0"),
    ],
)
def test_shares_have_a_scale_of_their_own(note, basic, diluted):
    body = INCOME.replace("400 | 410", f"{basic} | {basic}")
    body = body.replace("408 | 416", f"{diluted} | {diluted}").replace(" Basic | 4", " Plain | 4")
    body = body.replace("Plain", "Basic shares")
    income = only(
        read(cover(), *statements(scale=note, bodies=(body, BALANCE, CASH_FLOW))), "income"
    )
    assert amounts(income, "Basic shares")[2022] == 400_000_000
    assert amounts(income, "Net sales")[2022] == 9_480_000_000


def test_a_count_of_shares_that_earnings_belie_is_left_out():
    body = INCOME.replace("400 | 410", "400,000 | 410,000").replace(
        "408 | 416", "408,000 | 416,000"
    )
    income = only(read(cover(), *statements(bodies=(body, BALANCE, CASH_FLOW))), "income")
    assert {line.amounts[0].unit for line in income.lines} == {"money", "money_per_share"}
