"""What a person chooses on the task card: the focus, and a working paper."""

import pytest

import tieout
from kernel.finance.analyst.books import analysed
from tieout.finance import sample
from tieout.finance.analyst.focus import widened
from tieout.host import driving
from tieout.host.job import Job, offer
from tieout.ledger.home import Home
from tieout.ledger.terms import Card
from tieout.runtime.run import read_run

MARGIN = "What was the FY2025 gross margin?"


def confirmed(task, focus="asked", output="answer", deny=()):
    """Run the sample as the console does, from a card."""
    kind = "task" if output == "paper" else "question"
    with Home(None) as home:
        offered = offer(Job(kind=kind, task=task, files=sample.FILES, deny=deny), home.person)
        terms = offered.terms
        card = Card(
            task=task,
            understood=(),
            focus=focus,
            output=output,
            approve=terms.approve,
            proposer=terms.proposer,
            script=None,
            sources=terms.sources,
            tools=terms.scope,
            budget=terms.budget,
        )
        run = driving.open_run(home, offered, card)
    return tieout.resume(run)


def names(question, focus):
    return [figure.name for figure in widened(analysed(question), focus).figures]


def test_the_year_before_follows_the_figure_asked_and_is_as_restated():
    result = confirmed(MARGIN, "prior")
    assert [(figure.name, figure.value) for figure in result.figures] == [
        ("Gross margin, FY2025", "15.00"),
        ("Gross margin, FY2024", "17.50"),
    ]
    assert "FY2024 gross profit is as restated." in result.answer
    assert "15,552" in [each.text for each in result.set_aside]


@pytest.mark.parametrize("focus", ["prior", "trend"])
def test_a_wider_focus_leaves_the_figure_asked_as_it_was(focus):
    assert confirmed(sample.QUESTION, focus).figures[0] == confirmed(sample.QUESTION).figures[0]


def test_every_year_is_named_so_that_a_chart_can_group_it():
    assert names("FY2023 capex", "trend") == [
        f"Capital expenditure, FY{year}" for year in (2023, 2022, 2024)
    ]
    assert set(names("Revenue growth from FY2023 to FY2024", "trend")) == {
        "Growth in revenue, FY2023 to FY2024",
        "Growth in revenue, FY2022 to FY2023",
        *(f"Revenue, FY{year}" for year in (2022, 2023, 2024)),
    }


def test_the_years_in_a_definition_move_with_the_figure():
    question = "What is FY2024 ROA? ROA is defined as: FY2024 net income / FY2024 total assets."
    _, earlier = widened(analysed(question), "prior").figures
    assert earlier.formula == "net_income_parent_2023 / assets_2023"


def test_a_year_that_cannot_be_had_is_left_out_and_the_answer_says_so():
    wide = widened(analysed("FY2024 inventory turnover"), "trend")
    assert [figure.name for figure in wide.figures] == ["Inventory turnover, FY2024"]
    assert "do not give the same figure for FY2022 or FY2023" in wide.notes[-1]
    assert "do not give the same figure" in confirmed("FY2024 ROA", "trend").answer


@pytest.mark.parametrize(("verdict", "written"), [("approved", True), ("rejected", False)])
def test_the_paper_waits_for_approval_and_the_answer_stands_either_way(verdict, written):
    paused = confirmed(MARGIN, output="paper")
    assert paused.status == "needs_approval"
    assert "Gross margin, FY2025: 15.00%" in paused.waiting.model_dump_json()
    tieout.decide(paused.waiting.id, verdict)
    result = tieout.resume(paused.run)
    assert (result.status, result.figures[0].value) == ("succeeded", "15.00")
    with Home(None) as home:
        assert len(read_run(home, result.run).state.paper) == written


def test_a_paper_that_is_not_granted_does_not_cost_the_answer():
    assert confirmed(MARGIN, output="paper", deny=["note"]).status == "succeeded"
