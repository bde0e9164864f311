"""The verifier redoes a figure's arithmetic on its own, and only it can vouch for one."""

from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kernel.evidence.press import opened, press
from kernel.figures.cells import Printed, figure
from tieout.errors import CheckError
from tieout.figures.compute import compute
from tieout.figures.evaluate import amount, evaluate, round_once
from tieout.figures.formula import parse
from tieout.figures.request import CellRequest, FigureRequest
from tieout.figures.verifier import VerifiedFigure, recalculate, verify
from tieout.ledger.figure import Bridge, Constant, Period

DATA = press("(In millions)\nYear | 2024 | 2023\nProfit | $168 | $151\nSales | 1,120 | 864")
DOCUMENT = opened(DATA)
SOURCES = {DOCUMENT.sha256: DATA}
MARGIN = compute(
    FigureRequest(
        name="Margin",
        formula="profit / sales * 100",
        unit="percent",
        inputs={
            name: CellRequest(
                document=DOCUMENT.name, cell=cell, period=Period(year=2024, months=12)
            )
            for name, cell in (("profit", "p1t1r1c1"), ("sales", "p1t1r2c1"))
        },
    ),
    {DOCUMENT.name: DOCUMENT},
    "",
)


def with_profit(**change):
    return {"inputs": (MARGIN.inputs[0].model_copy(update=change), MARGIN.inputs[1])}


def on_ground(number, ground):
    return {
        "formula": f"profit / sales * {number}",
        "value": f"{Decimal('0.15') * number:.2f}",
        "constants": (Constant(value=str(number), ground=ground),),
    }


FAULTS = {
    "last digit": ({"value": "15.01"}, "gives 15.00, not 15.01"),
    "sign": ({"value": "-15.00"}, "gives 15.00"),
    "places": ({"places": 1}, "gives 15.0, not 15.00"),
    "scale": ({"scale": 3}, "gives 0.02"),
    "formula": ({"formula": "sales / profit * 100"}, "gives 666.67"),
    "unknown name": ({"formula": "loss / sales * 100"}, "names loss"),
    "power": ({"formula": "profit ** sales"}, "not in grammar 1"),
    "attribute": ({"formula": "profit.sales"}, "not in grammar 1"),
    "zero divisor": ({"formula": "profit / (sales - sales)"}, "divides by zero"),
    "imaginary": ({"formula": "root(-profit, 2)"}, "even root of a negative"),
    "bare number": ({"formula": "15"}, "uses no input"),
    "undeclared constant": ({"constants": ()}, "not among its constants"),
    "false ground": (on_ground(120, "percent"), "120 cannot stand on the ground percent"),
    "input and value together": ({**with_profit(value="224"), "value": "20.00"}, "prints 168"),
    "currencies": (with_profit(currency="EUR"), "mixes currencies"),
    "bases": (with_profit(basis="adjusted"), "mixes the adjusted profit"),
    "false bridge": (
        {"bridges": (Bridge(kind="basis", note="Same.", equation="profit = sales"),)},
        "does not hold",
    ),
    "entities": (
        {"inputs": tuple(cell.model_copy(update={"entity": cell.name}) for cell in MARGIN.inputs)},
        "mixes entities",
    ),
}


def test_a_true_figure_is_vouched_for():
    assert verify(MARGIN, SOURCES).figure.value == "15.00"


@pytest.mark.parametrize("kind", FAULTS)
def test_a_miscalculation_is_caught(kind):
    change, reason = FAULTS[kind]
    with pytest.raises(CheckError, match=reason):
        verify(MARGIN.model_copy(update=change), SOURCES)


def test_a_figure_is_not_verified_without_its_source():
    with pytest.raises(CheckError, match="not among the sources"):
        verify(MARGIN, {})


def test_only_the_verifier_makes_a_verified_figure():
    with pytest.raises(TypeError):
        VerifiedFigure(MARGIN)


@pytest.mark.parametrize(
    ("formula", "a", "b", "value"),
    [
        ("a / b", 1, 8, "0.13"),
        ("-a / b", 1, 8, "-0.13"),
        ("-a / b", 1, 999, "0.00"),
        ("root(a / b, 2)", 1, 64, "0.13"),
        ("root(a / b, 2)", 2, 1, "1.41"),
    ],
)
def test_both_evaluators_round_a_half_away_from_zero(formula, a, b, value):
    made = figure(
        formula, "ratio", {"a": Printed(a, 2024), "b": Printed(b, 2022)}, name="2022-2024"
    )
    assert made.value == value
    recalculate(made)


FORMULAS = st.recursive(
    st.sampled_from(["profit", "sales"]),
    lambda inner: st.one_of(
        st.builds("{} {} {}".format, inner, st.sampled_from("+-*/"), inner),
        st.builds("({}) / 100".format, inner),
        st.builds("(-({}))".format, inner),
        st.builds("abs({})".format, inner),
    ),
    max_leaves=6,
)
ROOTED = FORMULAS | st.builds("root({}, {})".format, FORMULAS, st.integers(2, 5))
CELLS = st.fixed_dictionaries(
    {
        "value": st.decimals(-9999, 9999, places=2).map("{:f}".format),
        "scale": st.sampled_from([0, 3]),
    }
)


@settings(max_examples=300)
@given(ROOTED, CELLS, CELLS, st.sampled_from([0, 3]), st.integers(0, 6))
def test_both_evaluators_agree(formula, profit, sales, scale, places):
    inputs = tuple(
        cell.model_copy(update=change)
        for cell, change in zip(MARGIN.inputs, (profit, sales), strict=True)
    )
    degrees = (Constant(value=str(degree), ground="period_count") for degree in range(2, 6))
    change = {"formula": formula, "inputs": inputs, "scale": scale, "places": places}
    made = MARGIN.model_copy(update={**change, "constants": (*MARGIN.constants, *degrees)})
    try:
        exact = evaluate(parse(formula), {cell.name: amount(cell) for cell in inputs})
        value = round_once(exact, scale, places)
    except CheckError:
        with pytest.raises(CheckError, match=r"by zero|even root|too large"):
            recalculate(made)
        return
    recalculate(made.model_copy(update={"value": value}))
    off = f"{Decimal(value) + Decimal(1).scaleb(-places):f}"
    with pytest.raises(CheckError, match="its formula gives"):
        recalculate(made.model_copy(update={"value": off}))
