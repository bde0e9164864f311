"""What a text says of its numbers and sources: years, scales, names, markers and quoted words."""

import re
from datetime import date

import pytest

from kernel.figures.cells import Memory, Printed, figure
from tieout.errors import CheckError
from tieout.figures.asked import check_latest_year, check_scale_asked, check_year_asked
from tieout.figures.citing import check_markers, check_quoted_words, check_support
from tieout.figures.prose import check_prose, check_remark
from tieout.ledger.figure import Bridge

OLD, NEW = Printed(400, 2018, scale=6, row="Revenue"), Printed(500, 2019, scale=6, row="Revenue")
GROWTH = figure("(b - a) / a * 100", "percent", {"a": OLD, "b": NEW}, name="Growth")
REVENUE = figure("a", "money", {"a": OLD}, scale=6, name="Revenue")
DEBT = figure("a", "money", {"a": Printed(70, 2019, scale=6, row="Notes due 2030")}, scale=6)
RETAIL = figure("a", "money", {"a": Printed(33, 2020, end=date(2020, 2, 1))})
FIGURES = [GROWTH, DEBT, RETAIL]


@pytest.mark.parametrize(
    "text",
    [
        "Revenue rose 25% from $400 million in 2018 to $500 million in 2019.",
        "In FY2019, revenue rose from $400 million to $500 million.",
        "FY2019 revenue was $500 million (2018: $400 million), against $400 million a year before.",
        "Revenue rose to $500 million from $400 million in fiscal 2018.",
        "Revenue of $500 million was higher than in 2018.",
        "Compared with the year ended December 31, 2018, revenue grew 25%.",
        "Revenue grew 25% between 2018 and 2019. It grew 25% over 2018–19.",
        "In 2019 and 2018 it was $500 million and $400 million, respectively.",
        "FY2019 growth was 25% ((500 - 400) / 400).",
        "The 2019 10-K and report-2019.pdf put it at $400 million.",
        "Notes due 2030 were $70 million.",
        "Fiscal 2019 sales were $33.",
        "收入由2018年的4亿美元增至2019年的5亿美元，较2018年增长25%。",
        "Revenue was 500 (in USD millions), or $500 in millions, or 0.5 USD billion.",
        "In millions of dollars, revenue was 500. Millions of people paid $500 million.",
        "Revenue was **$500** million [1], up 25% [1][2]. Costs rose.[1, 2]",
        "1. One of two main reasons is third-party risk: see Item 1A, Note 12 and the 10-K.",
        "COVID-19, or Covid-19, hit 5G sales and 401(k) plans in the twenty-first week.",
        "According to 3M, sales of Windows 11 and the Boeing 737 fell.",
    ],
)
def test_honest_prose_passes(text):
    check_prose(text, FIGURES, (), ["3M COMPANY", "Windows 11 runs on no Boeing 737."])


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("FY2019 revenue was $400 million.", "$400 million is of 2018"),
        ("In fiscal 2019, a good year, revenue was $400 million.", "is of 2018"),
        ("In 2019, revenue was $400 million, and it grew 25%.", "is of 2018"),
        ("For the year ended December 31, 2019 revenue was $400 million [1].", "is of 2018"),
        ("It went from $500 million in 2018 to $400 million in 2019.", "$500 million is of 2019"),
        ("FY18 growth was 25%.", "25% is of 2019"),
        ("2019年收入为4亿美元。", "is of 2018"),
        ("In 2018, notes due 2030 were $70 million.", "is of 2019"),
        ("Revenue was 500 (in billions).", "cell: 500."),
        ("Revenue, in USD thousands, was 500.", "cell: 500."),
        ("Revenue was **500** billion.", "cell: 500 billion."),
        ("Revenue was 500 [1] billion.", "cell: 500 billion."),
        ("Revenue was 500\nbillion.", "cell: 500."),
        ("Sales were $33 (in millions).", "cell: $33."),
        ("Revenue was _999_ million.", "cell: 999 million."),
        ("It closed forty stores.", "cell: forty."),
        ("Windows 11 million were sold.", "cell: 11 million."),
        ("Approximately 900 stores closed.", "cell: 900."),
        ("Sales 12 were made.", "cell: 12."),
        ("Prices rose 7%.", "even if a cited passage has it"),
    ],
)
def test_a_number_of_the_wrong_year_or_scale_or_only_quoted_is_refused(text, why):
    passages = ["Windows 11 is out. Approximately 900 stores closed.", "Sales 12 14. It rose 7%."]
    with pytest.raises(CheckError, match=re.escape(why)):
        check_prose(text, FIGURES, (), passages)


