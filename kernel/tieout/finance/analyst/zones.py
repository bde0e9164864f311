"""Where a line stands in a balance sheet, whether or not a heading says so."""

import re

from tieout.finance.filing import Statement
from tieout.finance.vocabulary.words import plain


def lines_in(zone: str, statement: Statement) -> set[int]:
    """The lines of a zone: current asset, liability, current liability or other liability."""
    if zone.startswith("current"):
        return _section(zone, statement)
    assets = _section("asset", statement)
    claims = set(range(max(assets) + 1, len(statement.lines))) if assets else set()
    return claims - _section("current liability", statement) if zone != "liability" else claims


def parts_of(statement: Statement, index: int) -> set[int]:
    """Every line that goes into a subtotal, at any depth."""
    found: set[int] = set()
    waiting = list(statement.lines[index].parts)
    while waiting:
        if (part := waiting.pop()) not in found:
            found.add(part)
            waiting += statement.lines[part].parts
    return found


def _section(name: str, statement: Statement) -> set[int]:
    """The lines of the total of this name, or failing that, those under such a heading."""
    for index, line in enumerate(statement.lines):
        if line.parts and plain(line.label) == f"total {name}":
            return {index, *parts_of(statement, index)}
    return {
        index
        for index, line in enumerate(statement.lines)
        if any(
            re.fullmatch(f"(total )?{name}", plain(each)) for each in (*line.section, line.label)
        )
    }
