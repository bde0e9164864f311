"""Words, gathered into lines: a label on the left, and the numbers that stand apart from it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

from tieout.evidence import numbers
from tieout.evidence.pdf.words import Word
from tieout.ledger.figure import Box, Mark

_APART = 0.62
"""A gap in ems that is wider than any space, a typewriter's included."""
_TOUCHING = 0.1
_LOOSEST_TRACKING = 0.45
_FEWEST_TRACKED = 4
_SHORTEST_BROKEN = 7

_AMOUNT = re.compile(r"-?\d{1,3}(?:,\d{3})+\.\d\d")
_AMOUNT_START = re.compile(r"-?\d{1,3}(?:,\d{3})+(?:,\d{0,2}|\.\d?)?")
_AMOUNT_END = re.compile(r"[\d,]*\.\d\d|\d\d?")
_FOOTNOTE = re.compile(r"(?:\(?(?:\d{1,2}|[a-zA-Z])?\)?,?|[*†‡]+){1,4}")
_LEADER = re.compile(r"(?:[.·…_]\s?){3,}|…+|-{4,}|={3,}")
_TRAILER = re.compile(r"\([a-zA-Z]\)|[*†‡]+|pts?\.?|bps?")
"""What may follow a number on its line and is no part of it."""
_IN_WORDS = re.compile(
    r"不[适適]用|/|(?:增加|减少|上升|下降|提高|降低)了?[\d.]+(?:个(?:百分?点?)?)?|个?百?分?点"
)
"""A change that a Chinese table spells out, which may wrap."""
_PIECES = re.compile(
    rf"({_LEADER.pattern}|(?<=[\d)—–])[$€£¥]|^(?:US)?[$€£¥](?=[\d(—–-])|(?<=[\d)])(?:\([a-z]\)|[*†‡]+)$)"
)


@dataclass(frozen=True)
class Phrase:
    """Words that follow one another on a line."""

    page: int
    words: tuple[Word, ...]

    @cached_property
    def text(self) -> str:
        return self.words[0].text + "".join(
            word.text if word.left - last.right < _TOUCHING * last.size else f" {word.text}"
            for last, word in pairwise(self.words)
        )

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    @cached_property
    def mark(self) -> Mark:
        top = min(word.top for word in self.words)
        bottom = max(word.bottom for word in self.words)
        edges = (round(edge * 100) for edge in (self.left, top, self.right, bottom))
        return Mark(text=self.text, page=self.page, box=Box(*edges))


@dataclass(frozen=True)
class Entry:
    """A number that stands apart, and the currency sign before it."""

    phrase: Phrase
    value: str
    sign: str | None


@dataclass(frozen=True)
class Line:
    page: int
    words: tuple[Word, ...]
    label: tuple[Word, ...]
    """The words before the first entry."""
    entries: tuple[Entry, ...]
    baseline: float
    size: float

    @cached_property
    def text(self) -> str:
        return Phrase(self.page, self.words).text

    @cached_property
    def phrases(self) -> tuple[Phrase, ...]:
        groups = [[self.words[0]]]
        for last, word in pairwise(self.words):
            if _apart(last, word):
                groups.append([])
            groups[-1].append(word)
        return tuple(Phrase(self.page, tuple(group)) for group in groups)


def read_lines(words: Iterable[Word], page: int) -> list[Line]:
    """The page's lines from top to bottom, without dot leaders or raised footnote marks."""
    lines = []
    for row in _rows(piece for word in _unbroken(list(words)) for piece in _pieces(word)):
        if kept := tuple(_without_marks(_untracked(sorted(row, key=lambda word: word.left)))):
            lines.append(line_of(kept, page))
    return lines


def line_of(words: tuple[Word, ...], page: int) -> Line:
    main = max(words, key=lambda word: len(word.text))
    return Line(page, words, *_divide(words, page), main.baseline, main.size)


def _unbroken(words: Sequence[Word]) -> list[Word]:
    """Leave out an amount that wraps in a narrow cell, since each half would pass for a number."""
    ends = [word for word in words if _AMOUNT_END.fullmatch(word.text)]
    halves = {
        half
        for start in words
        if len(start.text) >= _SHORTEST_BROKEN and _AMOUNT_START.fullmatch(start.text)
        for end in ends
        if 0 < end.baseline - start.baseline < 1.8 * start.size
        and start.left - 1 < end.left < start.right
        and _AMOUNT.fullmatch(start.text + end.text)
        for half in (start, end)
    }
    return [word for word in words if word not in halves]


def _pieces(word: Word) -> Iterator[Word]:
    """Part a word from the leaders and currency signs that are set hard against it."""
    if not _PIECES.search(word.text):
        yield word
        return
    pieces = [piece for piece in _PIECES.split(word.text) if piece]
    widths = [sum(0.5 if glyph in ".,()" else 1 for glyph in piece) for piece in pieces]
    left, unit = word.left, (word.right - word.left) / sum(widths)
    for piece, width in zip(pieces, widths, strict=True):
        if not _LEADER.fullmatch(piece):
            yield word._replace(text=piece, left=left, right=left + width * unit)
        left += width * unit


