"""The sums that a statement must satisfy."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import sub

from tieout.finance.filing import Footing, Line, Statement
from tieout.finance.statements.labels import bare, is_line, names
from tieout.finance.statements.subtotals import Subtotals, find_subtotals
from tieout.finance.statements.sums import Sum, Term, agrees, closest_sum, slack
from tieout.finance.statements.wording import WORDING


def foot(statement: Statement) -> Statement:
    """The statement with its subtotals' parts filled in and its checks made."""
    if statement.kind == "summary":
        return statement
    lines = statement.lines
    found = find_subtotals(statement.kind, lines, sum(not line.member for line in lines))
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
    below = {
        index: parts.indexes for index, parts in found.breakdowns if _holds(found, index, parts)
    }
    summed = tuple(
        line.model_copy(update={"parts": found.parts(index) or below.get(index, ())})
        for index, line in enumerate(lines)
    )
    return statement.model_copy(
        update={"lines": summed, "footings": (*statement.footings, *footings)}
    )


def _name(line: Line) -> str:
    return line.label or f"The total of {line.section[-1] if line.section else 'the lines above'}"


def _holds(found: Subtotals, index: int, parts: Sum) -> bool:
    return agrees(found.amounts[index], parts.total, parts.leeway)


def _footing(found: Subtotals, index: int, parts: Sum, check: str, detail: str) -> Footing:
    return Footing(
        check=check,
        holds=_holds(found, index, parts),
        detail=detail,
        total=index,
        added=parts.signed(1),
        subtracted=parts.signed(-1),
        leeway=f"{found.printed(parts.leeway):f}",
    )


def _subtotals(statement: Statement, found: Subtotals) -> Iterator[Footing]:
    sums = [*found.sums.items(), *found.broken.items(), *found.breakdowns]
    for index, parts in sorted(sums, key=lambda each: each[0]):
        check = _name(statement.lines[index])
        if parts is None:
            yield Footing(check=check, holds=False, detail="No lines add up to it.", total=index)
            continue
        if not _holds(found, index, parts):
            detail = _difference(statement, found, index, parts, "its lines come to")
        elif len(parts.terms) > 1:
            detail = f"{len(parts.terms)} lines add up to it."
        else:
            detail = "It equals its one line."
        yield _footing(found, index, parts, check, detail)


def _difference(
    statement: Statement, found: Subtotals, index: int, parts: Sum, against: str
) -> str:
    period, one, two = max(
        zip(statement.periods, found.amounts[index], parts.total, strict=True),
        key=lambda column: abs(column[1] - column[2]),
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
        and any(names(f"Total {s}", name) or names(f"{s}合计", name) for s in lines[index].section)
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
    under = (i for i in found.sums if any(heading.search(bare(s)) for s in lines[i].section[:1]))
    return set(_named(lines, found, name) or under)


def _balances(statement: Statement, found: Subtotals) -> Footing:
    check, lines = "Assets equal liabilities plus equity", statement.lines
    sides = _sides(lines, found)
    if sides is None:
        return Footing(
            check=check, holds=False, detail="The totals of the two sides were not both found."
        )
    assets, claims = sides
    # Where liabilities lead to net assets, they may be printed in parentheses.
    terms = [
        Term(i, found.amounts[i], i != claims[-1] and max(found.amounts[i]) <= 0) for i in claims
    ]
    parts = closest_sum(found.amounts[assets], terms)
    if _holds(found, assets, parts):
        detail = "The two sides agree in every column."
    else:
        detail = _difference(statement, found, assets, parts, "the other side is")
    return _footing(found, assets, parts, check, detail)


def _sides(lines: Sequence[Line], found: Subtotals) -> tuple[int, list[int]] | None:
    """The total of one side of a balance sheet, and the lines that make up the other."""
    assets, net = _totals_of(lines, found, "assets"), _named(lines, found, "net_assets")
    liabilities, equity = (_totals_of(lines, found, name) for name in ("liabilities", "equity"))
    claims = _named(lines, found, "claims")
    last = [index for index in list(found.amounts)[-1:] if _is_unnamed(lines[index])]
    if net and not claims and (owners := [i for i in equity or last if i > net[0]]):
        return net[0], owners[-1:]
    assets = assets or _largest_unnamed(lines, found)
    if not assets:
        return None
    if whole := claims or [index for index in last if index > assets[0]]:
        return assets[0], whole[-1:]
    return (assets[0], [liabilities[0], equity[-1]]) if liabilities and equity else None


def _flows(lines: Sequence[Line], found: Subtotals) -> Footing:
    check = "Cash flows add up to the change in cash"
    activities = [_activity(lines, found, name) for name in ("operating", "investing", "financing")]
    # A short statement may list its investing and financing flows with no totals.
    wanted = [activities[0], *filter(None, activities[1:])]
    for index in sorted(found.sums):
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
        summed = {part for index in between for part in found.parts(index)}
        if first in summed:
            between = [index for index in between if index not in found.sums]
        else:
            between = [index for index in between if index not in summed]
        if not between:
            continue
        gap = tuple(map(sub, found.amounts[last], found.amounts[first]))
        steps = closest_sum(gap, [Term(index, found.amounts[index], True) for index in between])
        parts = steps.plus([Term(first, found.amounts[first], False)])
        holds = _holds(found, last, parts)
        verb = "account" if holds else "do not account"
        check = f"{_name(lines[first])} to {_name(lines[last])}"
        yield _footing(found, last, parts, check, f"The adjustments {verb} for the difference.")
