"""Every reading is tried on every table. The best stands only if all that come near it agree."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from tieout.finance.tables import WORDING
from tieout.finance.tables.asking import Asked, Joined, Node, Pick, Trend, picks
from tieout.finance.tables.labels import Words, listed, term_of
from tieout.finance.tables.matching import CLEAR, matches
from tieout.finance.tables.phrasing import Phrases
from tieout.finance.tables.series import Layout, Series
from tieout.finance.tables.spreading import spread
from tieout.finance.tables.working import DoubtError, UnfitError, Worked, Working

_MOST_CHOICES = 64
_MOST_NAMED = 4
_CLEAR_OF_ANOTHER_TABLE = 2 * CLEAR + 1
"""How a table is laid out sways the cost, so another has to be further behind."""


class _Attempt(NamedTuple):
    """One reading of the question over one choice of series."""

    cost: int
    layout: Layout
    series: tuple[Series, ...]
    outcome: Worked | UnfitError


def choose(asked: Asked, layouts: Sequence[Layout], say: Phrases) -> Worked:
    """Raise DoubtError if the tables leave it open, and UnfitError if none has what is asked."""
    attempts = sorted(
        (
            attempt
            for layout in layouts
            for node in (*asked.readings, *(spread(each, layout) for each in asked.across))
            if node and not _is_for_the_statements(node, layout)
            for attempt in _attempts(asked, node, layout, say)
        ),
        key=lambda each: each.cost,
    )
    live = [each for each in attempts if isinstance(each.outcome, Worked | DoubtError)]
    lacking = [each for each in attempts if type(each.outcome) is UnfitError and each.outcome.args]
    if not live:
        raise UnfitError(*[str(each.outcome) for each in lacking[:1]])
    best = live[0]
    # The row that was named best may be blank for the period, and another is not then meant.
    for each in lacking:
        is_better = each.layout is best.layout and each.cost < best.cost
        if is_better and {s.row for s in each.series} != {s.row for s in best.series}:
            raise DoubtError(str(each.outcome))
    return _agreed([each for each in live if _is_near(each, best)], say)


def _attempts(asked: Asked, node: Node, layout: Layout, say: Phrases) -> Iterator[_Attempt]:
    named = list(dict.fromkeys(picks(node)))
    # "The average price for 2023 and 2024" may be that of a row called "Average price".
    own = ["average"] if isinstance(node, Trend) and node.operation == "average" else []
    options = []
    for pick in named:
        others = [word for other in named if other.words != pick.words for word in other.words]
        dated = bool(pick.when) or isinstance(node, Trend)
        options.append(matches(layout, pick.words, (*others, *own), dated=dated))
        if not options[-1]:
            return
    for choice in islice(product(*options), _MOST_CHOICES):
        series = tuple(each.series for each in choice)
        outcome: Worked | UnfitError
        try:
            outcome = Working(asked, dict(zip(named, series, strict=True)), say).answer(node)
        except UnfitError as error:
            outcome = error
        # Like is compared with like: along a row, or down a column.
        rows, columns = {each.row for each in series}, {each.column for each in series}
        askew = len(rows) > 1 and len(columns) > 1
        cost = sum(each.cost for each in choice) + CLEAR * (_operations(node) + askew)
        yield _Attempt(cost, layout, series, outcome)


def _operations(node: Node) -> int:
    """Each has a cost, since a label with the very words "change in" is likelier meant."""
    match node:
        case Pick():
            return 0
        case Trend():
            return 1 + _operations(node.of)
        case Joined():
            return 1 + max(map(_operations, node.parts))


def _is_for_the_statements(node: Node, layout: Layout) -> bool:
    """In a filing's notes, a row that says only "Revenue" may be a segment's or a subsidiary's."""
    setting = layout.setting
    if not setting.is_filing or WORDING["label.summary"].search(layout.table.title):
        return False
    idle = listed("slight") | listed("optional") | listed("glue") | setting.company

    def is_bare(words: Words) -> bool:
        kept = [at for at, word in enumerate(words) if word not in idle]
        if {words[at] for at in kept} <= listed("general"):
            return True
        core = words[kept[0] : kept[-1] + 1]
        return any(term_of((*lead, *core)) for lead in ((), ("net",), ("total",)))

    return all(is_bare(pick.words) for pick in picks(node))


def _is_near(attempt: _Attempt, best: _Attempt) -> bool:
    lead = CLEAR if attempt.layout is best.layout else _CLEAR_OF_ANOTHER_TABLE
    return attempt.cost - best.cost < lead


def _agreed(near: Sequence[_Attempt], say: Phrases) -> Worked:
    """The most exact of attempts that all give one figure."""
    worked = [each.outcome for each in near if isinstance(each.outcome, Worked)]
    if not all(_agree(worked[0], each) for each in worked):
        raise DoubtError(say("rivals", rivals=_rivals(near, say)))
    for each in near:
        if isinstance(each.outcome, DoubtError):
            raise each.outcome
    return min(worked, key=lambda each: max(used.entry.step for used in each.cells))


def _agree(one: Worked, other: Worked) -> bool:
    """Whether they are one figure, though two tables may round its cells differently."""
    if one.unit != other.unit:
        return False
    shapes = {re.sub(r"r\d+c\d+", "x", each.formula) for each in (one, other)}
    if one.layout is other.layout or len(shapes) > 1:
        return one.value == other.value
    pairs = ((a.entry, b.entry) for a, b in zip(one.cells, other.cells, strict=True))
    return all(2 * abs(a.amount - b.amount) <= max(a.step, b.step) for a, b in pairs)


def _rivals(attempts: Sequence[_Attempt], say: Phrases) -> str:
    """What tells the attempts apart: their series, or else what they do with them."""
    common = set.intersection(*(set(each.series) for each in attempts))
    apart = len({each.layout for each in attempts}) > 1

    def named(attempt: _Attempt) -> str:
        what = say.listed([say.series(each) for each in attempt.series if each not in common])
        if not what and isinstance(attempt.outcome, Worked):
            what = attempt.outcome.subject
        return say("placed", what=what, place=say.place(attempt.layout)) if apart else what

    return say.listed([*dict.fromkeys(filter(None, map(named, attempts)))][:_MOST_NAMED], "or")