def _rows(words: Iterable[Word]) -> list[list[Word]]:
    """Group words by baseline, from the bottom up so that a raised mark finds its line."""
    rows: list[list[Word]] = []
    for word in sorted(words, key=lambda word: (-word.baseline, word.left)):
        if rows:
            anchor = rows[-1][0]
            reach = 0.65 if word.size < 0.85 * anchor.size else 0.42
            if anchor.baseline - word.baseline < reach * anchor.size:
                rows[-1].append(word)
                continue
        rows.append([word])
    return rows[::-1]


def _untracked(row: Sequence[Word]) -> list[Word]:
    """Make words of letters that are spaced out, as in a designer's headings."""
    words: list[Word] = []
    for single, group in groupby(row, key=lambda word: len(word.text) == 1):
        glyphs = list(group)
        if not single or sum(glyph.text.isalnum() for glyph in glyphs) < _FEWEST_TRACKED:
            words += glyphs
            continue
        gaps = [(glyph.left - last.right) / glyph.size for last, glyph in pairwise(glyphs)]
        tracking = sorted(gaps)[len(gaps) // 3]
        words.append(glyphs[0])
        for gap, glyph in zip(gaps, glyphs[1:], strict=True):
            if tracking > _LOOSEST_TRACKING or gap > tracking + _TOUCHING:
                words.append(glyph)
            else:
                words[-1] = words[-1]._replace(text=words[-1].text + glyph.text, right=glyph.right)
    return words


def _without_marks(row: Sequence[Word]) -> Iterator[Word]:
    last = None
    for word in row:
        if word.text in ".·" or (last and _is_footnote(word, last)):
            continue
        last = word
        yield word


def _is_footnote(word: Word, last: Word) -> bool:
    raised = last.baseline - word.baseline > 0.12 * last.size
    near = word.left - last.right < 2.5 * last.size
    return raised and near and word.size < 0.9 * last.size and bool(_FOOTNOTE.fullmatch(word.text))


def _apart(last: Word, word: Word) -> bool:
    return word.left - last.right > _APART * max(last.size, word.size)


def _divide(words: tuple[Word, ...], page: int) -> tuple[tuple[Word, ...], tuple[Entry, ...]]:
    """Read numbers from the right, then give back those that run on from the label's words."""
    found: list[tuple[int, Entry]] = []
    end = len(words)
    while end:
        if read := _entry_ending(words, end, page):
            end = read[0]
            found.insert(0, read)
        elif filler := _filler_ending(words, end):
            end -= filler
        else:
            break
    while found and _runs_on(words, *found[0]):
        end = words.index(found.pop(0)[1].phrase.words[-1]) + 1
    # What stands between the label and the first number is the label's, unless it stands apart.
    stop = found[0][0] if found else len(words)
    while end < stop and (not found or not end or not _apart(words[end - 1], words[end])):
        end += 1
    return words[:end], tuple(entry for _, entry in found)


def _filler_ending(words: Sequence[Word], end: int) -> int:
    """How many words that end here stand among the numbers and are none."""
    if _TRAILER.fullmatch(words[end - 1].text):
        return 1
    for start in range(end - 1, max(0, end - 5), -1):
        if _apart(words[start - 1], words[start]):
            text = "".join(word.text for word in words[start:end])
            return end - start if text.lower() in numbers.BLANKS or _IN_WORDS.fullmatch(text) else 0
    return 0


def _runs_on(words: Sequence[Word], start: int, entry: Entry) -> bool:
    if start == 0 or _apart(words[start - 1], words[start]):
        return False
    # A sign in a column of its own may all but touch a long label.
    return entry.sign is None or not _apart(words[start], entry.phrase.words[0])


def _entry_ending(words: tuple[Word, ...], end: int, page: int) -> tuple[int, Entry] | None:
    """The longest number that ends here, which may be in pieces: `(`, `1,234`, `)`, `%`."""
    for start in range(max(0, end - 4), end):
        parts = words[start:end]
        if len(parts) > 1 and not _one_number(parts):
            continue
        value = numbers.read_number("".join(word.text for word in parts))
        if value is not None:
            signed = start > 0 and words[start - 1].text in numbers.CURRENCY_SIGNS
            sign = words[start - 1].text if signed else None
            return start - signed, Entry(Phrase(page, parts), value, sign)
    return None


def _one_number(parts: Sequence[Word]) -> bool:
    for last, word in pairwise(parts):
        gap = (word.left - last.right) / last.size
        bracket = last.text in ("(", "($") or word.text in (")", "%", ")%", "%)")
        # In "2024 %", the sign heads a column of its own.
        bracket = bracket and not (word.text == "%" and numbers.is_year(last.text))
        minus = last.text in "-−" and gap < 0.3
        if not (bracket or minus or gap < _TOUCHING):
            return False
    return True
