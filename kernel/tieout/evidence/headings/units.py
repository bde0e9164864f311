"""What the numbers in a row count."""

import re
from collections.abc import Sequence
from typing import NamedTuple, cast

from tieout.evidence.headings import WORDING
from tieout.ledger.figure import Basis, CellUnit

_LONGEST_LABEL = 1000
_ASIDE_WITH_NUMBERS = re.compile(r"\([^()]*\d[^()]*\)")


class Look(NamedTuple):
    """What can be seen of a row."""

    label: str
    section: tuple[str, ...] = ()
    basis: Basis = "reported"
    places: int | None = 0
    """The most decimal places in the row, or None if it is all dashes."""
    signed: bool = False
    """Whether it has a currency sign."""
    large: bool = False
    """Whether any of its numbers runs to thousands."""


def read_units(rows: Sequence[Look]) -> list[CellUnit]:
    """Go by the label, then by the nearest heading that the look of the numbers bears out."""
    amounts = [row for row in rows if row.large] or rows
    places = [row.places for row in amounts if row.places is not None]
    opening = sorted(places[: max(3, len(places) // 2)])
    usual = opening[(len(opening) - 1) // 2] if opening else 0
    units: list[CellUnit] = []
    for row in rows:
        if row.basis == "adjustment" and units[-1:] == ["money_per_share"]:
            units.append("money_per_share")
        else:
            fine = (row.places or 0) > max(1, usual) and not row.large
            units.append(_unit(row, fine=fine))
    return units


def _unit(row: Look, *, fine: bool) -> CellUnit:
    """`fine` numbers are printed to hundredths where the table's amounts are not."""
    unit = _named(row.label)
    if unit is None or (unit == "shares" and fine and row.signed):
        unit = _inherited(row, fine=fine)
    if unit == "money" and fine:
        # Whatever this is, the table's scale is not meant for it.
        return "money_per_share" if WORDING["unit.money_per_share"].search(row.label) else "number"
    if unit == "money_per_share" and WORDING["row.cents"].search(
        " ".join([*row.section, row.label])
    ):
        return "number"
    return unit


def _named(text: str) -> CellUnit | None:
    words = _ASIDE_WITH_NUMBERS.sub("", text[:_LONGEST_LABEL]).strip()
    return cast("CellUnit | None", WORDING.first("unit", words))


def _inherited(row: Look, *, fine: bool) -> CellUnit:
    of_shares = not row.label or bool(WORDING["row.share_kind"].search(row.label))
    small = row.places is None or row.places > 1
    for heading in reversed(row.section):
        unit = _named(heading)
        if unit == "money_per_share" and (small or (of_shares and len(row.label.split()) <= 3)):
            return unit
        if unit == "shares" and (of_shares or row.places is None) and not row.signed:
            return unit
        if unit == "percent" and not row.signed:
            return unit
        if unit == "number" and WORDING["row.cents"].search(heading):
            return unit
    return "money_per_share" if fine and row.label and of_shares else "money"
