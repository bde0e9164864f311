"""A page's glyphs, gathered into words. Lengths are points from the top left of the page shown."""

import ctypes
import math
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

_ASCENT, _DESCENT = 0.78, 0.2
"""The height of a word in ems. Fonts' own metrics often reach into the lines around it."""

_BLANKS = frozenset("\0\u200b\u200c\u200d\u2060\ufeff\uf020")
_HYPHENS = str.maketrans(dict.fromkeys("\x02\ufffe\xad\u2010\u2011", "-"))


class Word(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float

    @property
    def top(self) -> float:
        return self.baseline - _ASCENT * self.size

    @property
    def bottom(self) -> float:
        return self.baseline + _DESCENT * self.size


class _Frame(NamedTuple):
    """The map from PDF user space to the page as shown: cropped, then rotated."""

    a: int
    b: int
    c: int
    d: int
    e: float
    f: float

    @classmethod
    def of(cls, sheet: pdfium.PdfPage) -> "_Frame":
        left, bottom, right, top = sheet.get_bbox()
        return {
            0: cls(1, 0, 0, -1, -left, top),
            90: cls(0, 1, 1, 0, -bottom, -left),
            180: cls(-1, 0, 0, 1, right, -bottom),
            270: cls(0, -1, -1, 0, top, right),
        }[sheet.get_rotation()]


class _Run(NamedTuple):
    """Glyphs that follow one another with no space between."""

    first: int
    text: str
    left: float
    right: float
    height: float


def read_words(sheet: pdfium.PdfPage) -> list[Word]:
    """The words that stand upright within the page as shown, in no particular order."""
    frame = _Frame.of(sheet)
    width, height = sheet.get_size()
    with closing(sheet.get_textpage()) as layer:
        words = [_word(layer.raw, run, frame) for run in _runs(layer.raw, _glyphs(layer), frame)]
    return [
        word
        for word in words
        if word and word.left >= -1 and word.right <= width + 1 and 0 < word.baseline <= height
    ]


def _glyphs(layer: pdfium.PdfTextPage) -> Sequence[str]:
    """One character for each of PDFium's indexes, which its plain text does not always give."""
    count = layer.count_chars()
    text: str = layer.get_text_range()
    if len(text) != count:
        codes = (raw.FPDFText_GetUnicode(layer.raw, index) for index in range(count))
        text = "".join(chr(c) if c < 0xD800 or 0xDFFF < c < 0x110000 else "\ufffd" for c in codes)
    return text.translate(_HYPHENS)


def _runs(layer: object, glyphs: Sequence[str], frame: _Frame) -> Iterator[_Run]:
    a, b, c, d, e, _ = frame
    rect = raw.FS_RECTF()
    text, first, start, end, foot, tall, spaced = "", 0, 0.0, 0.0, 0.0, 0.0, False
    for index, glyph in enumerate(glyphs):
        if glyph.isspace() or glyph in _BLANKS:
            # PDFium invents spaces inside words, so one of its own counts only if there is a gap.
            spaced = True
            if text and not raw.FPDFText_IsGenerated(layer, index):
                yield _Run(first, text, start, end, tall)
                text = ""
            continue
        raw.FPDFText_GetLooseCharBox(layer, index, rect)
        x0, y0, x1, y1 = rect.left, rect.bottom, rect.right, rect.top
        left, right = a * x0 + c * y0 + e, a * x1 + c * y1 + e
        top, bottom = b * x1 + d * y1, b * x0 + d * y0
        if left > right:
            left, right = right, left
        if top > bottom:
            top, bottom = bottom, top
        reach = tall * (0.13 if spaced else 0.2)
        if text and -0.5 * tall < left - end < reach and abs(bottom - foot) < 0.2 * tall:
            text, end = text + glyph, max(end, right)
        else:
            if text:
                yield _Run(first, text, start, end, tall)
            text, first, start, end, foot, tall = glyph, index, left, right, bottom, bottom - top
        spaced = False
    if text:
        yield _Run(first, text, start, end, tall)


def _word(layer: object, run: _Run, frame: _Frame) -> Word | None:
    matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetMatrix(layer, run.first, matrix)
    across = frame.a * matrix.a + frame.c * matrix.b
    down = frame.b * matrix.a + frame.d * matrix.b
    if abs(down) > 0.1 * across or run.height <= 0:
        return None
    size = raw.FPDFText_GetFontSize(layer, run.first) * math.hypot(matrix.c, matrix.d)
    if not 0.3 < size / run.height < 2:
        # A Type 3 font may keep its size in a matrix of its own.
        size = run.height
    raw.FPDFText_GetCharOrigin(layer, run.first, x, y)
    baseline = frame.b * x.value + frame.d * y.value + frame.f
    return Word(run.text, run.left, run.right, baseline, size)
