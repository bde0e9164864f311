"""A small working paper and a memo over the sample, and a fictional statement in a long CSV."""

import tieout
from kernel.tools.answering import cell, margin, played
from tieout.ledger.papers import Exhibit
from tieout.runtime.context import Context

MARKUP = "<img src=x onerror=alert(1)>"
MEMO = f"""# A memo on a fictional company

`{MARKUP}`

😀 Revenue was CNY 1,120 million in FY2025.

Gross profit was CNY 186 million in FY2025. The plant has 450 employees.
"""
"""The sample's FY2025 revenue is 1,120 million, and its gross profit 168."""
FIRST_LINE = 401
"""Of the statement in `long_csv`."""


@tieout.tool(effect="read")
def lay_out(context: Context, exhibit: Exhibit) -> None:
    context.exhibit(exhibit)


def paper(report=None):
    """The sample's gross margins were 19.0% and 18.0%, and its FY2024 gross profit foots."""
    inputs = {"sales": cell(1, 2024), "cost": cell(2, 2024), "profit": cell(3, 2024)}
    footing = {"name": "Footing", "formula": "sales + cost - profit", "unit": "money"}
    margins = [
        {"missing": "It is in no file."},
        {"figure": "FY2023 gross margin"},
        {"figure": "FY2024 gross margin"},
    ]
    exhibits = [
        ("chart", ["FY2022", "FY2023", "FY2024"], "Gross margin", margins),
        ("checks", ["FY2024"], "Gross profit", [{"figure": "Footing"}]),
    ]
    laid = [
        {
            "title": label,
            "kind": kind,
            "columns": columns,
            "rows": [{"label": label, "entries": entries}],
        }
        for kind, columns, label, entries in exhibits
    ]
    return played(
        margin(2023),
        margin(2024),
        ("compute", {"figure": footing | {"inputs": inputs, "places": 0}}),
        *(("lay_out", {"exhibit": each}) for each in laid),
        ("finish", {"answer": "The margin was 18.0%.", "figures": ["FY2024 gross margin"]}),
        origin=None,
        tools=[lay_out],
        report=report,
    )


def memo(folder):
    path = folder / "memo.md"
    path.write_text(MEMO, "utf-8")
    return path


def long_csv(folder):
    """A statement between two long stretches of remarks."""
    remarks = ["A remark,,"] * (FIRST_LINE - 2)
    statement = [
        "Fictional Widgets Inc.,,",
        "Consolidated Statements of Income,,",
        "(in millions of US dollars),,",
        ",FY2025,FY2024",
        "Revenue,500,400",
        f"{MARKUP} costs,300,250",
        "Operating income,200,150",
        "Income tax expense,40,30",
        "Net income,160,120",
    ]
    path = folder / "widgets.csv"
    path.write_text("\n".join([*remarks, "", *statement, "", *remarks]), "utf-8")
    return path
