"""Finding a sheet's tables, and what heads each number."""

from datetime import date
from decimal import Decimal

import pytest

from kernel.evidence.sheets.reading import amounts, document, periods, table, tables, years
from tieout.evidence.sheets.document import SheetDocument
from tieout.evidence.sheets.sheet import Line, Sheet, Slot
from tieout.ledger import media
from tieout.ledger.figure import Period, Tag

JUNE = {year: date(year, 6, 30) for year in (2022, 2023, 2024)}


def units(found):
    return [[cell and (cell.unit, cell.scale) for cell in row.cells] for row in found.rows]


@pytest.mark.parametrize(
    "spanning",
    [
        ',"Three months ended June 30,",,,"Six months ended June 30,",,',
        ',,"Three months ended June 30,",,,"Six months ended June 30,",',
        ',,,"Three months ended June 30,","Six months ended June 30,",,',
    ],
)
def test_a_heading_over_one_column_of_its_group_heads_them_all(spanning):
    found = table(f"{spanning}\n,2024,2023,2022,2024,2023,2022\nSales,1,2,3,4,5,6\n")
    assert periods(found) == [(y, JUNE[y], months) for months in (3, 6) for y in (2024, 2023, 2022)]


def test_restated_is_said_only_of_the_year_under_it():
    found = table(",,Restated,\n,2024,2023,2022\nSales,10,20,30\n")
    assert [column.basis for column in found.columns] == ["reported", "restated", "reported"]


def test_a_forecast_is_not_a_year_that_was_reported():
    found = table(",Actual,,Forecast,\n,2023,2024,2025,2026\nSales,1,2,3,4\n")
    assert years(found) == [2023, 2024, None, None]


def test_amounts_that_look_like_years_are_no_headings():
    found = table("Item,2024,2023\nOther,2010,2009\nSales,5100,4900\nTax,1999,2000\n,9109,8909\n")
    assert years(found) == [2024, 2023]
    assert [row.label for row in found.rows] == ["Other", "Sales", "Tax", ""]


@pytest.mark.parametrize(
    ("text", "scale", "currency"),
    [
        ("Results (in thousands)\n,2024,2023\nSales,5,6", 3, None),
        (",2024,2023\n,£m,£m\nSales,5,6", 6, "GBP"),
        (",2024,2023\n,£000,£000\nSales,5,6", 3, "GBP"),
        (",2024 RMB'000,2023 RMB'000\nSales,5,6", 3, "CNY"),
        (",2024,2023\n,,(€ million)\nSales,5,6", 6, "EUR"),
        ("单位：万元\n项目,2024年,2023年\n营业收入,5,6", 4, "CNY"),
        ("项目,2024年,2023年\n营业收入（万元）,5,6", 4, "CNY"),
        (",2024,2023\nSales (US$ millions),5,6", 6, "USD"),
        ("Item,Unit,2024,2023\nSales,EUR m,5,6", 6, "EUR"),
        ("(in thousands of Canadian dollars),2024,2023\n,$,$\nSales,5,6", 3, "CAD"),
        (",2024,2023\nSales,5,6\n\nAll amounts are in millions of euros.", 6, "EUR"),
        (",Payments due by period (in millions),\n,Total,Later\nLeases,5,6", 6, None),
        ("Sales were as follows (in millions):\nThey rose.\n,2024,2023\nSales,$5,$6", 6, "USD"),
        ("Currency,EUR\nUnits,thousands\nDate,2025-01-31\n,2024,2023\nSales,5,6", 3, "EUR"),
        ("Sales rose by $2 million in the year.\n,2024,2023\nSales,5,6", 0, None),
    ],
)
def test_scale_and_currency_are_read_wherever_they_are_stated(text, scale, currency):
    found = table(text)
    assert (units(found), found.currency) == ([[("money", scale)] * 2], currency)


def test_each_column_may_count_something_else():
    found = table("""
        (in millions),Revenue,Number of shares (thousands),Earnings per share,Margin %,Headcount
        2023,900,1500,1.5,12,40
        2024,950,1600,1.75,14,42
    """)
    assert [row.label for row in found.rows] == ["2023", "2024"]
    assert years(found) == [None] * 5
    assert units(found)[0] == [
        ("money", 6),
        ("shares", 3),
        ("money_per_share", 0),
        ("percent", 0),
        ("number", 0),
    ]


def test_decimals_left_by_arithmetic_do_not_cost_an_amount_its_scale():
    found = table("$m,2024\nSales,1000\nCosts,600\nOther,4\nTax,84.375\nCurrent ratio,1.25\n")
    assert units(found)[3:] == [[("money", 6)], [("number", 0)]]


def test_counts_beside_money_are_not_money_and_not_years():
    found = table("Product,Orders,revenue_usd_m\nWidget,2000,1999\nGadget,150,20\n")
    assert (units(found), found.currency) == ([[("number", 0), ("money", 6)]] * 2, "USD")


def test_a_column_of_percentages_needs_its_sign_only_at_the_ends():
    found = table(",2024,2023\nStatutory rate,21.0%,21.0%\nState,3.7,(1.2)\nEffective,24.7%,19.8%")
    assert units(found)[1] == [("percent", 0)] * 2


