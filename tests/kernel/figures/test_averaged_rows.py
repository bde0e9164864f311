"""What the host lets a formula do with the rows of one table."""

import pytest

from kernel.finance.tables.plain import opened
from tieout.errors import CheckError
from tieout.figures.compute import compute
from tieout.figures.request import CellRequest, FigureRequest

TABLE = ",Revenue\nYear 2022,100\nYear 2023,130\nYear 2024,190\n"


def computed(formula, name="Figure"):
    inputs = {
        key: CellRequest(document="t.csv", cell=f"p1t1r{row}c1", period=None)
        for row, key in enumerate("abc", 1)
        if key in formula
    }
    request = FigureRequest(name=name, formula=formula, inputs=inputs, unit="money")
    return compute(request, {"t.csv": opened("t.csv", TABLE)}, "")


def test_rows_are_averaged_by_their_count():
    assert computed("(a + b + c) / 3", "Average, 2022 to 2024").value == "140.00"


@pytest.mark.parametrize(
    "formula", ["(a + b) / 3", "(a + b + c) / 2", "(c - a) / 2", "(a + b) * 2"]
)
def test_no_other_number_passes_for_a_count(formula):
    with pytest.raises(CheckError, match="may not hold the number"):
        computed(formula)


def test_a_figure_may_not_be_named_for_a_year_that_its_rows_lack():
    with pytest.raises(CheckError, match="named for 2024"):
        computed("b - a", "Change in 2024")
