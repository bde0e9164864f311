"""Hold a cell to the tag that the file gives it: its value, scale, unit, period and dimensions."""

from fractions import Fraction

from tieout.errors import CheckError
from tieout.ledger.figure import Period, Tag, TiedCell

_WEEKS_OUT = 12
"""Days by which a year of whole weeks may open before or after the calendar's."""


def check_tag(cell: TiedCell, found: Tag) -> None:
    """The sign of the cell's own value is left to the caller, since it may be as printed."""
    claimed = cell.tag
    if claimed is None:
        raise CheckError(f"it is tagged {found.concept[:200]}, and no tag is recorded.")
    # A percentage is tagged as a pure number, in hundredths.
    is_percent = found.unit == "number" and cell.unit == "percent"
    unit, scale = ("percent", found.scale + 2) if is_percent else (found.unit, found.scale)
    pairs = {
        "concept": (claimed.concept, found.concept),
        "value": (Fraction(claimed.value), Fraction(found.value)),
        "size": (abs(Fraction(cell.value)), abs(Fraction(found.value))),
        "scale": (cell.scale, scale),
        "recorded scale": (claimed.scale, scale if claimed.scale == scale else found.scale),
        "unit": (cell.unit, unit),
        "recorded unit": (claimed.unit, unit if claimed.unit == unit else found.unit),
        "currency": (cell.currency, found.currency),
        "recorded currency": (claimed.currency, found.currency),
        "period": (_span(claimed.period), _span(found.period)),
        "dimensions": (tuple(sorted(claimed.dimensions)), found.dimensions),
    }
    for what, (said, tagged) in pairs.items():
        if said != tagged:
            raise CheckError(f"its tag gives the {what} {tagged!s:.200}, not {said!s:.200}.")
    if cell.period and not is_of(cell.period, found.period):
        raise CheckError(f"it is tagged as {_span(found.period)}, not {_span(cell.period)}.")


def is_of(column: Period, tagged: Period) -> bool:
    """Whether it is the column's own period, or the balance that opens or closes that period."""
    if column.end is None or tagged.end is None:
        return False
    if tagged.months is not None or column.months is None:
        return (column.end, column.months) == (tagged.end, tagged.months)
    days = (column.end - tagged.end).days
    return days == 0 or abs(days - column.months * 365 // 12) <= _WEEKS_OUT


def _span(period: Period) -> str:
    return f"{period.months} months to {period.end}" if period.months else f"at {period.end}"
