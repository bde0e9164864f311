"""Working out which lines of a statement are sums of which, and which ought to be and are not."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from math import prod

from tieout.evidence.numbers import places
from tieout.finance.filing import Line, StatementKind
from tieout.finance.statements.sums import (
    FEW_UNSIGNED,
    MANY_UNSIGNED,
    Term,
    Vector,
    leading_sum,
    nearest_miss,
    net_of_costs,
    scattered_sum,
)
from tieout.finance.statements.wording import WORDING

_LARGE = 100_000
"""The product of a line's amounts, below which it may come near a sum by chance."""
_MOST_SKIPPED = 3
"""Memorandum lines that may stand between a total and its parts."""


@dataclass
class Subtotals:
    """What was found, by the indexes of the statement's lines."""

    amounts: dict[int, Vector]
    """Of the lines that are money."""
    places: int
    parts: dict[int, tuple[int, ...]] = field(default_factory=dict)
    broken: dict[int, Vector | None] = field(default_factory=dict)
    """Lines that should be sums and are not, with what their likely parts come to."""

    def under(self, index: int) -> set[int]:
        """A line's parts, their parts, and so on."""
        found, waiting = set[int](), list(self.parts.get(index, ()))
        while waiting:
            if (part := waiting.pop()) not in found:
                found.add(part)
                waiting += self.parts.get(part, ())
        return found

    def shown(self, amount: int) -> str:
        return f"{Decimal(amount).scaleb(-self.places):,f}"


def is_line(line: Line, name: str) -> bool:
    return bool(WORDING[f"line.{name}"].search(line.label))


def find_subtotals(kind: StatementKind, lines: Sequence[Line]) -> Subtotals:
    """Read down the statement, letting each sum take the place of the lines that it adds up."""
    found = _money(lines)
    unsigned = kind not in ("balance", "cash_flow")
    terms = [
        Term(index, amounts, unsigned or _is_said(lines[index], "deducted"))
        for index, amounts in found.amounts.items()
    ]
    due = _due(kind, lines, found)
    standing: list[Term] = []
    alone = []
    for position, term in enumerate(terms):
        line, above = lines[term.index], standing[::-1]
        parts = _parts(term, line, above, term.index in due)
        if not parts and term.index in due:
            parts = _parts_elsewhere(term, above, terms[:position][::-1])
        if not parts and term.index in due:
            if _may_stand_alone(lines, term, above, found):
                alone.append(term.index)
            else:
                miss = nearest_miss(term.amounts, above)
                parts, found.broken[term.index] = miss or ([], None)
        if parts and term.index not in found.broken:
            found.parts[term.index] = tuple(sorted(part.index for part in parts))
        standing = [*(other for other in standing if other not in parts), term]
    counted = {part for parts in found.parts.values() for part in parts}
    if not found.broken:
        found.broken = {
            index: None for index in alone if index not in counted and not _repeats(index, found)
        }
    return found


def _is_said(line: Line, name: str) -> bool:
    """By the line's label, or by the heading straight over it."""
    return any(WORDING[f"line.{name}"].search(text) for text in (line.label, *line.section[-1:]))


def _money(lines: Sequence[Line]) -> Subtotals:
    money = {
        index: line.amounts
        for index, line in enumerate(lines)
        if any(amount and amount.unit == "money" for amount in line.amounts)
    }
    finest = max((places(a.value) for amounts in money.values() for a in amounts if a), default=0)
    return Subtotals(
        {
            index: tuple(int(Decimal(a.value).scaleb(finest)) if a else 0 for a in amounts)
            for index, amounts in money.items()
        },
        finest,
    )


def _due(kind: StatementKind, lines: Sequence[Line], found: Subtotals) -> set[int]:
    """The lines whose labels say that they are sums."""
    money = found.amounts

    def named(name: str) -> list[int]:
        return [index for index in money if is_line(lines[index], name)]

    due = {index for index in money if not lines[index].label}
    due |= set(named("total")) - set(named("not_a_sum"))
    if kind == "income":
        due -= set(named("comprehensive"))
        due |= {
            *named("profit"),
            *[i for i in named("net_income") if i not in named("minority")][:1],
        }
    if kind == "cash_flow":
        operating, closing = named("operating"), named("closing_cash")[:1]
        activities = (*operating, *named("investing"), *named("financing"))
        due |= {index for index in activities if not _is_said(lines[index], "discontinued")}
        due |= {*named("change_in_cash")[-1:], *closing}
        # Disclosures follow the closing cash. Only a reconciliation to operating cash must add up.
        flows = {found.amounts[index] for index in operating[:1]}
        due -= {i for i in money if closing and i > closing[0] and found.amounts[i] not in flows}
    return due


def _parts(term: Term, line: Line, above: Sequence[Term], due: bool) -> list[Term]:
    if not due and (not any(term.amounts) or is_line(line, "minority")):
        return []
    # A line that does not call itself a sum must be large to be taken for one despite rounding.
    # Each line whose sign is open doubles the chance of coming near it.
    chances = 2 ** sum(other.either_sign for other in above[:FEW_UNSIGNED])
    rounded = due or prod(map(abs, term.amounts)) >= _LARGE * chances
    fewest = int(any(term.amounts)) if due else 2
    most = MANY_UNSIGNED if due and len(term.amounts) > 1 else FEW_UNSIGNED
    parts = leading_sum(term.amounts, above, fewest=fewest, rounded=rounded, most_unsigned=most)
    if parts:
        for nil in above[len(parts) :]:
            if any(nil.amounts):
                break
            parts.append(nil)
    return parts


def _parts_elsewhere(term: Term, above: Sequence[Term], earlier: Sequence[Term]) -> list[Term]:
    """Parts that have memoranda among them, or that another total has already added up."""
    runs = [
        *(above[skip:] for skip in range(1, _MOST_SKIPPED + 1)),
        *([*above[:gap], *above[gap + 1 :]] for gap in range(1, len(above))),
        earlier,
    ]
    for run in runs:
        if parts := leading_sum(term.amounts, run, fewest=2, rounded=False):
            return parts
    return scattered_sum(term.amounts, earlier) or net_of_costs(term.amounts, above)


def _may_stand_alone(
    lines: Sequence[Line], term: Term, above: Sequence[Term], found: Subtotals
) -> bool:
    """Whether nothing is printed for a total to add up, as when revenue is a single line."""
    if not above or above[0].index in found.parts or is_line(lines[above[0].index], "total"):
        return True
    section = lines[term.index].section
    return _repeats(term.index, found) or lines[above[0].index].section[: len(section)] != section


def _repeats(index: int, found: Subtotals) -> bool:
    return any(
        amounts == found.amounts[index] for other, amounts in found.amounts.items() if other < index
    )
