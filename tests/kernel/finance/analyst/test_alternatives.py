import pytest

import tieout
from kernel.finance.analyst.books import LARKSPUR, filing, refusal, statement
from tieout.finance import sample
from tieout.finance.analyst.alternatives import alternatives


def instead(question, *filings):
    return alternatives(question, refusal(question, *filings), filings or [LARKSPUR])


@pytest.mark.parametrize(
    ("question", "first"),
    [
        ("FY2019 gross margin", "What was the FY2022 gross margin?"),
        ("Q2 FY2024 capex", "What was the FY2024 capital expenditure?"),
        ("FY2022 ROA", "What was the FY2024 return on assets?"),
        (
            "Capex growth from FY2010 to FY2024",
            "What was the growth in capital expenditure from FY2022 to FY2024?",
        ),
        ("FY2023 cash flow", "What was the FY2023 cash from operations?"),
        ("FY2023 gasoline revenue", "What was the FY2023 revenue?"),
        ("Wren's FY2023 assets", "What were the FY2023 total assets for Larkspur Tools, Inc.?"),
    ],
)
def test_the_closest_question_that_can_be_answered_comes_first(question, first):
    offered = instead(question)
    assert offered[0] == first
    assert len(set(offered)) == 3


def test_a_row_with_a_similar_name_is_offered():
    balance = filing(statement("balance", "Accounts payable and accrued liabilities | 21"))
    assert instead("FY2024 AP", balance) == [
        "What was the FY2024 “Accounts payable and accrued liabilities”?"
    ]


def test_files_without_statements_offer_nothing():
    assert instead("FY2024 revenue", filing()) == []


def test_what_an_unanswered_run_offers_is_answered_when_asked():
    offered = tieout.ask("What was the gross margin in FY2019?", sample.FILES).instead
    assert [tieout.ask(each, sample.FILES).status for each in offered] == ["succeeded"] * 3
