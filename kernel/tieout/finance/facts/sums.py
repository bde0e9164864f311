"""The sums that facts must satisfy, in whichever periods they give all the lines of one."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from tieout.evidence.markup.history import rounding
from tieout.finance.facts.concepts import Sum, concepts
from tieout.finance.filing import Footing

Values = Mapping[str, Decimal]
"""One period's, by the key of their line."""

_COARSEST = Decimal(1_000_000)
"""Statements are printed in millions at most."""


def holds(expected: Sum, values: Values) -> bool:
    return _applies(expected, values) and any(
        abs(_gap(expected, values, without)) <= _leeway(expected, values)
        for without in ((), expected.optional)
    )


def footings(keys: Sequence[str], columns: Mapping[str, Values]) -> Iterator[tuple[Sum, Footing]]:
    """Each sum that some column has the lines for. Columns go by their headings."""
    for expected in concepts().sums:
        checked = {heading: v for heading, v in columns.items() if _applies(expected, v)}
        if expected.check is None or not checked:
            continue
        failed = next((h for h, values in checked.items() if not holds(expected, values)), None)
        detail = "It holds in each period for which the facts give its lines."
        if failed:
            total, gap = checked[failed][expected.total], _gap(expected, checked[failed], ())
            detail = f"Under {failed} it is {total:,f}, but its lines come to {total - gap:,f}."
        footing = Footing(check=expected.check, holds=not failed, detail=detail)
        leeway = max(_leeway(expected, values) for values in checked.values())
        # A blank in a footing stands for zero, so it names its lines only where that is true.
        as_listed = all(abs(_gap(expected, values, ())) <= leeway for values in columns.values())
        if as_listed or (failed and len(checked) == len(columns)):
            footing = footing.model_copy(
                update={
                    "total": keys.index(expected.total),
                    "added": tuple(keys.index(key) for key in expected.added if key in keys),
                    "subtracted": tuple(map(keys.index, expected.subtracted)),
                    "leeway": f"{leeway:f}",
                }
            )
        yield expected, footing


def _applies(expected: Sum, values: Values) -> bool:
    return all(key in values or key in expected.optional for key in expected.lines)


def _gap(expected: Sum, values: Values, without: Sequence[str]) -> Decimal:
    def total(keys: Sequence[str]) -> Decimal:
        return sum((values[key] for key in keys if key in values and key not in without), Decimal())

    return total([expected.total]) - total(expected.added) + total(expected.subtracted)


def _leeway(expected: Sum, values: Values) -> Decimal:
    """Half of the unit that the statement is printed in, for each line."""
    steps = [rounding(values[key]) for key in expected.lines if values.get(key)]
    return min([*steps, _COARSEST]) * len(steps) / 2
