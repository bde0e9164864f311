"""A fictional company's statement as a long CSV file, and a memo that quotes the sample."""

MARKUP = "<img src=x onerror=alert(1)>"
MEMO = f"""# A memo on a fictional company

Revenue was CNY 1,120 million in FY2025. 𠮷 {MARKUP}

Gross profit was CNY 186 million in FY2025. The plant has 450 employees.
"""
"""The sample's FY2025 revenue is 1,120 million, and its gross profit 168."""
FIRST_LINE = 401
"""Of the statement in `long_csv`."""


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
