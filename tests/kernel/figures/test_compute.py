import re
from datetime import date

import pytest

from kernel.figures.cells import Printed, figure
from tieout.errors import CheckError
from tieout.figures.verifier import recalculate

CELLS = {
    "a": Printed(100, 2022),
    "b": Printed(121, 2024),
    "c": Printed(50, 2023),
    "d": Printed(-30, 2024),
    "x": Printed(400, 2022),
    "y": Printed(500, 2023),
    "z": Printed(484, 2024),
    "nil": Printed(0, 2024),
    "pct": Printed("12.5", unit="percent"),
    "shares": Printed(11, unit="shares"),
    "eps": Printed("2.50", unit="money_per_share"),
}
CELLS["twin"] = CELLS["a"]


def computed(formula, unit, **options):
    used = {name: CELLS[name] for name in re.findall("[a-z]+", formula) if name in CELLS}
    return figure(formula, unit, used, **options)


@pytest.mark.parametrize(
    ("formula", "unit", "value"),
    [
        ("-d", "money", "30.00"),
        ("(b - a) / abs(a) * 100", "percent", "21.00"),
        ("b / a * 100 - 100", "percent", "21.00"),
        ("(root(b / a, 2) - 1) * 100", "percent", "10.00"),
        ("1 - abs(d) / b", "ratio", "0.75"),
        ("(a / x + c / y + b / z) / 3 * 100", "percent", "20.00"),
        ("((c / a - 1) + (b / c - 1)) / 2 * 100", "percent", "46.00"),
        ("b / z * 100 - c / y * 100", "points", "15.00"),
        ("z / ((c + b) / 2)", "ratio", "5.66"),
        ("2 * z / (c + b)", "ratio", "5.66"),
        ("365 * ((c + b) / 2) / (z + (y - x))", "days", "53.44"),
        ("365 / (z / ((c + b) / 2))", "days", "64.48"),
        ("365 * a / x + 365 * c / y - 365 * b / z", "days", "36.50"),
        ("(b / z) * (z / y) * (y / x)", "ratio", "0.30"),
        ("(b + z) - b", "money", "484.00"),
        ("z / 365", "money", "1.33"),
        ("b / shares", "money_per_share", "11.00"),
        ("eps * shares", "money", "27.50"),
        ("x * pct / 100", "money", "50.00"),
        ("b / z * 100 - pct", "points", "12.50"),
    ],
)
def test_an_analysts_formula_is_computed_and_recalculates(formula, unit, value):
    result = computed(formula, unit)
    assert result.value == value
    recalculate(result)


@pytest.mark.parametrize(
    ("formula", "unit", "question", "value"),
    [
        ("91 * b / z", "days", "Use 91 days for the quarter.", "22.75"),
        ("90 * b / z", "days", "DSO is 90 * receivables / revenue.", "22.50"),
        ("x * (1 - 0.21)", "money", "Assume a tax rate of 21%.", "316.00"),
        ("x * (1 - 21 / 100)", "money", "Assume a tax rate of 21%.", "316.00"),
        ("x + 2000", "money", "Add $2 thousand.", "2400.00"),
        ("150 / eps", "ratio", "The price is $150.", "60.00"),
    ],
)
def test_a_number_in_the_question_may_be_quoted(formula, unit, question, value):
    result = computed(formula, unit, question=question)
    assert result.value == value
    assert "question" in {constant.ground for constant in result.constants}


def test_each_constant_is_shown_with_its_ground():
    result = computed("(1 - (c + b) / 2 / z) * 365", "days", question="(FY2023 + FY2024) / 2")
    assert [(constant.value, constant.ground) for constant in result.constants] == [
        ("1", "one"),
        ("2", "period_count"),
        ("365", "days_in_year"),
    ]


@pytest.mark.parametrize(
    ("formula", "unit", "question", "told"),
    [
        ("100", "percent", "", "uses no input"),
        ("a * 17.5", "money", "", "may not hold the number 17.5"),
        ("a / 2", "money", "", "may not hold the number 2"),
        ("a / 2", "money", "Round to 2 decimal places.", "may not hold"),
        ("a / 2024", "money", "What was it in 2024?", "may not hold"),
        ("a / 31", "money", "At December 31, 2024?", "may not hold"),
        ("(a + b) / 3", "money", "What is the 3 year average?", "may not hold"),
        ("(b + z) / 2", "money", "", "may not hold"),
        ("(a + b) * 2", "money", "", "may not hold"),
        ("(a + b) / 2 / 2", "money", "", "may not hold"),
        ("a - 5", "money", "Take off $5 million.", "may not hold"),
        ("a - 5", "money", "Take off €5.", "may not hold"),
        ("a + 1", "money", "", "joins USD and a pure number"),
        ("a + 100", "money", "Multiply by 100.", "joins USD and percent"),
        ("a + 21", "money", "Assume 21%.", "joins USD and percent"),
        ("a + shares", "money", "", "joins USD and shares"),
        ("(a + x) * (1 + 1)", "money", "", "constants alone"),
        ("(a / x + 1) + 1", "ratio", "", "constants alone"),
        ("(a + x) * (7 + 7)", "money", "Take 7.", "constants alone"),
        ("abs(abs(a / x + 1) + 1) + 1", "ratio", "", "more often than it has inputs"),
        ("a * 365 / 360", "money", "", "two lengths"),
        ("a / a * 100", "percent", "", "whatever its cells hold"),
        ("a / twin", "ratio", "", "whatever its cells hold"),
        ("a / abs(a)", "ratio", "", "whatever its cells hold"),
        ("(a - a) + b", "money", "", "whatever its cells hold"),
        ("(a + b) / (b + a) * 7", "ratio", "Is it 7?", "whatever its cells hold"),
        ("b + a - a", "money", "", "repeats or cancels"),
        ("(a + a + b) / x", "ratio", "", "repeats or cancels"),
        ("b * a / a", "money", "", "repeats or cancels"),
        ("root(b / a, 3)", "ratio", "Over 3 years?", "years between its inputs, which is 2"),
        ("root(b / c, 2)", "ratio", "", "which is 1"),
    ],
)
def test_a_value_cannot_be_smuggled_in(formula, unit, question, told):
    with pytest.raises(CheckError, match=told):
        computed(formula, unit, question=question)


