"""How well some words name a series. Every word must be accounted for, on both sides."""

from collections.abc import Sequence
from typing import NamedTuple

from tieout.finance.tables.labels import Label, Words, alike, is_chinese, listed, terms_in
from tieout.finance.tables.series import Layout, Series

CLEAR = 3
"""The lead in cost by which one series is the one meant. It is what one loose word costs."""

_HINT = 1
_UNSAID_SECTION = 2


class Match(NamedTuple):
    cost: int
    series: Series


def matches(layout: Layout, words: Words, borrowed: Words, *, dated: bool) -> list[Match]:
    """The series that the words may mean, if the first is best, and those too near it to tell.

    `borrowed` words are said elsewhere in the question, as "rates" is for "domestic" in "domestic
    and foreign rates".
    """
    found = sorted(
        (
            Match(cost, series)
            for series in layout.series
            if (not dated or any(entry.moment for entry in series.entries))
            and (cost := _cost(series, words, borrowed)) is not None
        ),
        key=lambda each: each.cost,
    )
    return [each for each in found if each.cost - found[0].cost < CLEAR]


def _cost(series: Series, words: Words, borrowed: Words) -> int | None:
    left = {at for at, word in enumerate(words) if word not in listed("glue")}
    cost = 0
    for label in (series.row, series.column):
        if (naming := _naming(label, words, borrowed)) is None:
            return None
        cost, left = cost + naming[0], left - naming[1]
    said = {*words, *borrowed}
    if not (series.row.needed or series.column.needed or _is_plain_total(series, words)):
        if series.row.words and not said & set(series.row.words) - listed("glue"):
            return None
    for section in series.sections:
        if section.needed and section.needed.isdisjoint(alike(said)):
            if series.layout.setting.is_filing and not _is_whole(series):
                return None
            cost += _UNSAID_SECTION * (section is series.sections[-1])
    own = set(left)
    for section in series.sections:
        left -= _explained(section, words)
    cost += CLEAR * (own != left)
    rest = _rest(series, words, left)
    return None if rest is None else cost + rest


def _naming(label: Label, words: Words, borrowed: Words) -> tuple[int, set[int]] | None:
    """What it costs to take the words for a label, and which of them that accounts for."""
    places = label.explains(words)
    own = {words[at] for at in places}
    unsaid = (set(label.name) & listed("optional")) - {*words, *borrowed} - {"restated", "actual"}
    cost = CLEAR * bool(unsaid)
    if label.needed <= own:
        return cost + CLEAR * (len(label.needed) > 1 and not _has_run(words, label.name)), places
    if label.term and label.term in terms_in(words):
        return CLEAR, places | set(terms_in(words)[label.term])
    lent = {borrowed[at] for at in label.explains(borrowed)}
    if label.needed <= own | lent:
        return cost + _HINT, places
    if label.needed <= alike(own | lent | set(words) - _chinese(words)):
        return cost + CLEAR + _HINT, _explained(label, words)
    return None


def _explained(label: Label, words: Words) -> set[int]:
    similar = alike(label.words) - set(label.words)
    term = terms_in(words).get(label.term or "", ())
    return (
        label.explains(words) | {at for at, word in enumerate(words) if word in similar} | {*term}
    )


def _rest(series: Series, words: Words, left: set[int]) -> int | None:
    """The cost of the words that no label of the series has. Each needs some other ground."""
    layout, cost = series.layout, 0
    vouched = {at for caption in layout.captions for at in _explained(caption, words)}
    barred = layout.telling | listed("turning") | listed("unreal")
    in_percent = all(entry.cell.unit == "percent" for entry in series.entries)
    for at in left:
        word = words[at]
        if word in layout.setting.company or (word == "percent" and in_percent):
            continue
        if word in listed("slight"):
            cost += _HINT
        elif word == "total":
            cost += CLEAR
        elif at not in vouched or word in barred:
            return None
    return cost + CLEAR * any(
        words[at] not in listed("slight") | {"total"} for at in left & vouched
    )


def _is_plain_total(series: Series, words: Words) -> bool:
    """Whether the words are a section's heading, and this is its total: "Inventories"."""
    named = (section.needed and section.needed <= set(words) for section in series.sections[-1:])
    return series.is_total and any(named)


def _is_whole(series: Series) -> bool:
    """A total that names itself needs no heading: "Total net sales"."""
    return series.is_total and bool(series.row.needed)


def _has_run(words: Sequence[str], run: Sequence[str]) -> bool:
    return any(words[at : at + len(run)] == run for at in range(len(words)))


def _chinese(words: Words) -> set[str]:
    return set(filter(is_chinese, words))