def test_no_number_can_be_invented_in_a_name_or_a_note():
    def named(name, **options):
        return figure("a", "money", {"a": OLD}, name=name, question="Over 30%?", **options)

    named("FY2018 revenue of $400 million, over 3 years, against the 30% bar")
    with pytest.raises(CheckError, match=r"the figure's name .*: 45%"):
        named("Revenue, up 45%")
    bridge = Bridge(kind="entity", note="It bought 80% of the other.")
    cells = {"a": OLD, "b": Printed(1, 2018, entity="Other Inc.")}
    with pytest.raises(CheckError, match=r"a bridge's note .*: 80%"):
        figure("a + b", "money", cells, bridges=(bridge,))
    with pytest.raises(CheckError, match="30 million"):
        check_remark("It is 30 million.", "a note", "Over 30%?", [])


@pytest.mark.parametrize(
    ("question", "covers", "is_latest"),
    [
        ("What was revenue?", True, True),
        ("What was FY2018 revenue, as the FY2019 10-K gives it?", True, True),
        ("What was FY2018 revenue, given the outlook for 2022?", True, True),
        ("What was revenue in the year before 2019?", True, True),
        ("What was it at the start of FY2019?", True, True),
        ("What was revenue on average in FY2018 and FY2019?", True, False),
        ("What was FY2019 revenue?", False, False),
        ("2019年的收入是多少？", False, False),
    ],
)
def test_the_first_figure_must_be_of_the_year_asked(question, covers, is_latest):
    files = [Memory([], pages=["2019 2018 " * 5 + "2022"])]
    checks = (
        (covers, lambda: check_year_asked(question, REVENUE)),
        (is_latest, lambda: check_latest_year(question, REVENUE, files)),
    )
    for passes, check in checks:
        if passes:
            check()
        else:
            with pytest.raises(CheckError, match="asks about 2019"):
                check()


def test_a_name_cannot_pass_a_balance_off_as_the_next_years():
    cells = {"a": Printed(1, 2018, months=None, end=date(2018, 12, 29))}
    cash = figure("a", "money", cells, name="Q1 FY2019 cash")
    check_year_asked("What was cash in Q1 FY2019?", cash)
    with pytest.raises(CheckError, match="asks about 2019"):
        check_year_asked("What was FY2019 cash?", cash)


def test_the_next_years_growth_is_not_this_years():
    with pytest.raises(CheckError, match="asks about 2018"):
        check_latest_year("What was FY2018 growth?", GROWTH, [])


@pytest.mark.parametrize("asked", ["in USD billions", "(in $ thousands)", "以亿元为单位"])
def test_the_first_figure_must_be_in_the_scale_asked(asked):
    check_scale_asked("Revenue in US$ millions, if over $5 billion?", REVENUE)
    check_scale_asked(f"Growth, from amounts {asked}?", GROWTH)
    with pytest.raises(CheckError, match="Compute it again with scale"):
        check_scale_asked(f"Revenue {asked}?", REVENUE)


def test_markers_and_citations_must_pair_off():
    check_markers("A [1][2]. B.[3, 4] C [5-7]. Row [9].", 7, ["Row [9]"])
    with pytest.raises(CheckError, match=r"marker \[1, 3\]"):
        check_markers("A [1, 3]. B [2].", 2)
    with pytest.raises(CheckError, match=r"marker \[0\]"):
        check_markers("A [0].", 0)
    with pytest.raises(CheckError, match=r"does not use \[2\]"):
        check_markers("A [1].", 2)


def test_words_in_quotation_marks_must_be_a_sources():
    sources = ["The unprofitable stores were closed in the year."]
    check_quoted_words("The firm's “stores were … in the year,” its owners' say.", sources)
    for false in ('"profitable stores"', "“a fraud”", "'a fraud'", "「舞弊」", "“a fraud"):
        with pytest.raises(CheckError, match="in no cited passage"):
            check_quoted_words(f"It spoke of {false}", sources)


@pytest.mark.parametrize(
    ("text", "bare"),
    [
        ("Acme Inc. sells in the U.S. market [1]. Revenue grew 25%. Costs rose. [2]", None),
        ("There are two main risks:\n\n1. Supply. It has one mill [1].\n- Rates.[2]", None),
        ("成本上升[1]。收入增长25%。", None),
        ("Costs rose. [1] The firm is insolvent.", "The firm is insolvent."),
        ("It was a bad 2019. Costs rose [1].", "It was a bad 2019."),
        ("- Costs rose [1]\n- Fraud", "- Fraud"),
        ("Costs rose [1]. Beware:", "Beware:"),
        ("成本上升。[1]公司即将破产。", "公司即将破产。"),
    ],
)
def test_each_sentence_must_cite_or_state_a_figure(text, bare):
    if bare is None:
        return check_support(text, FIGURES)
    with pytest.raises(CheckError, match=re.escape(f"number: “{bare}”. ")):
        return check_support(text, FIGURES)
