"""The numbers that a formula may hold, and the ground for each."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from tieout.figures.formula import Node, Sum, names
from tieout.figures.numerals import Kind, find_numerals
from tieout.ledger.figure import Input

DAYS_IN_YEAR = frozenset(map(Decimal, (360, 365, 366)))
NAMED = DAYS_IN_YEAR | {Decimal(1), Decimal(100)}


class Quote(NamedTuple):
    """A number that the question gives, as a formula would write it."""

    value: Decimal
    kind: Kind
    currencies: frozenset[str]


def quotes(question: str) -> list[Quote]:
    """$5 million gives 5000000, and 21% gives both 21 percent and 0.21."""
    found = []
    for numeral in find_numerals(question):
        value = abs(numeral.amount)
        if numeral.kind == "plain" and value in NAMED:
            # A definition's "* 100" is the constant, and must not free 100 from its unit.
            continue
        found.append(Quote(value, numeral.kind, numeral.currencies))
        if numeral.kind in ("percent", "points"):
            found.append(Quote(value.scaleb(-2), "times", frozenset()))
    return found


def period_counts(total: Sum, inputs: Mapping[str, Input]) -> set[int]:
    """The numbers by which a sum may be divided to give its average."""
    # A term may span periods itself, as a year's growth does, so it is the terms that are counted.
    # Flows and balances of one year are headed differently, and quarters share a year, so periods
    # are told apart in both ways.
    cells = [[inputs[name] for name in names(term)] for _, term in total.terms]
    by_year = _distinct({cell.period.year for cell in term if cell.period} for term in cells)
    by_heading = _distinct({_heading(cell) for cell in term if cell.period} for term in cells)
    return {by_year, by_heading, _rows_added(total, cells)} - {0, 1}


def _rows_added(total: Sum, terms: Sequence[Sequence[Input]]) -> int:
    """The terms, where they are of one table and no heading tells them apart by period."""
    cells = [cell for term in terms for cell in term]
    places = {(cell.sha256, cell.cell.partition("r")[0], cell.period) for cell in cells}
    if len(places) > 1 or any(sign < 0 for sign, _ in total.terms):
        return 0
    return _distinct({cell.cell for cell in term} for term in terms)


def _heading(cell: Input) -> Hashable:
    return cell.period and (cell.period.end or (cell.period.year, cell.column))


def _distinct(groups: Iterable[Iterable[Hashable]]) -> int:
    return len({frozenset(group) for group in groups} - {frozenset()})


def years_spanned(node: Node, inputs: Mapping[str, Input]) -> int:
    periods = [period for name in names(node) if (period := inputs[name].period)]
    ends = [period.end for period in periods if period.end]
    if ends and len(ends) == len(periods):
        # A year of 52 or 53 weeks may end on either side of New Year.
        return round((max(ends) - min(ends)).days / 365.25)
    years = [period.year for period in periods]
    return max(years, default=0) - min(years, default=0)
