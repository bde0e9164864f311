"""Chinese reports are rebuilt from the forms that the exchanges and the auditors print."""

from dataclasses import replace
from decimal import Decimal
from functools import cache

import pytest

from kernel.evidence.form_press import AUDITOR, SHANGHAI, SHENZHEN, press_form
from kernel.evidence.press import opened, tied
from kernel.finance.statements.company import only
from kernel.finance.statements.qinghe import (
    COVER,
    NAME,
    assert_filled_in,
    filled,
    lines_of,
    shanghai,
    shenzhen,
    table,
)
from tieout.figures.verifier import reread
from tieout.finance.statements import read_filing
from tieout.finance.statements.labels import bare
from tieout.finance.statements.titles import read_title

YEARS = "项目 | 附注 | 2023 年度 | 2022 年度"
WIDE = replace(AUDITOR, size=9, label_width=170, note_width=44)


@cache
def read(template, *sections):
    """The filing, once the verifier has reread the last amount of each statement."""
    data = press_form(template, COVER, *sections)
    document = opened(data)
    filing = read_filing(document)
    for statement in (*filing.statements, *filing.of_parent):
        amount, period = statement.lines[-1].amounts[-1], statement.periods[-1]
        reread(tied(document, amount.cell, period.printed), data)
    return filing


def income(form="income", unit="元", size=1, change=("", "")):
    body = table(form, YEARS, unit=size).replace(*change, 1)
    return only(read(SHANGHAI, f"^合并利润表\n>单位：{unit}\n{body}"), "income")


def periods(statement):
    return [(period.year, period.quarter, period.months) for period in statement.periods]


def equation(statement, footing):
    def named(indexes):
        return [bare(statement.lines[index].label) for index in indexes]

    return named(footing.added), named(footing.subtracted)


def test_a_shanghai_report_gives_the_group_and_the_parent_line_for_line():
    filing = read(replace(SHANGHAI, running="2023 年年度报告"), shanghai())
    assert_filled_in(filing)
    assert periods(only(filing, "balance")) == [(2023, 4, None), (2022, 4, None)]
    assert periods(only(filing, "income")) == [(2023, 4, 12), (2022, 4, 12)]
    assert {(each.entity, each.currency) for each in filing.statements} == {(NAME, "CNY")}
    assert {"青禾食品", "609999", "Qinghe Foods"} <= set(filing.aliases)


def test_a_shenzhen_quarter_is_dated_by_its_running_head_and_runs_from_january():
    template = replace(SHENZHEN, running=f"{NAME} 2023 年第三季度报告", repeats_headings=True)
    filing = read(
        template,
        shenzhen("2023 年 09 月 30 日", years="本期发生额 | 上期发生额", span="年初到报告期末"),
    )
    assert_filled_in(filing)
    assert periods(only(filing, "balance")) == [(2023, 3, None), (2022, 4, None)]
    assert periods(only(filing, "cash_flow")) == [(2023, 3, 9), (2022, 3, 9)]


def test_a_balance_on_the_first_of_january_is_that_of_the_year_before():
    form = table("balance", "项目 | 2023 年 6 月 30 日 | 2023 年 1 月 1 日", blanks=False)
    balance = only(read(SHENZHEN, f"1、合并资产负债表\n>单位：元\n{form}"), "balance")
    assert periods(balance) == [(2023, 2, None), (2022, 4, None)]


@pytest.mark.parametrize(
    "template",
    [
        replace(SHANGHAI, label_width=135, level=0.5),
        replace(SHENZHEN, label_width=145, leading=15.6, indents=False),
        AUDITOR,
    ],
)
def test_labels_are_joined_wherever_their_numbers_stand(template):
    form = table("cash_flow", "项目 | 2023 年度 | 2022 年度", blanks=template is not AUDITOR)
    flows = only(read(template, f"^合并现金流量表\n>单位：元\n{form}"), "cash_flow")
    assert lines_of(flows) == filled("cash_flow")


@pytest.mark.parametrize(("unit", "scale"), [("千元", 3), ("万元", 4), ("百万元", 6), ("亿元", 8)])
def test_the_unit_gives_the_scale(unit, scale):
    statement = income("plain_income", unit, size=1000)
    assert {amount.scale for line in statement.lines for amount in line.amounts} == {scale}
    assert statement.foots


def test_memoranda_are_in_no_sum_and_parts_may_stand_under_their_total():
    statement = income()
    sums = [(bare(each.check), equation(statement, each)) for each in statement.footings]
    costs = ["营业成本", "税金及附加", "销售费用", "管理费用", "研发费用", "财务费用"]
    gains = ["其他收益", "投资收益", "公允价值变动收益", "信用减值损失", "资产减值损失"]
    assert ("营业总成本", (costs, [])) in sums
    assert ("营业利润", (["营业总收入", *gains], ["营业总成本"])) in sums
    assert ("净利润", (["利润总额"], ["所得税费用"])) in sums
    assert ("净利润", (["归属于母公司股东的净利润", "少数股东损益"], [])) in sums


@pytest.mark.parametrize(
    ("label", "check"),
    [("销售费用", "营业总成本"), ("其他收益", "营业利润"), ("少数股东损益", "净利润")],
)
def test_a_misprint_fails_its_own_sum_and_no_other(label, check):
    value = next(values[0] for printed, values in filled("income") if bare(printed) == label)
    statement = income(change=(f"{value:,}", f"{value + 9000:,}"))
    (failed,) = (footing for footing in statement.footings if not footing.holds)
    assert bare(failed.check) == check
    assert label in equation(statement, failed)[0]


