"""Company facts, from the file to a verified figure. Every company here is fictional."""

import json
from datetime import date

import pytest

import tieout
from tieout.errors import InputError
from tieout.evidence.markup.facts import FactsDocument
from tieout.finance.analyst.analysis import Analysis, analyse
from tieout.finance.facts import filing_from_facts
from tieout.finance.facts.concepts import KINDS, concepts

CONTRACTS = "RevenueFromContractWithCustomerExcludingAssessedTax"
INSTANTS = {name for entry in concepts().balance.values() for name in entry.concepts}


class Company:
    def __init__(self):
        self.facts = {}

    def file(self, filed, periods, form="10-K", fy=None, fp="FY", unit="USD"):
        """Each period is a calendar year or a first and last day, with its values by concept."""
        for period, values in periods.items():
            start, end = (f"{period}-01-01", f"{period}-12-31") if type(period) is int else period
            for name, value in values.items():
                prefix, _, local = name.rpartition(":")
                prefix = prefix or "us-gaap"
                fact = {"end": end, "val": value, "accn": filed, "filed": filed, "form": form}
                fact |= {"fy": fy or int(filed[:4]) - 1, "fp": fp}
                fact |= {} if f"{prefix}:{local}" in INSTANTS else {"start": start}
                units = self.facts.setdefault(prefix, {}).setdefault(local, {"units": {}})["units"]
                units.setdefault(unit + "/shares" * ("PerShare" in name), []).append(fact)
        return self

    def json(self, **options):
        return json.dumps({"entityName": "HARBOR LANTERN INC.", "facts": self.facts}, **options)

    def document(self):
        return FactsDocument(self.json().encode(), "facts.json", "0" * 64)

    def filing(self):
        return filing_from_facts(self.document())

    def gives(self, question):
        """The analyst's formula over the values in the cells that it names; None if it refuses."""
        analysis = analyse(question, [self.filing()])
        if not isinstance(analysis, Analysis):
            return None
        figure, document = analysis.figures[0], self.document()
        values = {}
        for name, request in figure.inputs.items():
            [table] = document.tables(int(request.cell[1:].partition("t")[0]))
            values[name] = float(table.rows[0].cells[int(request.cell.partition("c")[2]) - 1].value)
        return pytest.approx(eval(figure.formula, values))

    def ask(self, question, folder):
        (path := folder / "facts.json").write_text(self.json())
        return tieout.ask(question, path)


def year(**values):
    return Company().file("2025-02-01", {2024: values})


def restated():
    company = Company().file("2024-02-01", {2023: {"Revenues": 905}})
    return company.file("2025-02-01", {2024: {"Revenues": 1_001}, 2023: {"Revenues": 910}})


def test_the_latest_filing_is_used_and_the_earlier_value_is_shown_as_superseded(tmp_path):
    result = restated().ask("What was revenue in FY2023?", tmp_path)
    [figure] = result.figures
    assert (figure.value, figure.verified) == ("910", True)
    assert figure.inputs[0].place == "/facts/us-gaap/Revenues/units/USD/2"
    [table] = restated().document().tables(1)
    assert [
        (c.basis, v.value) for c, v in zip(table.columns, table.rows[0].cells, strict=True)
    ] == [
        ("reported", "1001"),
        ("restated", "910"),
        ("original", "905"),
    ]
    analysis = analyse("What was revenue in FY2023?", [restated().filing()])
    assert [each.cell for each in analysis.set_aside] == ["p1t1r1c3"]
    assert restated().gives("What was FY2023 revenue as originally reported?") == 905


def test_a_rounded_repeat_and_a_proxy_statement_supersede_nothing():
    company = year(Revenues=2_065_659_000, NetIncomeLoss=70_000)
    company.file("2025-04-01", {2024: {"NetIncomeLoss": 70}}, form="DEF 14A")
    company.file("2025-05-01", {2024: {"Revenues": 2_100_000_000}}, form="10-Q", fp="Q1")
    assert company.gives("FY2024 revenue in USD") == 2_065_659_000
    assert company.gives("FY2024 net income in USD") == 70_000


