"""The sums that a statement must satisfy."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import sub

from tieout.finance.filing import FiscalPeriod, Footing, Line, Statement
from tieout.finance.statements.subtotals import Subtotals, find_subtotals, is_line
from tieout.finance.statements.sums import Term, Vector, agrees, running_sums, slack
from tieout.finance.statements.wording import WORDING


def foot(statement: Statement) -> Statement:
    """The statement with its subtotals' parts filled in and its checks made."""
    lines = statement.lines
    found = find_subtotals(statement.kind, lines)
    footings: list[Footing] = []
    if statement.kind == "restatement":
        # It lists only the lines that changed, so it adds across and need not add down.
        footings += _across(statement, found)
    elif statement.kind == "reconciliation":
        footings += _bridges(lines, found)
    else:
        footings += _subtotals(statement, found)
    if statement.kind == "balance":
        footings.append(_balances(statement, found))
    if statement.kind == "cash_flow":
        footings.append(_flows(lines, found))
    summed = tuple(
        line.model_copy(update={"parts": found.parts.get(index, ())})
        for index, line in enumerate(lines)
    )
    return statement.model_copy(
        update={"lines": summed, "footings": (*statement.footings, *footings)}
    )


def _name(line: Line) -> str:
    return line.label or f"The total of {line.section[-1] if line.section else 'the lines above'}"


def _subtotals(statement: Statement, found: Subtotals) -> Iterator[Footing]:
    for index in sorted({*found.parts, *found.broken}):
        if index in found.parts:
            count = len(found.parts[index])
            detail = f"{count} lines add up to it." if count > 1 else "It equals its one line."
        elif (total := found.broken[index]) is None:
            detail = "No lines add up to it."
        else:
            detail = _difference(
                statement.periods, found, found.amounts[index], total, "its lines come to"
            )
        yield Footing(
            check=_name(statement.lines[index]), holds=index in found.parts, detail=detail
        )


def _difference(
    periods: Sequence[FiscalPeriod], found: Subtotals, printed: Vector, other: Vector, against: str
) -> str:
    period, one, two = max(
        zip(periods, printed, other, strict=True), key=lambda column: abs(column[1] - column[2])
    )
    return f"Under {period.heading} it is {found.shown(one)}, but {against} {found.shown(two)}."


def _named(lines: Sequence[Line], found: Subtotals, name: str) -> list[int]:
    return [index for index in found.amounts if is_line(lines[index], name)]


def _totals_of(lines: Sequence[Line], found: Subtotals, name: str) -> list[int]:
    """The lines that are a named total, or else the unnamed one that closes its section."""
    unnamed = [
        index
        for index in found.amounts
        if _is_unnamed(lines[index])
        and any(WORDING[f"line.{name}"].search(f"Total {s}") for s in lines[index].section)
    ]
    return _named(lines, found, name) or unnamed[-1:]


def _largest_unnamed(lines: Sequence[Line], found: Subtotals) -> list[int]:
    """Where neither side's total is named, that of assets is the largest before the last line."""
    unnamed = [index for index in list(found.amounts)[:-1] if _is_unnamed(lines[index])]
    return sorted(unnamed, key=found.amounts.__getitem__)[-1:]


def _is_unnamed(line: Line) -> bool:
    return line.label.lower() in ("", "total")


def _activity(lines: Sequence[Line], found: Subtotals, name: str) -> set[int]:
    """An activity's totals: by their labels, or else any sum under the activity's heading."""
    heading = WORDING[f"activity.{name}"]
    under = (index for index in found.parts if any(map(heading.search, lines[index].section[:1])))
    return set(_named(lines, found, name) or under)


def _balances(statement: Statement, found: Subtotals) -> Footing:
    check, lines = "Assets equal liabilities plus equity", statement.lines
    assets = _totals_of(lines, found, "assets") or _largest_unnamed(lines, found)
    claims = _claims(lines, found, assets[0]) if assets else []
    if not claims:
        return Footing(
            check=check, holds=False, detail="The totals of the two sides were not both found."
        )
    printed = found.amounts[assets[0]]
    total = tuple(map(sum, zip(*(found.amounts[index] for index in claims), strict=True)))
    if agrees(printed, total, slack(len(claims))):
        return Footing(check=check, holds=True, detail="The two sides agree in every column.")
    return Footing(
        check=check,
        holds=False,
        detail=_difference(statement.periods, found, printed, total, "the other side is"),
    )


def _claims(lines: Sequence[Line], found: Subtotals, assets: int) -> list[int]:
    """The lines that make up the other side of a balance sheet."""
    if named := _named(lines, found, "claims"):
        return named[-1:]
    later = [index for index in found.amounts if index > assets]
    if later and _is_unnamed(lines[later[-1]]):
        return later[-1:]
    liabilities, equity = (_totals_of(lines, found, name) for name in ("liabilities", "equity"))
    return [liabilities[0], equity[-1]] if liabilities and equity else []


def _flows(lines: Sequence[Line], found: Subtotals) -> Footing:
    check = "Cash flows add up to the change in cash"
    activities = [_activity(lines, found, name) for name in ("operating", "investing", "financing")]
    # A short statement may list its investing and financing flows with no totals.
    wanted = [activities[0], *filter(None, activities[1:])]
    for index in sorted(found.parts):
        under = found.under(index)
        if all(under & totals and index not in totals for totals in wanted):
            return Footing(
                check=check, holds=True, detail=f"They are summed in {_name(lines[index])}."
            )
    return Footing(check=check, holds=False, detail="No line is the sum of the cash flows.")


def _across(statement: Statement, found: Subtotals) -> Iterator[Footing]:
    for column, period in enumerate(statement.periods):
        same = [
            (c, other.basis)
            for c, other in enumerate(statement.periods)
            if other.printed == period.printed
        ]
        steps = [c for c, basis in same if basis in ("original", "adjustment")]
        if period.basis != "restated" or len(steps) < 2:
            continue
        for index, amounts in found.amounts.items():
            total = sum(amounts[step] for step in steps)
            yield Footing(
                check=f"{_name(statement.lines[index])}, {period.year}",
                holds=abs(total - amounts[column]) <= slack(len(steps)),
                detail=f"The original and its adjustments come to {found.shown(total)}, "
                f"and it is restated as {found.shown(amounts[column])}.",
            )


def _bridges(lines: Sequence[Line], found: Subtotals) -> Iterator[Footing]:
    ends = [index for index in found.amounts if lines[index].basis != "adjustment"]
    for first, last in pairwise(ends):
        between = [index for index in found.amounts if first < index < last]
        if not between:
            continue
        summed = {part for index in between for part in found.parts.get(index, ())}
        if first in summed:
            between = [index for index in between if index not in found.parts]
        else:
            between = [index for index in between if index not in summed]
        *_, (_, sums) = running_sums([Term(index, found.amounts[index], True) for index in between])
        gap = tuple(map(sub, found.amounts[last], found.amounts[first]))
        holds = any(agrees(gap, total, slack(len(between) + 1)) for total in sums)
        verb = "account" if holds else "do not account"
        yield Footing(
            check=f"{_name(lines[first])} to {_name(lines[last])}",
            holds=holds,
            detail=f"The adjustments {verb} for the difference.",
        )
