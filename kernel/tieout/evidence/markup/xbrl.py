"""Inline XBRL: what a filing's tags say of its numbers, and of whose they are."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lxml.etree import _Element

from tieout.evidence.markup.flow import collapse
from tieout.evidence.markup.measures import period_of, unit_of
from tieout.ledger.figure import Period, Tag

_REGISTRANT = (
    "EntityRegistrantName",
    "NameOfReportingEntityOrOtherMeansOfIdentification",
    "EntityCurrentLegalOrRegisteredName",
)
# Each format under all its names, with no hyphens, from version 1 of the registry on.
_ZERO = re.compile("fixedzero|zerodash|numdash")
_DECIMAL_COMMA = re.compile("numcommadecimal(?:apos)?|num(?:dot|space)?comma")
_DECIMAL_POINT = re.compile("numdotdecimal(?:in|apos)?|num(?:comma|space)dot|")
_DIGITS = re.compile(r"(\d{0,40})(?:\.(\d{0,40}))?", re.ASCII)
_SCALE = re.compile(r"[-+]?[12]?\d", re.ASCII)


class _Context(NamedTuple):
    period: Period
    dimensions: tuple[tuple[str, str], ...]


def local_name(element: _Element) -> str:
    """The HTML parser knows no namespaces. It leaves any prefix in the name, in lower case."""
    return str(element.tag).rpartition(":")[2]


class Tags:
    def __init__(self, root: _Element) -> None:
        self._contexts: dict[str | None, _Context] = {}
        self._measures: dict[str | None, str] = {}
        names = []
        for element in _named(root, "context", "unit", "nonnumeric"):
            if local_name(element) == "unit":
                measures = (text_of(each).rpartition(":")[2] for each in _named(element, "measure"))
                self._measures[element.get("id")] = "/".join(measures)
            elif local_name(element) == "context":
                if context := _context(element):
                    self._contexts[element.get("id")] = context
            elif element.get("name", "").endswith(_REGISTRANT):
                names.append(element)
        # A combined filing names its other registrants under a dimension.
        self.entity = text_of(min(names, key=self._is_of_part)) or None if names else None

    def read(self, numbers: list[_Element], text: str) -> Tag | None:
        """The tag of a cell, if the cell is one tagged number and its signs."""
        shown = {text_of(number) for number in numbers}
        if len(shown) != 1:
            return None
        rest = text.replace(shown.pop(), "", 1)
        if any(map(str.isdigit, rest)) or sum(map(str.isalpha, rest)) > len("USD"):
            return None
        # One number may carry several tags, one inside another.
        return self._tag(min(numbers, key=self._is_of_part))

    def _is_of_part(self, fact: _Element) -> bool:
        context = self._contexts.get(fact.get("contextref"))
        return context is None or bool(context.dimensions)

    def _tag(self, number: _Element) -> Tag | None:
        context = self._contexts.get(number.get("contextref"))
        measure = self._measures.get(number.get("unitref"))
        size = _size(text_of(number), number.get("format", ""))
        scale = number.get("scale", "0").strip()
        if not (context and measure and size and _SCALE.fullmatch(scale)):
            return None
        unit, currency = unit_of(measure)
        is_percent = measure == "pure" and int(scale) == -2
        return Tag(
            concept=number.get("name", ""),
            value=f"-{size}" if number.get("sign") == "-" and size.strip("0.") else size,
            scale=0 if is_percent else int(scale),
            unit="percent" if is_percent else unit,
            currency=currency,
            period=context.period,
            dimensions=context.dimensions,
        )


def _context(context: _Element) -> _Context | None:
    dates = {local_name(e): text_of(e) for e in _named(context, "startdate", "enddate", "instant")}
    try:
        period = period_of(dates.get("startdate"), dates.get("instant") or dates["enddate"])
    except (KeyError, ValueError, OverflowError):
        return None
    members = _named(context, "explicitmember", "typedmember")
    return _Context(period, tuple(sorted((e.get("dimension", ""), text_of(e)) for e in members)))


def _size(text: str, form: str) -> str | None:
    """The plain decimal that the text stands for; None if the format is of words, or unknown."""
    form = form.rpartition(":")[2].replace("-", "")
    if _ZERO.fullmatch(form):
        return "0"
    if _DECIMAL_COMMA.fullmatch(form):
        text = text.translate(str.maketrans(",.", ".,"))
    elif not _DECIMAL_POINT.fullmatch(form):
        return None
    digits = _DIGITS.fullmatch(re.sub(r"[,'’\s]", "", text))
    if digits is None or not any(digits.groups()):
        return None
    return f"{int(digits[1] or 0)}.{digits[2] or ''}".removesuffix(".")


def _named(parent: _Element, *names: str) -> Iterator[_Element]:
    return (each for each in parent.iter("*") if local_name(each) in names)


def text_of(element: _Element) -> str:
    return collapse("".join(map(str, element.itertext())))
