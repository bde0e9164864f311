"""What XBRL says of a number: inline, in a page of HTML, or in a company's facts."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal

from lxml.etree import _Element

from tieout.figures.verifier.numbers import readings
from tieout.ledger.figure import CellUnit, Period, Tag

_DAYS_IN_MONTH = 365.25 / 12
_WEEKS = {3: range(12, 18), 6: range(24, 29), 9: range(36, 42)}
"""A retailer's quarters are not all of one length."""


def period_of(start: str | None, end: str) -> Period:
    """Raises ValueError unless they are dates. A day's first midnight ends the day before."""
    last = date.fromisoformat(end.strip()[:10]) - timedelta(days="T00:00:00" in end)
    if start is None:
        return Period(year=last.year, end=last)
    days = (last - date.fromisoformat(start.strip()[:10])).days + 1
    in_weeks = (months for months, weeks in _WEEKS.items() if days / 7 in weeks)
    return Period(year=last.year, end=last, months=next(in_weeks, round(days / _DAYS_IN_MONTH)))


def unit_of(measure: str) -> tuple[CellUnit, str | None]:
    """The unit and currency of a measure such as USD, shares or USD/shares."""
    above, _, below = measure.partition("/")
    if re.fullmatch("[A-Z]{3}", above) and below in ("", "shares"):
        return "money_per_share" if below else "money", above
    return "shares" if measure == "shares" else "number", None


class Tags:
    """The HTML parser knows no namespaces, and gives each name in lower case with its prefix."""

    def __init__(self, root: _Element) -> None:
        self._defined = {(_name(e), e.get("id")): e for e in _named(root, "context", "unit")}

    def within(self, cell: _Element) -> tuple[Tag, ...]:
        """Those that can be made out. A claim on any other then finds nothing to rest on."""
        found = []
        for number in _named(cell, "nonfraction"):
            with suppress(KeyError, ValueError, ArithmeticError):
                found.append(self._tag(number))
        return tuple(found)

    def _tag(self, number: _Element) -> Tag:
        context = self._defined["context", number.get("contextref")]
        dates = {_name(e): _text(e) for e in _named(context, "startdate", "enddate", "instant")}
        measures = self._defined["unit", number.get("unitref")]
        unit, currency = unit_of(
            "/".join(_text(each).rpartition(":")[2] for each in _named(measures, "measure"))
        )
        members = _named(context, "explicitmember", "typedmember")
        size = _size(_text(number), number.get("format", ""))
        return Tag(
            concept=number.get("name", ""),
            value=f"{-size if number.get('sign') == '-' else size:f}",
            scale=int(number.get("scale", "0")),
            unit=unit,
            currency=currency,
            period=period_of(dates.get("startdate"), dates.get("instant") or dates["enddate"]),
            dimensions=tuple(sorted((each.get("dimension", ""), _text(each)) for each in members)),
        )


def _size(text: str, form: str) -> Decimal:
    name = re.sub(r".*:|-", "", form)
    if name in ("fixedzero", "zerodash", "numdash"):
        return Decimal(0)
    size = readings(text)["," if re.search("comma(decimal|$)", name) else "."]
    return abs(Decimal(size.numerator) / size.denominator)


def _named(parent: _Element, *names: str) -> Iterator[_Element]:
    return (each for each in parent.iter("*") if _name(each) in names)


def _name(element: _Element) -> str:
    return str(element.tag).rpartition(":")[2]


def _text(element: _Element) -> str:
    return "".join(map(str, element.itertext())).strip()
