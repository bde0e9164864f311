"""One company's statements read the same however they are titled, headed and drawn."""

import pytest

from kernel.finance.statements.company import (
    ASSETS,
    BALANCE,
    CASH_FLOW,
    CLAIMS,
    DATES,
    ENDING,
    INCOME,
    NAME,
    SCALE,
    TITLES,
    YEARS,
    assert_read_rightly,
    cover,
    only,
    read,
    statements,
)


@pytest.mark.parametrize(
    "manner",
    [
        {},
        {"leaders": True},
        {"bracket_gap": 3},
        {"order": "columns"},
        {"order": "backwards"},
        {"by_glyph": True},
        {"tracking": 1.2},
        {"tracking": 2.5},
        {"double_struck": True},
        {"rotation": 90},
        {"rotation": 180},
        {"rotation": 270, "trim": 30},
        {"trim": 30},
    ],
    ids=str,
)
def test_how_the_text_is_drawn_changes_nothing(manner):
    assert_read_rightly(read(cover(), *statements(), **manner))


@pytest.mark.parametrize(
    "titles",
    [
        "INCOME STATEMENTS; BALANCE SHEETS; CASH FLOWS STATEMENTS",
        "Statements of Consolidated Income; Statements of Consolidated Financial Position;"
        " Statements of Consolidated Cash Flows",
        "STATEMENT OF EARNINGS (LOSS); STATEMENT OF FINANCIAL POSITION; STATEMENT OF CASH FLOWS",
        "Consolidated Results of Operations; Consolidated Financial Position;"
        " Consolidated Statement of Cash Flow",
        "Consolidated Statements of Operations and Comprehensive Income (Loss);"
        " Consolidated Statements of Financial Condition; Consolidated Cash Flow Statements",
        "Consolidated Statements of Comprehensive Income; Consolidated Statements of Condition;"
        " Consolidated and Combined Statements of Cash Flows",
        "Consolidated Statements of (Loss) Earnings; Consolidated Balance Sheets — Note 1;"
        " Consolidated Statements of Cash Flows (Note 18)",
        "CONSOLIDATED STATEMENTS\n^OF OPERATIONS; CONSOLIDATED BALANCE\n^SHEETS;"
        " CONSOLIDATED STATEMENTS OF\n^CASH FLOWS",
        "Consolidated Income; Consolidated Balance Sheet; Consolidated Cash Flows",
        "Consolidated Statements of Income for the Years Ended December 31;"
        " Consolidated Balance Sheets as of December 31;"
        " Consolidated Statements of Cash Flows for the Years Ended December 31",
        "Item 8. Financial Statements and Supplementary Data\n^Consolidated Statements of Income;"
        " Consolidated Balance Sheets; Consolidated Statements of Cash Flows",
        "Report of Management\n^Consolidated Statements of Profit or Loss;"
        " Annual Report\n\n^Consolidated Balance Sheets;"
        " CONSOLIDATED STATEMENTS OF CASH FLOWS\n^Increase (Decrease) in Cash",
    ],
)
def test_statements_are_known_under_their_many_titles(titles):
    assert_read_rightly(read(cover(), *statements(titles=titles.split("; "))))


@pytest.mark.parametrize(
    ("years", "dates"),
    [
        ("Year Ended December 31, | 2022 | 2021", "December 31, | 2022 | 2021"),
        ("For the year ended December 31: | 2022 | 2021", "At December 31: | 2022 | 2021"),
        ("Years Ended | Dec 31, 2022 | Dec 25, 2021", "| Dec. 31, 2022 | Dec. 25, 2021"),
        ("| Year ended | <\n| 12/31/2022 | 12/31/2021", "| 12/31/22 | 12/31/21"),
        ("| Year ended | <\n| 31 December | 31 December\n| 2022 | 2021", "| 31-Dec-22 | 31-Dec-21"),
        ("| Fiscal | Fiscal\n| 2022 | 2021", "| December 31, | December 25,\n| 2022 | 2021"),
        ("| FY22 | FY21", "| FY22 | FY21"),
        ("| 2022 | 2021\n| (53 weeks) | (52 weeks)", "| 2022 | 2021"),
        (
            "| 53 Weeks | 52 Weeks\n| Ended | Ended\n| December 31, | December 25,\n| 2022 | 2021",
            DATES,
        ),
        ("| For the Fifty-Two Weeks Ended | <\n| December 31, | January 1,\n| 2022 | 2022", DATES),
        (
            "| Twelve Months Ended December 31, | <\n| 2022 | 2021",
            "| As of December 31, | <\n| 2022 | 2021",
        ),
        (
            "^Fiscal years ended December 31, 2022 and December 25, 2021\n| 2022 | 2021",
            "^December 31, 2022 and December 25, 2021\n| 2022 | 2021",
        ),
        (
            "^For each of the two years in the period ended December 31, 2022\n| 2022 | 2021",
            "^December 31, 2022 and 2021\n| 2022 | 2021",
        ),
        ("| Year Ended December 31, | <\n| 2022 | 2021 (1)", "| 2022 | 2021*"),
        ("| Year Ended December 31, | <\n| 2022 | 2021(a)", "| 2022 | 2021\n| | (Note 2)"),
        (f"{YEARS}\n| | (As Restated)", f"{DATES}\n| | As Adjusted"),
        ("| | As Restated\n| December 31, | December 25,\n| 2022 | 2021", DATES),
        (YEARS, "ASSETS | 2022 | 2021"),
    ],
)
def test_columns_are_dated_however_they_are_headed(years, dates):
    assert_read_rightly(read(cover(), *statements(years=years, dates=dates)))


