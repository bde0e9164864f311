from datetime import date

import pytest

from kernel.figures.cells import Printed, figure
from tieout.errors import CheckError

DECEMBER = date(2024, 12, 28)
GROWTH = {"old": Printed(4, 2023), "new": Printed(5, 2024)}


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("sales_2024", Printed(1)),
        ("sales_fy24", Printed(1)),
        ("sales_2023", Printed(1, end=date(2024, 2, 3))),
        ("sales_2025", Printed(1, end=DECEMBER, months=3)),
        ("cash_2025q1", Printed(1, end=DECEMBER, months=None)),
        ("notes_2030", Printed(1, row="Notes due 2030")),
    ],
)
def test_a_name_may_use_the_companys_fiscal_year(name, cell):
    assert figure(name, "money", {name: cell}, name=name).value == "1.00"


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("sales_2023", Printed(1)),
        ("sales_fy23", Printed(1)),
        ("sales_2023", Printed(1, end=DECEMBER)),
        ("sales_2025", Printed(1, end=DECEMBER)),
        ("cash_2025", Printed(1, end=DECEMBER, months=None)),
        ("debtors_2023", Printed(1, row="Debtors, net of 9 in 2024 and 8 in 2023")),
    ],
)
def test_an_input_named_for_another_year_is_refused(name, cell):
    with pytest.raises(CheckError, match=f"input {name} is named for"):
        figure(name, "money", {name: cell})


@pytest.mark.parametrize("name", ["Growth", "Growth, FY2024", "Growth, FY2023 to FY2024"])
def test_growth_may_name_only_its_last_year(name):
    assert figure("new / old - 1", "ratio", GROWTH, name=name).value == "0.25"


@pytest.mark.parametrize(
    ("name", "told"),
    [("Growth, FY2022 to FY2024", "no input is of that year"), ("FY2023", "a cell of 2024")],
)
def test_a_figure_named_for_other_years_is_refused(name, told):
    with pytest.raises(CheckError, match=told):
        figure("new / old - 1", "ratio", GROWTH, name=name)


def test_a_quarter_named_in_chinese_may_be_of_the_next_fiscal_year():
    cell = Printed(1, end=DECEMBER, months=None)
    assert figure("a", "money", {"a": cell}, name="2025财年第一季度末资产总计").value == "1.00"