@pytest.mark.parametrize(
    ("formula", "unit", "told"),
    [
        ("a / x", "percent", r"needs its \* 100"),
        ("a / x - c / y", "points", r"need their \* 100"),
        ("a / x * 100", "ratio", r"has no \* 100"),
        ("pct * 100", "percent", "percent × percent"),
        ("a / x", "days", "such as 365"),
        ("a / x", "money", "a pure number, not money"),
        ("a / shares", "money", "USD per shares"),
        ("a * b * c * x * y * z", "money", "no meaningful unit"),
        ("root(b - a, 2)", "money", "Use a ratio"),
    ],
)
def test_the_formula_must_give_the_unit_claimed(formula, unit, told):
    with pytest.raises(CheckError, match=told):
        computed(formula, unit)


def test_only_amounts_have_a_scale():
    with pytest.raises(CheckError, match="Set scale to 0"):
        computed("a / x", "ratio", scale=3)


def test_scales_are_normalised_before_they_meet():
    cells = {"new": Printed(1120, scale=6), "old": Printed(86400, scale=4)}
    result = figure("new - old", "money", cells, scale=9, places=3)
    assert (result.value, result.currency) == ("0.256", "USD")


@pytest.mark.parametrize(
    ("formula", "p", "q", "value"),
    [
        ("p / q", 1, 8, "0.13"),
        ("p / q", -1, 8, "-0.13"),
        ("p / q", 1249, 10000, "0.12"),
        ("p / q", -1, 1000, "0.00"),
        ("p / q * 0.375", 1, 3, "0.13"),
        ("root(p / q, 2) * 0.375", 1, 9, "0.13"),
        ("root(p / q, 2) * root(p / q, 2)", 1, 8, "0.13"),
    ],
)
def test_the_exact_value_is_rounded_half_up_once(formula, p, q, value):
    cells = {"p": Printed(p, 2024), "q": Printed(q, 2022)}
    result = figure(formula, "ratio", cells, question="Take 0.375.")
    assert result.value == value
    recalculate(result)


def test_a_53_week_year_is_one_year_of_growth():
    cells = {
        "new": Printed(121, 2021, end=date(2021, 1, 2)),
        "old": Printed(100, 2018, end=date(2018, 12, 29)),
    }
    assert figure("root(new / old, 2)", "ratio", cells).value == "1.10"


def test_quarters_of_one_year_are_averaged():
    cells = {
        "p": Printed(10, months=3, end=date(2024, 3, 31)),
        "q": Printed(20, months=3, end=date(2024, 6, 30)),
    }
    assert figure("(p + q) / 2", "money", cells).value == "15.00"


def test_a_zero_hidden_by_thirds_is_still_zero():
    cells = {"p": Printed(1), "q": Printed(3), "r": Printed(3), "s": Printed(1)}
    with pytest.raises(CheckError, match="which is zero"):
        figure("p / (p / q * r - s)", "ratio", cells)


def test_a_result_too_large_to_be_a_figure_is_refused():
    with pytest.raises(CheckError, match="over 30 digits"):
        figure("p", "money", {"p": Printed(10**30)})


@pytest.mark.parametrize(
    ("formula", "told"),
    [
        ("a / nil", "divides by nil, which is zero"),
        ("root(d / a, 2)", "no even root"),
        ("a / missing", "names missing"),
        ("", "ends where"),
        ("a ** x", r"has '\*'"),
        ("a x", "an operator"),
        ("max(a, x)", "an operator"),
        ("(a / x", r"needs '\)'"),
        ("--a", "has '-'"),
        ("a / ２", "has '２'"),
        ("root(b / a, 51)", "degree, from 1"),
        ("a * " + "1" * 41, "at most 40"),
        ("(" * 21 + "a" + ")" * 21, "nests over 20"),
        ("a" + " + a" * 200, "over 200 names"),
        ("a" + " " * 4000, "over 4,000"),
    ],
)
def test_a_formula_that_cannot_be_worked_is_explained(formula, told):
    with pytest.raises(CheckError, match=told):
        computed(formula, "ratio")


def test_an_unused_input_is_refused():
    with pytest.raises(CheckError, match="does not use b"):
        figure("a", "money", {"a": Printed(1), "b": Printed(2)})


def test_inputs_are_limited():
    cells = {f"v{index}": Printed(1) for index in range(65)}
    with pytest.raises(CheckError, match="at most 64"):
        figure(" + ".join(cells), "money", cells)
