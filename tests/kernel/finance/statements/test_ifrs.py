"""Statements under IFRS, and columns for part of a year."""

import pytest

from kernel.evidence.press import opened, press
from kernel.finance.statements.alder import (
    COMPANY,
    COVER,
    DATES,
    EQUITY_FIRST,
    NET_ASSETS,
    statements,
)
from kernel.finance.statements.company import amounts, only
from tieout.finance.statements import read_filing


def read(*pages):
    return read_filing(opened(press(COVER, *pages)))


def sums(statement):
    """Each footing as its total, the lines added and the lines taken away."""
    labels = [line.label for line in statement.lines]
    return [
        (labels[each.total], [labels[i] for i in each.added], [labels[i] for i in each.subtracted])
        for each in statement.footings
        if each.total is not None
    ]


def test_equity_before_liabilities_notes_and_bare_subtotals():
    filing = read(*statements())
    income, balance, flows = filing.statements
    assert [income.foots, balance.foots, flows.foots] == [True, True, True]
    assert amounts(income, "Operating profit") == {2023: 693_300_000, 2022: 541_600_000}
    assert amounts(income, "Finance costs") == {2023: -88_000_000, 2022: -71_500_000}
    owners = ["Owners of the parent", "Non-controlling interests"]
    assert ("Profit for the year", owners, []) in sums(income)
    assert sums(balance)[-1] == ("Total assets", ["Total equity and liabilities"], [])
    assert sums(flows)[-1] == (
        "Cash and cash equivalents at 31 December",
        [
            "Net increase in cash and cash equivalents",
            "Cash and cash equivalents at 1 January",
            "Effect of exchange rate changes",
        ],
        [],
    )


@pytest.mark.parametrize("liabilities_negative", [True, False])
def test_net_assets_must_equal_equity(liabilities_negative):
    body = NET_ASSETS if liabilities_negative else NET_ASSETS.replace("(", "").replace(")", "")
    balance = only(read(*statements(body)), "balance")
    assert balance.foots
    assert sums(balance)[-1] == ("Net assets", ["Total equity"], [])
    misprinted = only(read(*statements(body.replace("2,481.5", "2,418.5", 1))), "balance")
    failed = [footing.check for footing in misprinted.footings if not footing.holds]
    assert failed == ["Net assets", "Assets equal liabilities plus equity"]


def test_the_companys_statements_are_found_after_the_groups_notes():
    filing = read(*statements(), *["Notes"] * 6, f"Company balance sheet\n{DATES}{COMPANY}")
    (parent,) = filing.of_parent
    assert (parent.foots, amounts(parent, "Net assets")[2023]) == (True, 1_365_000_000)
    assert amounts(only(filing, "balance"), "Total equity")[2023] == 2_481_500_000


def test_group_and_company_columns_are_parted():
    company = "| 1.0 | 2.0"
    body = "\n".join(line + company * ("|" in line) for line in EQUITY_FIRST.split("\n"))
    headings = "| | Group | < | Company | <\n| Notes | 2023 | 2022 | 2023 | 2022"
    body = body.replace("Equity attributable to owners of the parent", "Owners’ equity")
    filing = read(f"Balance sheets\nAs at 31 December 2023\n(£ million)\n{headings}{body}")
    assert amounts(only(filing, "balance"), "Inventories") == {2023: 611_000_000, 2022: 580_300_000}
    assert amounts(filing.of_parent[0], "Inventories") == {2023: 1_000_000, 2022: 2_000_000}


def test_a_half_year_is_placed_in_a_year_that_ends_in_march():
    years = "| | Six months to | Six months to\n| | 30 Sep 2023 | 30 Sep 2022\n| Notes | £m | £m"
    dates = "| | 30 Sep 2023 | 31 Mar 2023\n| Notes | £m | £m"
    income, balance, _ = read(*statements(years=years, dates=dates)).statements
    assert [(p.year, p.quarter, p.months) for p in income.periods] == [(2024, 2, 6), (2023, 2, 6)]
    assert [(p.year, p.quarter) for p in balance.periods] == [(2024, 2), (2023, 4)]
