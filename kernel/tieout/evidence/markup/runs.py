"""The runs of characters on a line of text, and where each stands in a fixed-width font."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from unicodedata import east_asian_width

_SIGN = r"(?:US)?[$€£¥￥]"
_VALUE = re.compile(
    rf"(?:{_SIGN}\s*)?(?:[-−–+(（]? ?{_SIGN}? ?(?:\d[\d,.'’]*|\.\d+)(?: \d{{3}})*(?:,\d+)?"
    r" ?%? ?[)）]? ?[%x*]?(?:\(\w\))?|[-−–—]{1,3}|[nN]\.?/?[aAmM]\.?)"
)
_GROUPED = re.compile(r"\D*\d{1,3}(?: \d{3})+(?:[.,]\d+)?\D*")
_LEADER = re.compile(r"\.{3,}|(?:\. ){2,}\.(?!\d)|…{2,}|·{3,}")
_RUN = re.compile(rf"(?:(?<!\S){_SIGN} +(?=[-−–—(\d.]))?\S+(?:[ \xa0]\S+)*")
_WORD = re.compile(rf"(?:{_SIGN} +)?\S+(?: [%)])?")
# A line drawn with characters, or the SGML that marks off a table in an old EDGAR filing.
_RULE = re.compile(
    r"(?=.*[-=_─━═]{3})[-=_+|:\s\u2500-\u257f]+|(?:\s*</?(?:TABLE|CAPTION|S|C|FN|PAGE)>)+\s*"
)
_TAB = 8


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
