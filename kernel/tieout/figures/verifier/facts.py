"""Reread a fact of the SEC's company facts, by its JSON pointer."""

import json
import re
from decimal import Decimal
from fractions import Fraction
from typing import Any

from tieout.errors import CheckError
from tieout.figures.verifier.formats.opening import decoded, reading_as
from tieout.figures.verifier.formats.xbrl import period_of, unit_of
from tieout.figures.verifier.kept import Kept
from tieout.figures.verifier.numbers import readings
from tieout.figures.verifier.tags import check_tag
from tieout.figures.verifier.wording import gist
from tieout.ledger.figure import Tag, TiedCell

_POINTER = re.compile(r"(/facts/([^/]+)/([^/]+))/units/([^/]+)/(0|[1-9][0-9]{0,6})")
_LARGEST_POWER = 40
_KEPT = Kept[Any](4)


def check_cell(cell: TiedCell, data: bytes) -> None:
    pointer = _POINTER.fullmatch(cell.mark.at or "")
    if pointer is None:
        raise CheckError("its address is not that of a fact.")
    taxonomy, name, measure = (
        part.replace("~1", "/").replace("~0", "~") for part in pointer.group(2, 3, 4)
    )
    facts = _parsed(data, cell.sha256)
    try:
        concept = facts["facts"][taxonomy][name]
        history = concept["units"][measure]
        fact = history[int(pointer[5])]
        tag = _tag(f"{taxonomy}:{name}", measure, fact)
        is_superseded = _is_superseded(fact, history)
        label = str(concept.get("label") or name)
    except (LookupError, TypeError, ValueError, ArithmeticError, AttributeError):
        raise CheckError("there is no fact where its value is marked.") from None
    check_tag(cell, tag)
    if {Fraction(cell.value), readings(cell.mark.text).get(".")} != {Fraction(tag.value)}:
        raise CheckError(f"the fact is {tag.value}, not {cell.value[:60]}.")
    if cell.period != tag.period:
        raise CheckError(f"its period is not the fact's, which ends on {tag.period.end}.")
    if is_superseded and cell.basis != "original":
        raise CheckError(f"a later filing gives another value, so it is not {cell.basis}.")
    for text, at in ((cell.row, pointer[1]), *((mark.text, mark.at) for mark in cell.row_marks)):
        if gist(text) != gist(label) or at not in (pointer[1], f"{pointer[1]}/label"):
            raise CheckError(f"its concept is labelled {label[:200]!r}, not {text[:200]!r}.")


def text_of(data: bytes, sha256: str) -> str:
    """All that can be quoted: the company's name, and each concept's label and description."""
    facts = _parsed(data, sha256)
    with reading_as("company facts"):
        concepts = (each for taxonomy in facts["facts"].values() for each in taxonomy.values())
        words = (each.get(key) for each in concepts for key in ("label", "description"))
        return "\n".join(filter(None, (facts.get("entityName"), *words)))


def _parsed(data: bytes, sha256: str) -> Any:
    with reading_as("company facts"):
        return _KEPT.get(sha256, lambda: json.loads(decoded(data), parse_float=Decimal))


def _is_superseded(fact: Any, history: Any) -> bool:
    """Not by a proxy statement, which is not audited, nor by a filing that only rounds it."""
    later = [
        other
        for other in history
        if (other.get("start"), other["end"]) == (fact.get("start"), fact["end"])
        and (other.get("filed") or "") > (fact.get("filed") or "")
        and not re.match(r"(?:DEF|PRE)\w? ?14", other.get("form") or "")
    ]
    last = max(later, key=lambda other: other["filed"], default=fact)
    one, other = (Decimal(each["val"]).normalize() for each in (fact, last))
    zeros = max(int(each.as_tuple().exponent) for each in (one, other))
    return abs(one - other) > (Decimal(10) ** zeros / 2 if zeros >= 3 else 0)


def _tag(concept: str, measure: str, fact: Any) -> Tag:
    value = Decimal(fact["val"])
    if abs(value.adjusted()) > _LARGEST_POWER:
        raise ValueError(value)
    unit, currency = unit_of(measure)
    period = period_of(fact.get("start"), fact["end"])
    return Tag(
        concept=concept, value=f"{value:f}", scale=0, unit=unit, currency=currency, period=period
    )
