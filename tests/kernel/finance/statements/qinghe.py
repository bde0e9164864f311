"""The reports of 青禾食品, a fictional company, filled in from forms.toml."""

import tomllib
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import NamedTuple

NAME = "青禾食品股份有限公司"
COVER = f"""
公司代码：609999 公司简称：青禾食品
^{NAME}
^2023 年年度报告
公司的外文名称 Qinghe Foods Co., Ltd.
"""
SIGNED = "公司负责人：林青 主管会计工作负责人：何禾 会计机构负责人：田丰"
TITLES = {"balance": "资产负债表", "income": "利润表", "cash_flow": "现金流量表"}
_FORMS = tomllib.loads(Path(__file__).with_name("forms.toml").read_text("utf-8"))


class Item(NamedTuple):
    label: str
    note: str
    name: str
    rule: list[str]


@cache
def _items(form):
    items = []
    for line in _FORMS[form].strip("\n").split("\n"):
        label, note, amount = [*line.split("|"), "", ""][:3]
        rule = amount.split()
        name = rule.pop(0) if rule and rule[0].isalpha() else ""
        items.append(Item(label.rstrip(), note.strip(), name, rule))
    return items


@cache
def _value(form, index, column, unit):
    rule = _items(form)[index].rule
    if rule[0] != "=":
        uneven = Decimal(rule[0]) * (1_000_000 - 61_237 * column + 977 * index) + Decimal(index) / 7
        return round(uneven / unit, 2 if unit == 1 else 0)
    return sum(
        _value(form, other, column, unit) * (-1 if sign == "-" else 1)
        for sign, name in zip(rule[::2], rule[1::2], strict=True)
        for other, item in enumerate(_items(form))
        if item.name == name
    )


def filled(form, columns=(0, 1), unit=1):
    """The label and the amounts of each line that is not blank."""
    return [
        (item.label.strip(), [_value(form, index, column, unit) for column in columns])
        for index, item in enumerate(_items(form))
        if item.rule
    ]


def table(form, headings, columns=(0, 1), unit=1, *, blanks=True, brackets=False):
    """The form under its headings, with note references if they have 附注."""
    amounts = iter(filled(form, columns, unit))
    lines = [headings]
    for item in _items(form):
        values = next(amounts)[1] if item.rule else [None] * len(columns)
        cells = [
            "" if value is None else f"({-value:,})" if brackets and value < 0 else f"{value:,}"
            for value in values
        ]
        if item.rule or blanks or not item.label.startswith(" "):
            lines.append("|".join([item.label, *[item.note] * ("附注" in headings), *cells]))
    return "\n".join(lines)


def _form(kind, columns):
    return "plain_income" if (kind, columns) == ("income", (2, 3)) else kind


def shanghai(unit="元", size=1):
    """The group's statements, each followed by the parent's, which has columns 2 and 3."""
    dates = "项目 | 附注 | 2023 年 12 月 31 日 | 2022 年 12 月 31 日"
    years = "项目 | 附注 | 2023 年度 | 2022 年度"
    parts = ["二、财务报表"]
    for kind, title in TITLES.items():
        for whose, columns in (("合并", (0, 1)), ("母公司", (2, 3))):
            form = _form(kind, columns)
            parts += [
                f"^{whose}{title}",
                f"^2023 年 12 月 31 日\n编制单位：{NAME}"
                if kind == "balance"
                else "^2023 年 1—12 月",
                f">单位：{unit} 币种：人民币",
                table(form, dates if kind == "balance" else years, columns, size),
                SIGNED,
            ]
    return "\n".join(parts)


def shenzhen(
    day="2023 年 12 月 31 日", dates="期末余额 | 期初余额", years="2023 年度 | 2022 年度", span=""
):
    """The same with no notes, and with no date over the statements of flows."""
    parts = ["二、财务报表", "财务附注中报表的单位为：元"]
    for number, (kind, title) in enumerate(TITLES.items()):
        for step, (whose, columns) in enumerate((("合并", (0, 1)), ("母公司", (2, 3))), 1):
            form = _form(kind, columns)
            dated = [f"编制单位：{NAME}", f"^{day}"] if (number, step) == (0, 1) else []
            parts += [
                f"{2 * number + step}、{whose}{span * (kind != 'balance')}{title}",
                *dated,
                ">单位：元",
                table(form, f"项目 | {dates if kind == 'balance' else years}", columns),
                *[SIGNED] * (step == 1),
            ]
    return "\n".join(parts)


def lines_of(statement):
    return [
        (line.label, [amount and Decimal(amount.value) for amount in line.amounts])
        for line in statement.lines
    ]


def expected(filing):
    """Each of a report's six statements, or None if it is missing, with what it should hold."""
    for statements, columns in ((filing.statements, (0, 1)), (filing.of_parent, (2, 3))):
        for kind in TITLES:
            found = next((each for each in statements if each.kind == kind), None)
            yield found, filled(_form(kind, columns), columns)


def assert_filled_in(filing):
    for statement, lines in expected(filing):
        assert lines_of(statement) == lines
        assert statement.foots