def test_columns_in_different_currencies_are_never_one_table():
    dollars, pounds = tables(",2024,2024\n,US$m,£m\nSales,13,10\n")
    assert (dollars.currency, amounts(dollars)) == ("USD", {"Sales": [13_000_000, None]})
    assert (pounds.currency, amounts(pounds)) == ("GBP", {"Sales": [None, 10_000_000]})


def test_tables_on_one_sheet_keep_their_own_titles_and_headings():
    income, balance = tables("""
        Larkspur Tools Ltd
        All amounts in $'000
        Income statement
        ,Year ended 30 June 2024,Year ended 30 June 2023
        Sales,50,40

        Balance sheet
        ,30 June 2023,30 June 2024
        Cash,7,8
    """)
    assert (income.title, balance.title) == ("Income statement", "Balance sheet")
    assert income.entity == balance.entity == "Larkspur Tools Ltd"
    assert periods(balance) == [(2023, JUNE[2023], None), (2024, JUNE[2024], None)]
    assert amounts(balance) == {"Cash": [7000, 8000]}


@pytest.mark.parametrize(
    ("first", "entity"), [("Acme Widgets", "Acme Widgets"), ("Annual Accounts", None)]
)
def test_a_name_over_a_statement_needs_no_legal_form(first, entity):
    assert document(f"{first}\nStatements of Income\n,2024\nSales,5\n").entity == entity


def test_a_new_name_over_the_columns_takes_the_place_of_the_last():
    _, south = tables(",,North,\n,2024,2023,2022\nSales,1,2,3\n,,South,\nSales,4,5,6\n")
    assert [column.heading for column in south.columns] == [
        f"South {y}" for y in (2024, 2023, 2022)
    ]


def test_a_section_may_be_set_over_the_numbers():
    found = table(",2024,2023\n,Operations:,\nSales,5,4\n,Position:,\nCash,3,2\n")
    assert [column.heading for column in found.columns] == ["2024", "2023"]
    assert [row.section for row in found.rows] == [("Operations",), ("Position",)]


def test_headings_that_are_repeated_do_not_end_a_table():
    found = table("$m,2024,2023\nSales,5,4\n$m,2024,2023\nCosts,3,2\n")
    assert amounts(found) == {"Sales": [5_000_000, 4_000_000], "Costs": [3_000_000, 2_000_000]}


def test_a_new_date_in_the_middle_heads_only_the_rows_below_it():
    first, second = tables(",2024,\n,Cost,Value\nBonds,5,6\n,2023,\nBonds,3,4\n")
    assert (years(first), years(second)) == ([2024, 2024], [2023, 2023])


def test_a_row_that_gives_another_length_dates_only_the_rows_below_it():
    quarter, half = tables("""
        $m,2024,2023
        Three months ended June 30:
        Sales,5,4
        Six months ended June 30:
        Sales,9,8
    """)
    assert (periods(quarter)[0], periods(half)[0]) == ((2024, JUNE[2024], 3), (2024, JUNE[2024], 6))
    assert amounts(half) == {"Sales": [9_000_000, 8_000_000]}


def test_labels_may_stand_to_the_right_of_their_numbers():
    found = table("2023,2024,Item\n45,48,Sales\n28,30,Costs\n")
    assert (years(found), amounts(found)) == ([2023, 2024], {"Sales": [45, 48], "Costs": [28, 30]})


def test_a_row_of_words_is_no_heading():
    found = table(",2024,2023\nDebt,5,4\nMaturity date,June 2030,June 2029\nRating,AA,A\nFees,2,1")
    assert (years(found), amounts(found)) == ([2024, 2023], {"Debt": [5, 4], "Fees": [2, 1]})


@pytest.mark.parametrize("gutter", ["", ","])
def test_tables_side_by_side_keep_their_own_labels(gutter):
    left, right = tables(
        f"Assets,2024,2023,{gutter}Liabilities,2024,2023\n"
        f"Cash,1,2,{gutter}Loans,3,4\nStock,5,6,{gutter}Tax,7,8\n"
    )
    assert amounts(left) == {"Cash": [1, 2], "Stock": [5, 6]}
    assert (amounts(right), years(right)) == ({"Loans": [3, 4], "Tax": [7, 8]}, [2024, 2023])


def test_notes_and_footnote_marks_are_no_amounts():
    found = table("""
        ,Note,2024,,2023
        Current assets:
          Cash (1),4,10,(2),11
          Stock,"5, 6",20,,21
          Debtors,,30,,31
        Land,7,40,,41
    """)
    assert amounts(found) == {
        "Cash": [10, 11],
        "Stock": [20, 21],
        "Debtors": [30, 31],
        "Land": [40, 41],
    }
    assert [row.section for row in found.rows] == [("Current assets",)] * 3 + [()]


def test_a_list_of_records_is_labelled_by_all_its_keys():
    found = table("Year,Region,Revenue\n2023,North,1990\n2023,South,2010\n2024,North,2020\n")
    assert amounts(found) == {"2023 North": [1990], "2023 South": [2010], "2024 North": [2020]}


