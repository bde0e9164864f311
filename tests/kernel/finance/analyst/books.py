"""The statements of a fictional company, set as text, and a way to ask about them.

A line is `label | amount | amount`, newest year first. A line with no amounts is a heading, which
stands over the indented lines after it.
"""

from datetime import date
from decimal import Decimal

from tieout.figures.evaluate import evaluate, round_once
from tieout.figures.formula import parse
from tieout.finance.analyst.analysis import Analysis, Unanswered, analyse
from tieout.finance.filing import Amount, Filing, FiscalPeriod, Line, Statement
from tieout.finance.statements.footing import foot
from tieout.ledger.figure import Period

NAME = "Larkspur Tools, Inc."
INCOME = """
Net sales | 2000 | 1600 | 1280
Cost of sales | 1200 | 1000 | 800
Gross profit | 800 | 600 | 480
Selling, general and administrative expenses | 410 | 330 | 270
Research and development | 90 | 70 | 50
Operating income | 300 | 200 | 160
Interest expense | -40 | -25 | -20
Income before income taxes | 260 | 175 | 140
Provision for income taxes | 52 | 35 | 28
Net income | 208 | 140 | 112
Net income attributable to noncontrolling interests | 8 | 12 | 16
Net income attributable to Larkspur | 200 | 128 | 96
"""
BALANCE = """
Current assets
 Cash and cash equivalents | 150 | 110
 Accounts receivable, net of allowances of $4 and $3 | 260 | 240
 Inventories | 330 | 270
 Total current assets | 740 | 620
Property, plant and equipment, net | 860 | 740
Loans to dealers | 100 | 140
Total assets | 1700 | 1500
Current liabilities
 Accounts payable | 170 | 130
 Short-term debt | 230 | 190
 Total current liabilities | 400 | 320
Long-term debt | 440 | 430
Total liabilities | 840 | 750
Common stock | 300 | 290
Retained earnings | 540 | 470
Total Larkspur shareholders' equity | 840 | 760
Noncontrolling interests | 20 | -10
Total equity | 860 | 750
Total liabilities and equity | 1700 | 1500
"""
CASH_FLOW = """
Operating activities
 Net income | 208 | 140 | 112
 Depreciation and amortization | 100 | 80 | 64
 Inventories | -60 | -20 | -6
 Net cash provided by operating activities | 248 | 200 | 170
Investing activities
 Purchases of property, plant and equipment | -120 | -80 | -128
 Loans to dealers | 40 | 5 | 3
 Net cash used in investing activities | -80 | -75 | -125
Financing activities
 Dividends paid | -50 | -32 | -24
 Repayments of debt | -78 | -13 | -7
 Net cash used in financing activities | -128 | -45 | -31
Net increase in cash and cash equivalents | 40 | 80 | 14
"""


def year(number, months=12, quarter=4, basis="reported"):
    printed = Period(year=number, end=date(number, quarter * 3, 30), months=months)
    return FiscalPeriod(
        heading=str(number),
        year=number,
        quarter=quarter,
        months=months,
        printed=printed,
        basis=basis,
    )


def statement(kind, text, periods=None, page=1, latest=2024):
    lines, heading = [], ()
    for printed in text.strip().splitlines():
        label, *values = (part.strip() for part in printed.split("|"))
        if not values:
            heading = (label,)
            continue
        amounts = tuple(
            Amount(cell=f"p{page}t1r{len(lines) + 1}c{column}", value=value, unit="money", scale=6)
            for column, value in enumerate(values, 1)
        )
        section = heading if printed.startswith(" ") else ()
        lines.append(Line(label=label, section=section, basis="reported", amounts=amounts))
    months = None if kind == "balance" else 12
    periods = periods or [year(latest - back, months) for back in range(len(lines[0].amounts))]
    return foot(
        Statement(
            kind=kind,
            title=kind,
            entity=NAME,
            currency="USD",
            pages=(page,),
            periods=tuple(periods),
            lines=tuple(lines),
            footings=(),
        )
    )


def filing(*statements, document="larkspur.pdf", entity=NAME):
    return Filing(document=document, entity=entity, aliases=("LKSP",), statements=statements)


def annual(income=INCOME, balance=BALANCE, cash_flow=CASH_FLOW):
    return filing(
        statement("income", income, page=1),
        statement("balance", balance, page=2),
        statement("cash_flow", cash_flow, page=3),
    )


LARKSPUR = annual()


def analysed(question, *filings):
    analysis = analyse(question, filings or [LARKSPUR])
    assert isinstance(analysis, Analysis), analysis
    return analysis


def value(question, *filings):
    """The figure asked for, as the host would compute it."""
    figure = analysed(question, *filings).figures[0]
    printed = {
        (each.document, amount.cell): Decimal(amount.value).scaleb(amount.scale)
        for each in filings or [LARKSPUR]
        for table in (*each.statements, *each.of_parent)
        for line in table.lines
        for amount in line.amounts
    }
    inputs = {name: printed[cell.document, cell.cell] for name, cell in figure.inputs.items()}
    return round_once(evaluate(parse(figure.formula), inputs), figure.scale, figure.places)


def refusal(question, *filings):
    analysis = analyse(question, filings or [LARKSPUR])
    assert isinstance(analysis, Unanswered), analysis.figures[0].formula
    return analysis