def test_two_values_filed_on_one_day_give_no_answer():
    assert (
        year(Revenues=5).file("2025-02-01", {2024: {"Revenues": 6}}).gives("FY2024 revenue") is None
    )


def test_a_concept_that_replaces_another_carries_on_its_line():
    company = Company().file(
        "2018-02-01", {y: {"SalesRevenueNet": 80 + y % 2} for y in (2016, 2017)}
    )
    company.file("2019-02-01", {2018: {CONTRACTS: 99}, 2017: {CONTRACTS: 90}})
    assert [company.gives(f"FY{y} revenue") for y in (2016, 2017, 2018)] == [80, 90, 99]


@pytest.mark.parametrize(
    ("values", "revenue"),
    [
        ({"Revenues": 120, CONTRACTS: 100}, 120),
        ({CONTRACTS: 100, "InterestAndDividendIncomeOperating": 900}, None),
        ({"SalesRevenueGoodsNet": 70, "SalesRevenueServicesNet": 30}, None),
        ({"Revenues": 3, CONTRACTS: 100}, None),
        ({"Revenues": 3, CONTRACTS: 100, "CostOfRevenue": 60, "GrossProfit": 40}, 100),
    ],
    ids=["total", "bank", "two parts", "mistagged", "settled by a sum"],
)
def test_a_part_of_revenue_is_never_taken_for_all_of_it(values, revenue):
    assert year(NetIncomeLoss=1, **values).gives("FY2024 revenue") == revenue


def test_revenue_that_is_in_doubt_is_not_then_looked_up_by_its_label(tmp_path):
    bank = year(NetIncomeLoss=1, InterestAndDividendIncomeOperating=900, **{CONTRACTS: 100})
    bank.facts["us-gaap"][CONTRACTS]["label"] = "Revenue from Contract with Customer"
    assert bank.ask("What was revenue in FY2024?", tmp_path).status == "unanswered"


@pytest.mark.parametrize(
    ("values", "debt"),
    [
        ({"CommercialPaper": 1, "LongTermDebtCurrent": 2, "LongTermDebt": 42}, 43),
        ({"DebtCurrent": 3, "CommercialPaper": 1, "LongTermDebtCurrent": 2}, 43),
        ({"DebtCurrent": 1, "LongTermDebtCurrent": 2}, None),
        ({"ShortTermBorrowings": 1, "LongTermDebtCurrent": 2}, 43),
        ({"ShortTermBorrowings": 3, "LongTermDebtCurrent": 2}, None),
        ({"CommercialPaper": 3, "LongTermDebtCurrent": 2}, 45),
        ({"NotesPayableCurrent": 1, "ConvertibleDebtCurrent": 2}, None),
        ({"LongTermDebtNoncurrent": None, "LongTermDebt": 42, "CommercialPaper": 1}, None),
    ],
)
def test_debt_is_counted_once_or_not_at_all(values, debt):
    given = {"Assets": 99, "LongTermDebtNoncurrent": 40} | values
    assert year(**{k: v for k, v in given.items() if v}).gives("FY2024 total debt") == debt


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("free cash flow", 38),
        ("income tax expense", -4),
        ("cash paid for income taxes", -2),
        ("dividends paid", 7),
        ("net income", 24),
        ("operating income", None),
    ],
)
def test_signs_are_the_tags_and_nothing_is_derived_from_lines_that_may_be_missing(question, value):
    company = year(
        NetCashProvidedByUsedInOperatingActivities=50,
        PaymentsToAcquirePropertyPlantAndEquipment=12,
        PaymentsOfDividends=7,
        IncomeTaxesPaidNet=-2,
        GrossProfit=60,
        SellingGeneralAndAdministrativeExpense=30,
        IncomeTaxExpenseBenefit=-4,
        ProfitLoss=24,
    )
    assert company.gives(f"What was FY2024 {question}?") == value


