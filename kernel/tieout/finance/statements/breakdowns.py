"""Lines that are printed under the line that they explain, and so must not be added again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from tieout.finance.filing import Line
from tieout.finance.statements.labels import bare, is_line, names, opens_with
from tieout.finance.statements.sums import MANY_UNSIGNED, Sum, Term, closest_sum, leading_sum
from tieout.finance.statements.wording import WORDING


@dataclass
class Breakdowns:
    main: list[Term] = field(default_factory=list)
    """The terms that explain no other, from top to bottom."""
    sums: list[tuple[int, Sum]] = field(default_factory=list)
    """Each line that is explained in full, with its parts, whether or not they come to it."""


def find_breakdowns(lines: Sequence[Line], terms: Sequence[Term], due: set[int]) -> Breakdowns:
    """Read up the statement, letting each line take the place of those that explain it."""
    found = Breakdowns()
    waiting = _without_memoranda(lines, terms)
    while waiting:
        term = waiting.pop()
        for parts in _explanations(lines, term, found.main, due):
            found.sums.append((term.index, parts))
            found.main = [other for other in found.main if other.index not in parts.indexes]
        # A bank may print its net interest after the two sides of it, all under its revenue.
        if is_line(lines[term.index], "net_revenue") and (
            sides := leading_sum(term.amounts, waiting[:-3:-1], fewest=2, rounded=True)
        ):
            found.sums.append((term.index, sides))
            del waiting[-2:]
        found.main.insert(0, term)
    found.main = [term for term in found.main if not opens_with(lines[term.index], "of_which")]
    return found


def _without_memoranda(lines: Sequence[Line], terms: Sequence[Term]) -> list[Term]:
    """A form's own memoranda are known by name, since the line that says 其中 may be blank."""
    kept: list[Term] = []
    for term in terms:
        owner = bare(lines[kept[-1].index].label) if kept else ""
        if not WORDING["line.memorandum"].search(f"{owner}>{bare(lines[term.index].label)}"):
            kept.append(term)
    return kept


def _explanations(
    lines: Sequence[Line], term: Term, below: Sequence[Term], due: set[int]
) -> Iterator[Sum]:
    line = lines[term.index]
    heads = is_line(line, "head")
    if is_line(line, "net_income") and (owners := _owners(lines, below, due)):
        yield closest_sum(term.amounts, owners)
        return
    if not below or not (heads or opens_with(lines[below[0].index], "of_which")):
        return
    run = list(takewhile(lambda other: _is_minor(lines[other.index], other.index in due), below))
    if is_line(line, "all_costs"):
        run = [replace(each, either_sign=opens_with(lines[each.index], "less")) for each in run]
    # Profit is broken down twice: by operation, and by owner.
    while parts := _parts(lines, term, run, heads=heads):
        yield parts
        run = [other for other in run if other.index not in parts.indexes]
        if not run or not WORDING.first("split", bare(lines[run[0].index].label)):
            return


def _owners(lines: Sequence[Line], below: Sequence[Term], due: set[int]) -> list[Term]:
    """Under IFRS, "Attributable to" lists the parent's owners and the minority, in that order."""
    listed = list(
        takewhile(
            lambda term: (
                term.index not in due
                and any(names(text, "attributed") for text in lines[term.index].section[-1:])
            ),
            below,
        )
    )
    minority = [is_line(lines[term.index], "minority") for term in listed]
    return listed if minority == [False, True] else []


def _is_minor(line: Line, due: bool) -> bool:
    return not (due or opens_with(line, "major"))


def _parts(lines: Sequence[Line], term: Term, run: Sequence[Term], *, heads: bool) -> Sum | None:
    # After the first, a line that says 其中 explains the one before it.
    run = [*run[:1], *(each for each in run[1:] if not opens_with(lines[each.index], "of_which"))]
    parts = leading_sum(
        term.amounts, run, fewest=1 if heads else 2, rounded=heads, most_unsigned=MANY_UNSIGNED
    )
    if parts or not run or not heads:
        return parts
    expected = _expected(lines, lines[term.index], run)
    return closest_sum(term.amounts, expected) if expected else None


def _expected(lines: Sequence[Line], head: Line, run: Sequence[Term]) -> list[Term]:
    """The lines that the prescribed form makes a head's parts."""
    first = lines[run[0].index]
    if split := WORDING.first("split", bare(first.label)):
        alike = WORDING[f"split.{split}"]
        pair = [each for each in run[:2] if alike.search(bare(lines[each.index].label))]
        # A digest gives the owners' share of profit without the minority's.
        return (
            pair if len(pair) == 2 or split != "owners" or not is_line(head, "net_income") else []
        )
    if not is_line(head, "itemised") or not (
        opens_with(first, "of_which") or opens_with(head, "major")
    ):
        return []
    if not is_line(head, "all_costs"):
        return [] if is_line(first, "cost") else list(run)
    return list(takewhile(lambda each: not _is_gain(lines[each.index]), run))


def _is_gain(line: Line) -> bool:
    return opens_with(line, "plus") or is_line(line, "gain")
