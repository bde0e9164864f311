"""An exhibit as a page sets it out: bare numbers under a shared unit, footnotes, and charts."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from tieout.figures.display import display
from tieout.language import Language
from tieout.ledger.events import FigureVerified
from tieout.ledger.figure import Figure
from tieout.ledger.papers import Agreement, Entry, Exhibit

_NUMBER = re.compile(r"−?\d[\d,.]*%?")
_ROOM = 30
"""Characters across a chart."""


@dataclass(frozen=True)
class Bar:
    """A column of a chart. `top` and `height` are shares of the plot's height."""

    place: int
    verified: FigureVerified
    top: float
    height: float


@dataclass(frozen=True)
class Series:
    label: str
    measure: str
    bars: Sequence[Bar]
    zero: float
    roomy: bool
    """Every column has room for its words. Otherwise only the first and the last have any."""


@dataclass(frozen=True)
class LaidRow:
    label: str
    entries: Sequence[Entry | None]
    measure: str | None
    """What its numbers count, such as "USD million". None if they differ, and each must say."""


@dataclass(frozen=True)
class Laid:
    rows: Sequence[LaidRow]
    measure: str | None
    """That of every row, if they agree."""
    gaps: Sequence[str]
    """The reasons why entries could not be had, each once."""
    agreements: Mapping[Agreement, int]
    charts: Sequence[Series]


def lay_out(exhibit: Exhibit, figures: Mapping[str, FigureVerified], language: Language) -> Laid:
    entries = [entry for row in exhibit.rows for entry in row.entries if entry]
    rows = [
        LaidRow(row.label, row.entries, _measure(row.entries, figures, language))
        for row in exhibit.rows
    ]
    charts = (_series(row, exhibit.columns, figures) for row in rows if exhibit.kind == "chart")
    return Laid(
        rows=rows,
        measure=_measure(entries, figures, language),
        gaps=list(dict.fromkeys(entry.missing for entry in entries if entry.missing)),
        agreements=Counter(entry.agreement for entry in entries if entry.agreement),
        charts=[each for each in charts if each],
    )


def digits(figure: Figure) -> str:
    """The figure as it is displayed, less the words about it: 8.738 of USD 8.738 billion."""
    return str(_NUMBER.findall(display(figure))[0])


def _measure(
    entries: Sequence[Entry | None], figures: Mapping[str, FigureVerified], language: Language
) -> str | None:
    present = (figures[each.figure].figure for each in entries if each and each.figure)
    found = {" ".join(_NUMBER.sub("", display(each, language), 1).split()) for each in present}
    return None if len(found) > 1 else "".join(found)


def _series(
    row: LaidRow, columns: Sequence[str], figures: Mapping[str, FigureVerified]
) -> Series | None:
    """Columns from zero, so that their heights are honest. Unlike amounts are not drawn."""
    entries = enumerate(row.entries)
    points = {at: figures[each.figure] for at, each in entries if each and each.figure}
    units = {each.figure.unit for each in points.values()}
    if len(points) < 2 or row.measure is None or len(units) > 1:
        return None
    values = {at: Decimal(each.figure.value) for at, each in points.items()}
    high = max(Decimal(0), *values.values())
    span = high - min(Decimal(0), *values.values()) or Decimal(1)
    bars = [
        Bar(at, points[at], float((high - max(value, Decimal(0))) / span), float(abs(value) / span))
        for at, value in values.items()
    ]
    longest = max(map(len, (*columns, *(digits(each.figure) for each in points.values()))))
    return Series(row.label, row.measure, bars, float(high / span), longest * len(columns) <= _ROOM)