def test_ifrs_facts_are_read_in_the_reporting_currency():
    values = {"ifrs-full:Revenue": 200, "ifrs-full:CostOfSales": 150}
    company = Company().file("2025-03-01", {2024: values, 2023: values}, "20-F", unit="EUR")
    company.file("2025-03-01", {2024: {"ifrs-full:Revenue": 216}}, "20-F")
    assert company.gives("FY2024 gross margin") == 25
    assert {each.currency for each in company.filing().statements} == {"EUR"}


@pytest.mark.parametrize("name", [2023, 2024])
def test_a_year_is_named_as_the_company_names_it_and_not_by_a_later_filings_year(name):
    last, before = ("2023-01-29", "2024-02-03"), ("2022-01-30", "2023-01-28")
    company = Company().file(
        "2024-03-20", {last: {"Revenues": 9}, before: {"Revenues": 8}}, fy=name
    )
    assert [company.gives(f"FY{each} revenue") for each in (name - 1, name)] == [8, 9]


def test_quarters_and_years_to_date_are_placed_and_stray_dates_are_not():
    quarter, to_date = ("2025-03-26", "2025-06-17"), ("2025-01-01", "2025-06-17")
    periods = {quarter: {"Revenues": 3, "Assets": 50}, to_date: {"Revenues": 7}}
    company = year(Revenues=12, Assets=40).file("2025-07-20", periods, "10-Q", 2025, "Q2")
    company.file("2025-07-20", {("", "2025-01-01"): {"Assets": 41}}, "10-Q", 2025, "Q2")
    placed = {
        (each.printed.end, each.year, each.quarter, each.months)
        for statement in company.filing().statements
        for each in statement.periods
    }
    june, december = date(2025, 6, 17), date(2024, 12, 31)
    assert placed == {(june, 2025, 2, m) for m in (None, 3, 6)} | {
        (december, 2024, 4, m) for m in (None, 12)
    }


def test_earnings_per_share_are_not_compared_across_a_stock_split(tmp_path):
    def eps(*pairs):
        return {each: {"EarningsPerShareDiluted": value} for each, value in pairs}

    company = Company().file("2023-02-01", eps((2021, 8.0), (2022, 10.0)))
    company.file("2024-02-01", eps((2022, 2.5), (2023, 3.0)))
    assert company.gives("Growth in diluted EPS from FY2022 to FY2023") == 20
    assert not company.ask("Growth in diluted EPS from FY2021 to FY2023", tmp_path).figures


@pytest.mark.parametrize(("profit", "fails"), [(None, False), (40, False), (45, True)])
def test_a_statement_fails_to_foot_only_if_a_sum_is_off(profit, fails):
    values = {"Revenues": 101, "CostOfRevenue": 61} | ({"GrossProfit": profit} if profit else {})
    [income] = year(**values).filing().statements
    assert (income.fails_to_foot, len(income.footings)) == (fails, bool(profit))


def test_each_sum_and_cover_names_lines_of_one_statement():
    for each in concepts().sums:
        assert any(set(each.lines) <= concepts().of(kind).keys() for kind in KINDS)
    balance = concepts().balance
    assert all({*each.covers, *each.may_cover} <= balance.keys() for each in balance.values())


def test_the_way_that_the_file_is_saved_makes_no_difference():
    company = restated().file("2025-02-01", {2024: {"Assets": 5}})
    data = company.json(indent=2, sort_keys=True).encode("utf-8-sig")
    assert FactsDocument(data, "facts.json", "").sheets == company.document().sheets


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[1, 2]", "not the SEC's company facts"),
        ('{"facts": {}}', "no facts"),
        ('{"facts": {"dei": 5}}', "/facts/dei is not an object"),
        (restated().json()[:-5], "not valid JSON"),
        (restated().json().replace("905", "NaN"), "USD/0 needs a number"),
        (restated().json().replace("905", "1e999"), "USD/0 needs a number"),
        (restated().json().replace("905", '905, "val": 906'), "two values"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda given: given[:20],
)
def test_other_json_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        FactsDocument(text.encode(), "facts.json", "")
