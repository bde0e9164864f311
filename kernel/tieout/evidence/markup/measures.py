"""XBRL's periods and units, which inline tags and company facts share."""

import re
from datetime import date, datetime, time, timedelta
from functools import lru_cache

from tieout.ledger.figure import CellUnit, Period

_MONTH = 365.25 / 12
_CURRENCY = re.compile("[A-Z]{3}")
# A retailer's quarter has 12 to 17 weeks, so its first three may have only 36.
_IN_WEEKS = {3: range(12, 18), 6: range(24, 29), 9: range(36, 42)}


@lru_cache(maxsize=4096)
def period_of(start: str | None, end: str) -> Period:
    """Raises ValueError unless they are dates."""
    last = _last_day(end)
    if start is None:
        return Period(year=last.year, end=last)
    days = max(0, (last - datetime.fromisoformat(start).date()).days + 1)
    weeks, odd = divmod(days, 7)
    quarters = (months for months, span in _IN_WEEKS.items() if not odd and weeks in span)
    return Period(year=last.year, end=last, months=next(quarters, round(days / _MONTH)))


def _last_day(end: str) -> date:
    """A date stands for the end of its day, and so does the midnight that opens the next."""
    moment = datetime.fromisoformat(end)
    return moment.date() - timedelta(days="T" in end and moment.time() == time())


def unit_of(measure: str) -> tuple[CellUnit, str | None]:
    """The unit and currency of a measure such as USD, shares or USD/shares."""
    above, _, below = measure.partition("/")
    if _CURRENCY.fullmatch(above) and below in ("", "shares"):
        return "money_per_share" if below else "money", above
    return "shares" if measure == "shares" else "number", None
