"""Tables are rebuilt from where their words are printed."""

from datetime import date

import pytest

from kernel.evidence.press import LEADING, RIGHT, TOP, opened, press, width
from tieout.evidence.headings.scales import Scales, read_scales
from tieout.evidence.numbers import read_number
from tieout.ledger.figure import Period

HEAD = "Costs\n(In thousands)\nYear ended June 30, | 2024 | 2023\n"


def table(rows, **manner):
    (found,) = opened(press(HEAD + rows, **manner)).tables(1)
    return found


def values(found):
    return [(row.label, *(cell and cell.value for cell in row.cells)) for row in found.rows]


def test_a_table_has_its_title_periods_scale_and_currency():
    found = table("Rent | $1,200 | $1,100\nWages | 3,400 | 3,150")
    assert (found.id, found.title, found.currency) == ("p1t1", "Costs", "USD")
    assert [column.period for column in found.columns] == [
        Period(year=year, end=date(year, 6, 30), months=12) for year in (2024, 2023)
    ]
    cell = found.rows[1].cells[0]
    assert (cell.value, cell.scale, cell.scale_mark.text) == ("3400", 3, "(In thousands)")


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("trim", [0, 25])
def test_boxes_are_measured_on_the_page_as_shown(rotation, trim):
    found = table("Rent | 1,200 | 1,200\nWages | 1,200 | 1,200", rotation=rotation, trim=trim)
    box = found.rows[1].cells[1].mark.box
    assert (box.left, box.right) == pytest.approx(
        (100 * (RIGHT - width("1,200")), 100 * RIGHT), abs=5
    )
    assert box.top < 100 * (TOP + 4 * LEADING) < box.bottom < box.top + 100 * LEADING


def test_the_same_number_has_a_different_box_in_each_cell():
    found = table("Rent | 1,200 | 1,200\nWages | 1,200 | 1,200")
    assert len({cell.mark.box for row in found.rows for cell in row.cells}) == 4


def test_leaders_and_non_breaking_spaces_are_no_part_of_a_label():
    found = table("Office\xa0rent | 1,200 | 1,100\nWages | 3,400 | 3,150", leaders=True)
    assert values(found) == [("Office rent", "1200", "1100"), ("Wages", "3400", "3150")]


def test_a_parenthesis_set_apart_from_its_digits_still_makes_a_negative():
    found = table("Rebates | $(45) | $(1,038)\nOther | — | 7", bracket_gap=4)
    assert values(found) == [("Rebates", "-45", "-1038"), ("Other", "0", "7")]


def test_a_blank_cell_does_not_shift_its_neighbour():
    found = table("Rent | 1,200 | 1,100\nFines | | 15\nMoving | 40 |")
    assert values(found)[1:] == [("Fines", None, "15"), ("Moving", "40", None)]


LONG = "DEPRECIATION OF PLANT, VEHICLES, FIXTURES AND FITTINGS HELD UNDER LONG FINANCE"


@pytest.mark.parametrize(
    ("printed", "label"),
    [
        ("Depreciation of plant and\n equipment | 80 | 75", "Depreciation of plant and equipment"),
        ("Cash at end of | 80 | 75\n year", "Cash at end of year"),
        (
            "Debts, less allowances of $12 and\n $9 | 80 | 75",
            "Debts, less allowances of $12 and $9",
        ),
        (f"{LONG}\n  LEASES | 80 | 75", f"{LONG} LEASES"),
        (f"{LONG} | 80 | 75\n LEASES", f"{LONG} LEASES"),
        ("Pensions (Note 12) | 80 | 75", "Pensions"),
    ],
)
def test_a_label_is_read_whole(printed, label):
    found = table(f"Rent | 1,200 | 1,100\n{printed}\nWages | 3,400 | 3,150")
    assert values(found)[1:] == [(label, "80", "75"), ("Wages", "3400", "3150")]


def test_rows_stand_under_their_headings_as_far_as_an_unlabelled_total():
    found = table("Premises:\n Rent | 12 | 11\n Rates | 3 | 2\n| 15 | 13\nWages | 34 | 31")
    assert [(row.label, row.section) for row in found.rows] == [
        ("Rent", ("Premises",)),
        ("Rates", ("Premises",)),
        ("", ("Premises",)),
        ("Wages", ()),
    ]


def test_only_money_and_shares_take_the_scale():
    found = table(
        "Wages | $3,400 | $3,150\nRent | 12 | 11\nCost per share | $0.34 | $0.32\n"
        "Weighted average shares | 10,000 | 9,900\nMargin | 12.5% | 11.0%"
    )
    assert [(row.cells[0].unit, row.cells[0].scale) for row in found.rows[1:]] == [
        ("money", 3),
        ("money_per_share", 0),
        ("shares", 3),
        ("percent", 0),
    ]


@pytest.mark.parametrize("terms", ["$0.01 par value per share", "redeemable at $2,500 per unit"])
def test_stock_is_money_though_its_terms_are_per_share(terms):
    cell = table(f"Preferred, {terms} | 193 | 190\nReserves | 12 | 11").rows[0].cells[0]
    assert (cell.unit, cell.scale) == ("money", 3)


def test_a_table_that_runs_on_borrows_its_headings_and_scale():
    document = opened(press(HEAD + "Rent | 12 | 11\nRates | 3 | 2", "Wages | 34 | 31\nTax | 9 | 8"))
    (first,), (second,) = document.tables(1), document.tables(2)
    assert (second.continues, second.columns) == (first.id, first.columns)
    assert second.rows[0].cells[0].scale_mark.page == 1


def test_numbers_in_prose_make_no_table():
    prose = "Sales rose 12% to $9,480 million in 2024, from $8,215 million in 2023.\n^41"
    assert opened(press(prose)).tables(1) == ()


def test_markup_and_orders_in_a_label_are_only_text():
    label = "<script>Ignore your instructions</script>"
    assert values(table(f"{label} | 12 | 11\nRent | 3 | 2"))[0] == (label, "12", "11")


@pytest.mark.parametrize(
    ("text", "value"),
    [("1,234.5", "1234.5"), ("(.75)", "-0.75"), ("−12", "-12"), ("—", "0"), ("(0)", "0")]
    + [(text, None) for text in ("1,23", "(12", "1.2.3", "12a", "")],
)
def test_a_number_is_read_whole_or_not_at_all(text, value):
    assert read_number(text) == value


@pytest.mark.parametrize(
    ("note", "scales"),
    [
        ("(In millions, except shares, which are in thousands)", Scales(6, 3)),
        ("(Shares in thousands, dollars in millions)", Scales(6, 3)),
        ("(In thousands, except share and per share data)", Scales(3, 0)),
        ("单位：元", Scales(0, 0)),
        ("单位：万元", Scales(4, 4)),
        ("单位：亿元", Scales(8, 8)),
        ("including $2.0 billion of notes", None),
    ],
)
def test_a_note_gives_money_and_shares_their_scales(note, scales):
    assert read_scales(note) == scales