@pytest.mark.parametrize(
    ("note", "unit"),
    [
        ("^(Dollars in thousands, except per share data)", 10**3),
        ("Millions of dollars, except per-share amounts", 10**6),
        ("(millions, except per share data)", 10**6),
        ("$ in millions", 10**6),
        ("(Dollars and shares in millions, except per share amounts)", 10**6),
        ("(In millions of dollars and shares except per share amounts)", 10**6),
        ("(Thousands of U.S. dollars except per share amounts)", 10**3),
        ("^(000s omitted, except per share data)", 10**3),
        ("^($000, except per share data)", 10**3),
        ("^(In $ millions, except per share data)", 10**6),
        ("^(U.S. dollars in millions)", 10**6),
        ("^(MILLIONS, EXCEPT PER COMMON SHARE DATA)", 10**6),
        ("^(Amounts in millions,\n^except per share data)", 10**6),
        ("^(Expressed in thousands of United States dollars)", 10**3),
        ("^(All dollar amounts are in thousands, except per share amounts)", 10**3),
        ("^(In billions)", 10**9),
        ("", 1),
    ],
)
def test_the_scale_is_read_however_it_is_worded(note, unit):
    assert_read_rightly(read(cover(), *statements(scale=note)), unit=unit)


@pytest.mark.parametrize(
    "layout",
    [
        {"head": "^{title}\n{columns}\n| (In millions, except per share data) | <"},
        {"head": "^{title}\n{columns}\n(In millions except per share data)"},
        {"head": "^{title}\n{columns}\n| (millions of dollars) | <"},
        {"head": "{title} (in millions, except per share data)\n{columns}"},
        {"head": "{title} — {name} and Subsidiaries\n{scale}\n{columns}"},
        {"head": "{name} and Subsidiaries {title}\n{scale}\n{columns}"},
        {"head": "{name}\nDollars in millions except per share amounts\n\n\n{title}\n{columns}"},
        {"head": "3/1/23, 9:41 AM | lrkt-20221231\n\n^{title}\n{scale}\n{columns}"},
        {"head": "Table of Contents\n^PART II\n^Item 8\n\n^{title}\n{scale}\n{columns}"},
        {
            "scale": "",
            "years": "Amounts in millions except per share; Years ended December 31 | 2022 | 2021",
            "dates": "Amounts in millions; As of December 31 | 2022 | 2021",
        },
        {
            "scale": "",
            "years": "Year ended December 31, (in millions, except per share data) | 2022 | 2021",
            "dates": "December 31, (in millions, except share data) | 2022 | 2021",
        },
        {
            "scale": "",
            "years": "(In millions) For the years ended December 31 | 2022 | 2021",
            "dates": "(In millions) As of December 31 | 2022 | 2021",
        },
        {
            "scale": "",
            "years": "Millions, Except Per Share,\nfor the Years Ended December 31, | 2022 | 2021",
            "dates": "Millions, Except Share Amounts\nas of December 31, | 2022 | 2021",
        },
        {
            "scale": "",
            "years": "Year Ended December 31\n(In millions of dollars) | 2022 | 2021",
            "dates": "(Dollars and shares in millions) December 31 | 2022 | 2021",
        },
        {"head": "^{title} (amounts are in millions)\n{columns}"},
        {"head": "Financial Statements & Supplemental Information\n^{title}\n{scale}\n{columns}"},
        {"head": "{title}\n| | (Stated in millions)\n{columns}"},
        {"head": "STATEMENT 1 | {name} | <\n{title}\n{scale}\n{columns}"},
        {"head": "/s/ Audit LLP\nFebruary 7, 2023\n\n^{title}\n{scale}\n{columns}"},
        {"head": "3/1/2023 | Document | <\n\n^{title}\n{scale}\n{columns}"},
        {"scale": "", "ending": f"{ENDING}\n\n\nAmounts in millions of dollars except per share."},
    ],
)
def test_the_scale_is_found_wherever_it_is_printed(layout):
    assert_read_rightly(read(cover(), *statements(**layout)))


