"""What the numbers in a row count."""

import re
from collections.abc import Sequence
from typing import cast

from tieout.evidence.headings import WORDING
from tieout.ledger.figure import CellUnit

_ASIDE_WITH_NUMBERS = re.compile(r"\([^()]*\d[^()]*\)")


def read_unit(label: str, section: Sequence[str], *, fine: bool, signed: bool) -> CellUnit:
    """Go by the label, then by the nearest heading that the look of the numbers bears out.

    `fine` numbers are printed to hundredths where the table's amounts are not, and `signed`
    ones have a currency sign.
    """
    unit = _named(label)
    if unit is None or (unit == "shares" and fine and signed):
        unit = _inherited(label, section, fine=fine, signed=signed)
    if unit == "money" and fine:
        # Whatever this is, the table's scale is not meant for it.
        return "money_per_share" if WORDING["unit.money_per_share"].search(label) else "number"
    if unit == "money_per_share" and WORDING["row.cents"].search(" ".join([*section, label])):
        return "number"
    return unit


def _named(text: str) -> CellUnit | None:
    return cast("CellUnit | None", WORDING.first("unit", _ASIDE_WITH_NUMBERS.sub("", text).strip()))


def _inherited(label: str, section: Sequence[str], *, fine: bool, signed: bool) -> CellUnit:
    of_shares = not label or bool(WORDING["row.share_kind"].search(label))
    for heading in reversed(section):
        unit = _named(heading)
        if unit == "money_per_share" and (fine or (of_shares and len(label.split()) <= 3)):
            return unit
        if unit == "shares" and of_shares and not signed:
            return unit
        if unit == "percent" and not signed:
            return unit
    return "money_per_share" if fine and label and of_shares else "money"
