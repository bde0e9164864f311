"""A sum or average of all of a table's rows, as in "the average revenue per region"."""

from collections.abc import Sequence

from tieout.finance.tables.asking import Across, Joined, Pick
from tieout.finance.tables.labels import words_of
from tieout.finance.tables.matching import matches
from tieout.finance.tables.series import Layout, Series, adds_up

_MOST_ROWS = 60


def spread(node: Across, layout: Layout) -> Joined | None:
    """The operation on each row by name, if the rows are all parts of one whole."""
    parts = [each for each in layout.series if not each.is_total]
    names = list(dict.fromkeys(each.row.name for each in parts))
    if not 1 < len(names) <= _MOST_ROWS or len({each.sections for each in parts}) > 1:
        return None
    said = set(node.of.words)
    # Rows that the statements would print are different measures.
    if any(not each.row.needed or each.row.term or each.row.needed & said for each in parts):
        return None
    if node.kind and not _says_what_rows_are(node.kind, layout):
        return None
    picks = [Pick((*name, *node.of.words), node.of.when) for name in names]
    found = [matches(layout, pick.words, (), dated=bool(pick.when)) for pick in picks]
    if any(len(each) != 1 for each in found):
        return None
    series = [each[0].series for each in found]
    has_total = len(parts) < len(layout.series)
    if (has_total and node.operation == "sum") or not (node.kind or series[0].column.key & said):
        return None
    return None if _has_a_subtotal(series) else Joined(node.operation, tuple(picks))


def _says_what_rows_are(kind: str, layout: Layout) -> bool:
    """Whether "per region" counts the rows. "Per employee" would divide by a column."""
    (word,) = words_of(kind)
    is_label = any(word in (*each.row.words, *each.column.words) for each in layout.series)
    headings = (*layout.captions, *layout.series[0].sections)
    return not is_label and any(word in each.words for each in headings)


def _has_a_subtotal(series: Sequence[Series]) -> bool:
    values = [each.entries[0].amount for each in series]
    return any(
        adds_up(values[at], values[:at]) or adds_up(values[at], values[:at:-1])
        for at in range(len(values))
    )