def test_a_lone_column_is_of_the_period_in_the_caption():
    found = table("Profit and loss\nJanuary - June 2024\n\n,Total\nSales,50\nCosts,30\n")
    assert periods(found) == [(2024, JUNE[2024], 6)]


def test_a_chinese_form_is_dated_by_its_caption():
    found = table("""
        资产负债表
        编制单位：QH青禾食品股份有限公司,2024年6月30日,单位：万元
        项目,期末余额,上年年末余额
        流动资产：
        结算备付金
        货币资金,5,6
        流动资产合计,5,6
        资产总计,9,8
    """)
    assert periods(found) == [(2024, JUNE[2024], None), (2023, date(2023, 12, 31), None)]
    assert (found.entity, found.currency) == ("QH青禾食品股份有限公司", "CNY")
    assert [row.section for row in found.rows] == [("流动资产",), ("流动资产",), ()]
    assert amounts(found)["货币资金"] == [50_000, 60_000]


@pytest.mark.parametrize(
    ("ending", "shares"),
    [("$ / shares in Units, shares in Thousands, $ in Millions", 3), ("$ in Millions", 0)],
)
def test_a_statement_as_edgar_renders_it_keeps_its_scales_and_segments(ending, shares):
    found = table(f"""
        "Statements of Operations - USD ($) {ending}",3 Months Ended,
        ,"Jun. 30, 2024","Jun. 30, 2023"
        Net sales,90,80
        Diluted (in dollars per share),1.5,1.4
        Diluted (in shares),7000,7100
        Products
        Segment Information [Line Items]
        Net sales,60,50
        Costs:
        Cost of sales,30,20
    """)
    assert (found.title, found.currency) == ("Statements of Operations", "USD")
    assert [row[0] for row in units(found)[:3]] == [
        ("money", 6),
        ("money_per_share", 0),
        ("shares", shares),
    ]
    assert [row.section for row in found.rows[2:]] == [(), ("Products",), ("Products", "Costs")]


def test_a_column_is_one_though_its_colspans_differ():
    read = document(
        """<html><body><p>Sales were as follows (in millions):</p><table>
        <tr><td></td><td colspan=3>2024</td><td></td><td colspan=3>2023</td></tr>
        <tr><td>Sales</td><td>$</td><td>50</td><td></td><td></td><td>$</td><td>40</td></tr>
        <tr><td>Costs</td><td colspan=2>(30</td><td>)</td><td></td><td colspan=2>20</td></tr>
        </table></body></html>""",
        "report.html",
    )
    (found,) = read.tables(1)
    assert years(found) == [2024, 2023]
    assert amounts(found) == {"Sales": [50e6, 40e6], "Costs": [-30e6, 20e6]}
    assert read.place(found.rows[1].cells[0].mark) == "table 1, row 3"


@pytest.mark.parametrize(
    ("between", "continues", "loans"),
    [
        ("<table>", "p1t1", [3000, 4000]),
        ("<p>Balance Sheets (continued)</p><table><tr><td><td>2024<td>2023", "p1t1", [3000, 4000]),
        ("<p>Branches</p><table><tr><td><td>2024<td>2023", None, [3, 4]),
    ],
)
def test_a_table_that_runs_over_a_page_keeps_its_headings_and_scale(between, continues, loans):
    read = document(
        f"""<html><body><p>Balance Sheets</p><p>(in thousands)</p>
        <table><tr><td><td>2024<td>2023<tr><td>Cash<td>1<td>2</table><p>41</p>
        <hr style="page-break-after:always">{between}<tr><td>Loans<td>3<td>4</table>""",
        "report.html",
    )
    (found,) = read.tables(2)
    assert (found.continues, years(found)) == (continues, [2024, 2023])
    assert amounts(found) == {"Loans": loans}


def tagged(*rows):
    lines = [Line([Slot("2023", "h", 2)], table=1)]
    for label, text, value, months in rows:
        period = Period(year=2024, end=date(2024, 1, 28), months=months)
        tag = Tag(concept="x:Y", value=value, scale=3, unit="money", currency="EUR", period=period)
        lines.append(Line([Slot(label, "l"), Slot(text, "v", 2, tag=tag)], table=1))
    return SheetDocument("a.html", "0" * 64, media.HTML, lambda: [Sheet(lines)]).tables(1)[0]


def test_tags_give_the_scale_currency_and_period_under_the_year_as_printed():
    found = tagged(("Loss", "7", "-7", 12), ("Closing cash", "9", "9", None))
    assert (periods(found), found.currency) == ([(2023, date(2024, 1, 28), 12)], "EUR")
    assert amounts(found) == {"Loss": [-7000], "Closing cash": [9000]}


def test_a_table_that_prints_negative_numbers_is_signed_as_printed():
    found = tagged(("Purchases", "(7)", "7", 12), ("Receivables", "2.5", "-2.5", 12))
    assert amounts(found) == {"Purchases": [-7000], "Receivables": [Decimal(2500)]}
