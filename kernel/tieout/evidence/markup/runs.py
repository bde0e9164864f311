"""The runs of characters on a line of text, and where each stands in a fixed-width font."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from unicodedata import east_asian_width

MAX_COLUMNS = 200

_SIGN = r"(?:US)?[$€£¥￥]"
_VALUE = re.compile(
    rf"(?:{_SIGN}\s*)?(?:[-−–+(（]? ?{_SIGN}? ?(?:\d[\d,.'’]*|\.\d+)(?: \d{{3}})*(?:,\d+)?"
    r" ?%? ?[)）]? ?[%x*]?(?:\(\w\))?|[-−–—]{1,3}|[nN]\.?/?[aAmM]\.?)"
)
_GROUPED = re.compile(r"\D*\d{1,3}(?: \d{3})+(?:[.,]\d+)?\D*")
_YEAR = re.compile(r"(?<![\d.])(?:19|20)\d\d(?![\d.,])|^\d\d?\.\d\d?\.\d{4}$")
_LEADER = re.compile(r"\.{3,}|(?:\. ){2,}\.(?!\d)|…{2,}|·{3,}")
_RUN = re.compile(rf"(?:(?<!\S){_SIGN} +(?=[-−–—(\d.]))?\S+(?:[ \xa0](?!{_SIGN}  )\S+)*")
_WORD = re.compile(rf"(?:{_SIGN} +)?\S+(?: [%)])?")
# A line drawn with characters, or the SGML that marks off a table in an old EDGAR filing.
_RULE = re.compile(
    r"(?=.*[-=_─━═]{3})[-=_+|:\s\u2500-\u257f]+|(?:\s*</?(?:TABLE|CAPTION|S|C|FN|PAGE)>)+\s*"
)
_TAB = 8


class Placed(NamedTuple):
    """A cell, by its code points in the line and its columns in the table."""

    start: int
    end: int
    column: int
    width: int = 1


Grid = dict[int, list[Placed]]
"""A table's cells, by the index of their line."""


class Band(NamedTuple):
    """The stretch of the page that a column takes up."""

    left: int
    right: int


class Run(NamedTuple):
    """Characters with no gap wider than a space."""

    text: str
    start: int
    end: int
    """In code points."""
    left: int
    right: int
    """As shown, where a tab runs to its stop and a Chinese character is two wide."""

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    @property
    def is_value(self) -> bool:
        return bool(_VALUE.fullmatch(self.text))

    @property
    def is_amount(self) -> bool:
        """A value that is not a year or a date, which would head a column."""
        return self.is_value and not _YEAR.search(self.text)

    def distance(self, band: Band) -> float:
        """From being aligned with a column at its right, its middle or its left."""
        middle = (band.left + band.right) / 2
        return min(
            abs(self.right - band.right), abs(self.middle - middle), abs(self.left - band.left)
        )

    def nearest(self, columns: Sequence[Band]) -> int:
        return min(range(len(columns)), key=lambda index: self.distance(columns[index]))

    def touched(self, columns: Sequence[Band]) -> list[int]:
        return [
            n for n, band in enumerate(columns) if self.left < band.right and band.left < self.right
        ]


def whole(runs: Sequence[Run]) -> Placed:
    """Runs as one label."""
    return Placed(runs[0].start, runs[-1].end, 1)


def is_row(runs: Sequence[Run]) -> bool:
    """Whether a line has amounts after a gap. Justified prose may too, but among more words."""
    if not 1 < len(runs) <= MAX_COLUMNS or not any(run.is_amount for run in runs[1:]):
        return False
    return runs[-1].is_value or 2 * sum(run.is_value for run in runs) >= len(runs) - 1


def is_rule(line: str) -> bool:
    return bool(_RULE.fullmatch(line))


def runs_of(line: str) -> list[Run]:
    """Dot leaders are gaps, and so is one space between two numbers."""
    line = _LEADER.sub(lambda leader: " " * len(leader[0]), line)
    runs: list[Run] = []
    end = right = 0
    for start, stop in _spans(line):
        left = _advance(right, line[end:start])
        end, right = stop, _advance(left, line[start:stop])
        runs.append(Run(line[start:stop], start, end, left, right))
    return runs


def split_value(run: Run) -> list[Run]:
    """A label so long that one space parts it from its first number, as the two that they are."""
    *others, last = _WORD.finditer(run.text)
    if not others or not _VALUE.fullmatch(last[0]):
        return [run]
    label = run.text[: others[-1].end()]
    return [
        Run(label, run.start, run.start + len(label), run.left, _advance(run.left, label)),
        Run(last[0], run.start + last.start(), run.end, run.right - len(last[0]), run.right),
    ]


def _spans(line: str) -> Iterator[tuple[int, int]]:
    for run in _RUN.finditer(line):
        words = list(_WORD.finditer(line, *run.span())) if " " in run[0] else []
        if words and all(_VALUE.fullmatch(w[0]) for w in words) and not _GROUPED.fullmatch(run[0]):
            yield from (word.span() for word in words)
        else:
            yield run.span()


def _advance(position: int, text: str) -> int:
    if text.isascii() and "\t" not in text:
        return position + len(text)
    for character in text:
        if character == "\t":
            position += _TAB - position % _TAB
        else:
            position += 2 if east_asian_width(character) in "WF" else 1
    return position