def test_a_tab_up_the_margin_labels_no_row():
    bodies = (INCOME, BALANCE.replace("Total current assets", ""), CASH_FLOW)
    assert_read_rightly(read(cover(), *statements(bodies=bodies), tab="FORM 10-K " * 16))


def test_two_statements_may_share_a_page():
    income, balance, flows = statements()
    assert_read_rightly(read(cover(), f"{income}\n\n{balance}", flows))
    income, balance, flows = statements("{title}\n{scale}\n{columns}", ending="")
    assert_read_rightly(read(cover(), balance, f"{income}{flows}"))


@pytest.mark.parametrize(
    "overleaf",
    [
        "",
        "Table of Contents\n",
        f"{DATES}",
        f"^{NAME}\n^{TITLES[1]} (Continued)\n{SCALE}\n{DATES}",
        f"^{NAME}\n^{TITLES[1]}\n{SCALE}\n{DATES}\n^LIABILITIES AND EQUITY",
    ],
)
def test_a_statement_is_followed_over_a_page(overleaf):
    income, assets, flows = statements(bodies=(INCOME, ASSETS, CASH_FLOW), ending="")
    filing = read(cover(), income, assets, overleaf + CLAIMS + ENDING, flows)
    assert_read_rightly(filing)
    assert only(filing, "balance").pages == (3, 4)


@pytest.mark.parametrize("overleaf", [" Depreciation", "Cash and cash equivalents, end"])
def test_a_single_row_may_be_left_on_either_side_of_a_page_break(overleaf):
    *others, flows = statements()
    start, _, rest = flows.partition(overleaf)
    assert_read_rightly(read(cover(), *others, start, overleaf + rest))


def test_a_title_may_be_left_at_the_foot_of_the_page_before():
    income, _, flows = statements()
    stranded = f"{income}\n\n^{TITLES[1]}\n{SCALE}"
    assert_read_rightly(read(cover(), stranded, DATES + BALANCE + ENDING, flows))


@pytest.mark.parametrize(("heading", "cited"), [("Notes", "4"), ("Note", "7, 12"), ("Notes", "K")])
def test_a_column_of_note_numbers_is_not_a_column_of_amounts(heading, cited):
    def with_notes(body):
        for label in ("Net sales", "Accounts payable", "Inventories", "Dividends paid"):
            body = body.replace(f"{label} |", f"{label} | {cited} |")
        return body

    columns = f"Year ended December 31 | {heading} | 2022 | 2021"
    dates = f"At December 31 | {heading} | 2022 | 2021"
    bodies = map(with_notes, (INCOME, BALANCE, CASH_FLOW))
    assert_read_rightly(read(cover(), *statements(years=columns, dates=dates, bodies=bodies)))


def widened(body, extra):
    """The body with more cells in each row of amounts."""
    rows = ([part.rstrip() for part in line.split("|")] for line in body.split("\n"))
    return "\n".join("|".join([label, *(cells and extra(*cells))]) for label, *cells in rows)


def test_percentages_of_sales_beside_the_amounts_are_left_out():
    years = """| December 31, | | December 25, |
Fiscal years ended on | 2022 | % Sales | 2021 | % Sales"""
    body = widened(INCOME, lambda new, old: [new, "12.50", old, "11.75"])
    income = statements(years=years, bodies=(body, BALANCE, CASH_FLOW))[0]
    assert_read_rightly(read(cover(), income, *statements()[1:]))


def test_of_several_companies_side_by_side_the_consolidated_columns_are_taken():
    years = (
        "| Industrial | < | Consolidated | <\nYears ended December 31 | 2022 | 2021 | 2022 | 2021"
    )
    body = widened(INCOME, lambda new, old: [old, new, new, old])
    income = statements(years=years, bodies=(body, BALANCE, CASH_FLOW))[0]
    assert_read_rightly(read(cover(), income, *statements()[1:]))


def test_years_may_ascend():
    def swapped(page):
        lines = (line.split("|") for line in page.split("\n"))
        return "\n".join(
            "|".join([label, *(cells if " <" in cells else cells[::-1])]) for label, *cells in lines
        )

    filing = read(cover(), *map(swapped, statements()))
    assert_read_rightly(filing)
    assert [period.year for period in only(filing, "income").periods] == [2021, 2022]


def test_a_label_goes_on_over_a_gap_to_the_amounts_that_end_it():
    label = "Property and equipment, net of accumulated depreciation -"
    balance = BALANCE.replace("Property and equipment, net", f"{label}\n\n $1,366 and $1,299")
    filing = read(cover(), *statements(bodies=(INCOME, balance, CASH_FLOW)))
    assert f"{label} $1,366 and $1,299" in [line.label for line in only(filing, "balance").lines]
