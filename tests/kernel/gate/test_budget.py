import tempfile
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tieout
from driving import recorder, script, sends


def test_running_out_pauses_and_a_top_up_redoes_nothing(tmp_path):
    send, sent = recorder()
    model = script(tmp_path, *sends("a", "b", "c"))
    paused = tieout.run("Send", tools=[send], model=model, approve="auto", budget={"calls": 2})
    assert (paused.status, sent) == ("needs_budget", ["a", "b"])
    assert "calls=3 (the limit is 2)" in paused.reason
    assert tieout.resume(paused.run, tools=[send]).status == "needs_budget"
    done = tieout.resume(paused.run, tools=[send], budget={"calls": 3})
    assert (done.status, done.spent.calls, sent) == ("succeeded", 3, ["a", "b", "c"])


def test_reads_are_metered_apart(tmp_path):
    send, sent = recorder("read")
    model = script(tmp_path, *sends("a", "b"))
    result = tieout.run("Read", tools=[send], model=model, budget={"reads": 1})
    assert (result.status, sent) == ("needs_budget", ["a"])


def test_a_long_script_needs_no_budget_of_its_own(tmp_path):
    send, sent = recorder("read")
    result = tieout.run("Read", tools=[send], model=script(tmp_path, *sends(*"a" * 300)))
    assert (result.status, len(sent)) == ("succeeded", 300)


def priced():
    @tieout.tool(effect="external", tokens=1000, cost="0.10")
    def buy(context: tieout.Context, cents: int) -> None:
        context.spend(tokens=cents * 100, cost=str(Decimal(cents) / 100))

    return buy


@settings(max_examples=25)
@given(prices=st.lists(st.integers(0, 10), min_size=1, max_size=8), limit=st.integers(0, 60))
def test_a_call_is_sent_only_if_its_worst_case_fits(prices, limit):
    paid = 0
    for price in prices:
        if paid + 10 > limit:
            break
        paid += price
    with tempfile.TemporaryDirectory() as folder:
        result = tieout.run(
            "Buy",
            tools=[priced()],
            model=script(Path(folder), *[("buy", {"cents": price}) for price in prices]),
            approve="auto",
            budget={"cost": Decimal(limit) / 100},
            home=Path(folder, "home"),
        )
    assert (Decimal(result.spent.cost) * 100, result.spent.tokens) == (paid, paid * 100)


def test_a_tool_that_uses_more_than_it_declared_is_billed_truly_and_ends_the_run(tmp_path):
    model = script(tmp_path, ("buy", {"cents": 11}))
    result = tieout.run("Buy", tools=[priced()], model=model, approve="auto")
    assert (result.status, result.spent.cost) == ("failed", "0.11")


@pytest.mark.parametrize(
    "limits",
    [
        {"calls": -1},
        {"calls": "1.5"},
        {"cost": "NaN"},
        {"cost": "1e999"},
        {"time": 1},
        {"reads": ""},
    ],
    ids=str,
)
def test_a_budget_that_means_nothing_is_refused(tmp_path, limits):
    with pytest.raises(tieout.InputError, match="budget"):
        tieout.run("Go", model=script(tmp_path, ("plan", {})), budget=limits)