@pytest.mark.parametrize("form", ["bank_balance", "bank_income", "insurer_income"])
def test_the_groups_columns_are_told_from_the_banks_beside_them(form):
    flows = form.endswith("income")
    title, year = ("利润表", "{} 年") if flows else ("资产负债表", "{} 年/12 月 31 日")
    years = " | ".join(map(year.format, (2023, 2022, 2023, 2022)))
    headings = f" | | 本集团 | < | 本行 | <\n! | 附注 | {years}"
    caption = f"^合并及银行{title}\n^（除特别注明外，金额单位均为人民币百万元）"
    filing = read(WIDE, f"{caption}\n{table(form, headings, (0, 1, 2, 3), 10**6, brackets=True)}")
    (group,), (bank,) = filing.statements, filing.of_parent
    assert lines_of(group) == filled(form, (0, 1), 10**6)
    assert lines_of(bank) == filled(form, (2, 3), 10**6)
    assert [group.foots, bank.foots] == [True, True]


def test_a_plain_title_is_the_parents_only_beside_a_consolidated_one():
    own = f"^利润表\n>单位：元\n{table('plain_income', YEARS, (2, 3))}"
    group = f"^合并利润表\n>单位：元\n{table('plain_income', YEARS)}"
    alone, both = read(SHANGHAI, own), read(SHANGHAI, own, group)
    assert (lines_of(only(alone, "income")), alone.of_parent) == (lines_of(both.of_parent[0]), ())
    assert lines_of(only(both, "income")) == filled("plain_income")


def test_traditional_characters_and_net_assets():
    headings = " | 2023 年/人民幣千元 | 2022 年/人民幣千元"
    form = table("traditional_balance", headings, unit=1000)
    balance = only(read(AUDITOR, f"綜合財務狀況表\n於 2023 年 12 月 31 日\n{form}"), "balance")
    assert lines_of(balance) == filled("traditional_balance", unit=1000)
    assert (balance.foots, balance.currency, balance.lines[0].amounts[0].scale) == (True, "CNY", 3)


KEY_FIGURES = """
(一) 主要会计数据
>单位：万元 币种：人民币
主要会计数据 | 2023年 | 2022年 | < | 本期比上年/同期增减(%)
! | | 调整后 | 调整前 |
营业收入 | 295,288.22 | 277,223.30 | 270,100.10 | 6.52
归属于上市公司股东的扣除非经常性损益的净利润 | 37,000.10 | -1,200.00 | -1,100.00 | 不适用
! | 2023年末 | 2022年末 | < | 本期末比上/年同期末增/减（%）
! | | 调整后 | 调整前 |
归属于上市公司股东的净资产 | 200,000.00 | 180,000.00 | 179,000.00 | 11.11
总资产 | 345,000.00 | 320,000.00 | 318,000.00 | 7.81
"""


@pytest.mark.parametrize("kind", ["summary", "restatement"])
def test_key_figures_give_both_sides_of_a_restatement(kind):
    filing = read(replace(SHANGHAI, label_width=110, running="2023 年年度报告"), KEY_FIGURES)
    flows, balances = (each for each in filing.statements if each.kind == kind)
    assert [period.basis for period in flows.periods] == ["reported", "restated", "original"]
    assert periods(flows) == [(2023, 4, 12), (2022, 4, 12), (2022, 4, 12)]
    assert periods(balances) == [(2023, 4, None), (2022, 4, None), (2022, 4, None)]
    assert lines_of(flows)[1] == (
        "归属于上市公司股东的扣除非经常性损益的净利润",
        [Decimal("37000.10"), -1200, -1100],
    )
    assert {amount.scale for line in balances.lines for amount in line.amounts} == {4}


def test_a_heading_that_wraps_stays_over_its_own_column():
    headings = "分产品 | 营业收入 | 同比/（%） | 营业成本 | 同比/（%） | 毛利率增减/（%）"
    row = "糕点 | 8,483.09 | 11.91 | 5,100.34 | 8.24 | 增加0.21个百分点"
    (products,) = opened(
        press_form(replace(SHENZHEN, label_width=60), f"{headings}\n{row}")
    ).tables(1)
    printed = [column.heading.replace(" ", "") for column in products.columns]
    assert printed == ["营业收入", "同比（%）", "营业成本", "同比（%）"]


def test_an_amount_that_wraps_in_its_cell_is_left_unread():
    form = (
        "项目 | 2023 年度 | 2022 年度\n存货 | 1,000.00 | 900.00\n! | 1,234,567/,890.12 | 5,000.00"
    )
    (read_as,) = opened(press_form(SHANGHAI, form)).tables(1)
    values = {cell.value for row in read_as.rows for cell in row.cells if cell}
    assert values == {"1000.00", "900.00", "5000.00"}


@pytest.mark.parametrize(
    "line",
    [
        "十三、资产负债表日后事项",
        "现金流量表补充资料",
        "78、现金流量表项目",
        "利润表及现金流量表相关科目变动分析表",
        "在合并资产负债表中列示",
        "包括2023年12月31日的合并及母公司资产负债表，",
    ],
)
def test_a_mention_of_a_statement_is_no_title(line):
    assert read_title(line) is None
