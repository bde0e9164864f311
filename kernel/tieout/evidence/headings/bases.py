"""Whether numbers are as reported, superseded, restated or adjusted."""

from collections.abc import Sequence
from typing import cast

from tieout.evidence.headings import WORDING
from tieout.ledger.figure import Basis


def column_bases(headings: Sequence[str], title: str) -> list[Basis]:
    """Each column's basis, which may depend on the columns beside it."""
    bases = [_basis("column_basis", heading) for heading in headings]
    if WORDING["basis.bridge"].search(title) and "original" not in bases:
        return ["adjusted" if basis == "restated" else basis for basis in bases]
    if "restated" not in bases:
        return bases
    return [
        "original"
        if basis == "reported" and WORDING["basis.as_reported"].search(heading)
        else basis
        for heading, basis in zip(headings, bases, strict=True)
    ]


def row_bases(labels: Sequence[str], title: str) -> list[Basis]:
    """Each row's basis. In a bridge, the rows between its two ends are adjustments."""
    bases = [_basis("row_basis", label) for label in labels]
    if not WORDING["basis.bridge"].search(title):
        return bases
    for first, last in _bridges(labels, bases):
        bases[first + 1 : last] = ["adjustment"] * (last - first - 1)
    return bases


def _basis(table: str, text: str) -> Basis:
    return cast("Basis", WORDING.first(table, text) or "reported")


def _bridges(labels: Sequence[str], bases: Sequence[Basis]) -> list[tuple[int, int]]:
    """The two ends of each bridge, which all run the same way as the first."""
    adjusted = [index for index, basis in enumerate(bases) if basis == "adjusted"]
    if adjusted[:1] == [0]:
        stops = [*adjusted[1:], len(labels)]
        ends = [
            (start, _far_end(labels, start, range(start + 1, stop)))
            for start, stop in zip(adjusted, stops, strict=True)
        ]
    else:
        starts = [-1, *adjusted]
        ends = [
            (_far_end(labels, stop, range(stop - 1, start, -1)), stop)
            for start, stop in zip(starts, adjusted, strict=False)
        ]
    return [(first, last) for first, last in ends if last - first > 1]


def _far_end(labels: Sequence[str], adjusted: int, rows: range) -> int:
    """The farthest row that names what the adjusted row does, or else the farthest of all."""
    name = WORDING["row_basis.adjusted"].sub("", labels[adjusted]).strip(" ,()").lower()
    named = [
        row
        for row in rows
        if name in labels[row].lower() and not WORDING["basis.step"].match(labels[row])
    ]
    return (named or rows or [adjusted])[-1]
