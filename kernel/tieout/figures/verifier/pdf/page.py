"""The glyphs of a PDF page, placed as the page is shown, and what lies in or beside a box."""

import ctypes
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from itertools import pairwise
from operator import sub
from typing import Any, NamedTuple

from tieout.errors import CheckError
from tieout.evidence.pdfium import LOCK
from tieout.figures.verifier.kept import Kept
from tieout.figures.verifier.wording import plain, squeeze
from tieout.ledger.figure import Box, Mark

MAX_GLYPHS = 60_000
MAX_PAGES = 64


class Glyph(NamedTuple):
    """Lengths are in hundredths of a point, as in a Box."""

    text: str
    left: float
    right: float
    base: float
    size: float
    x: float
    y: float
    """With `x`, the middle of its ink, which decides whether a box holds it."""


class Run:
    """Glyphs on one line, left to right."""

    def __init__(self, glyphs: Iterable[Glyph]) -> None:
        self.glyphs = sorted(glyphs, key=lambda glyph: glyph.x)
        self.left = min(glyph.left for glyph in self.glyphs)
        self.right = max(glyph.right for glyph in self.glyphs)
        self.middle = (self.left + self.right) / 2
        # Medians, so that a superscript or a symbol from another font does not speak for the line.
        self.base = sorted(glyph.base for glyph in self.glyphs)[len(self.glyphs) // 2]
        self.size = sorted(glyph.size for glyph in self.glyphs)[len(self.glyphs) // 2]

    @cached_property
    def text(self) -> str:
        # Letters may be spaced out, and then a space is what is wider than that.
        gaps = sorted((b.left - a.right) / self.size for a, b in pairwise(self.glyphs))
        tracking = gaps[len(gaps) // 3] if len(gaps) > 2 else 0
        words = self._groups(0.14 + (tracking if 0 < tracking < 0.45 else 0))
        return " ".join("".join(glyph.text for glyph in word) for word in words)

    @cached_property
    def phrases(self) -> list["Run"]:
        """Broken at gaps too wide to be spaces."""
        return self.split(0.7)

    def split(self, gap: float) -> list["Run"]:
        """Break at gaps wider than `gap` times the type size."""
        return [Run(group) for group in self._groups(gap)]

    def distance(self, other: "Run") -> float:
        """The horizontal gap between two runs; where they overlap, minus the overlap."""
        return max(self.left, other.left) - min(self.right, other.right)

    def _groups(self, gap: float) -> list[list[Glyph]]:
        groups: list[list[Glyph]] = []
        edge = float("-inf")
        for glyph in self.glyphs:
            if glyph.left - edge > gap * self.size:
                groups.append([])
            groups[-1].append(glyph)
            edge = max(edge, glyph.right)
        return groups


class Page:
    def __init__(self, glyphs: Iterable[Glyph]) -> None:
        self._glyphs = sorted(glyphs, key=lambda glyph: glyph.y)
        self._heights = [glyph.y for glyph in self._glyphs]

    def __len__(self) -> int:
        return len(self._glyphs)

    def level(self, mark: Mark) -> Box:
        """A mark's box among the glyphs. It differs only on a scan that had to be turned."""
        return mark.box

    def within(self, box: Box, what: str) -> Run:
        between = self._between(box.top, box.bottom)
        if inside := [glyph for glyph in between if box.left <= glyph.x <= box.right]:
            return Run(inside)
        raise CheckError(f"nothing is printed where {what} is marked.")

    def at(self, mark: Mark, what: str) -> Run:
        """The glyphs in a mark's box, which must spell its text."""
        run = self.within(mark.box, what)
        if squeeze(run.text) != squeeze(mark.text):
            raise CheckError(f"{what} reads {run.text[:200]!r}, not {mark.text[:200]!r}.")
        return run

    def line_of(self, run: Run) -> Run:
        """Everything that shares a run's baseline."""
        near = self._between(run.base - 2 * run.size, run.base + run.size)
        level = [glyph for glyph in near if abs(glyph.base - run.base) <= 0.25 * run.size]
        return Run({*level, *run.glyphs})

    def beside(self, run: Run) -> tuple[list[Glyph], list[Glyph]]:
        """The rest of a run's line: to its left, then to its right, each nearest first."""
        own = set(run.glyphs)
        rest = [glyph for glyph in self.line_of(run).glyphs if glyph not in own]
        before = [glyph for glyph in reversed(rest) if glyph.x < run.middle]
        return before, [glyph for glyph in rest if glyph.x >= run.middle]

    @cached_property
    def lines(self) -> Sequence[Run]:
        """From the top down."""
        lines: list[list[Glyph]] = []
        for glyph in sorted(self._glyphs, key=lambda glyph: glyph.base):
            if not lines or glyph.base - lines[-1][0].base > 0.25 * glyph.size:
                lines.append([])
            lines[-1].append(glyph)
        return [Run(line) for line in lines]

    @cached_property
    def phrases(self) -> Sequence[Run]:
        return [phrase for line in self.lines for phrase in line.phrases]

    def _between(self, top: float, bottom: float) -> list[Glyph]:
        return self._glyphs[bisect_left(self._heights, top) : bisect_right(self._heights, bottom)]


_KEPT = Kept[Page](MAX_PAGES)


class Pages:
    """The pages that one figure draws on, each read only when it is asked for."""

    def __init__(self, data: bytes, sha256: str) -> None:
        self._data, self._sha256 = data, sha256
        self._asked: set[int] = set()

    def __getitem__(self, number: int) -> Page:
        self._asked.add(number)
        if len(self._asked) > MAX_PAGES:
            raise CheckError(f"the figure draws on over {MAX_PAGES} pages of one file.")
        return self._read(number)

    def _read(self, number: int) -> Page:
        return _KEPT.get((self._sha256, number), lambda: Page(_glyphs(self._data, number)))


@contextmanager
def loaded(data: bytes, number: int) -> Iterator[Any]:
    """One of PDFium's pages, under its lock."""
    import pypdfium2

    with LOCK:
        try:
            pdf = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError:
            raise CheckError("the file cannot be opened as a PDF.") from None
        try:
            if not 1 <= number <= len(pdf):
                raise CheckError(f"the file has no page {number}.")
            with closing(pdf[number - 1]) as page:
                yield page
        except pypdfium2.PdfiumError:
            raise CheckError(f"page {number} cannot be read.") from None
        finally:
            pdf.close()


def text_layer(page: Any) -> Any:
    text = page.get_textpage()
    if text.count_chars() > MAX_GLYPHS:
        raise CheckError(f"the page has over {MAX_GLYPHS:,} characters.")
    return text


def _glyphs(data: bytes, number: int) -> list[Glyph]:
    with loaded(data, number) as page:
        placed = _place(text_layer(page), _shown(page.get_bbox(), page.get_rotation()))
        # A glyph drawn twice, as some writers do for bold, counts once.
        return list({(g.text, round(g.x / 60), round(g.y / 60)): g for g in placed}.values())


Transform = Callable[[float, float], tuple[float, float]]


def _shown(crop: tuple[float, float, float, float], rotation: int) -> Transform:
    """From PDF space to the page as shown: cropped, then turned clockwise."""
    left, bottom, right, top = crop
    transforms: dict[int, Transform] = {
        0: lambda x, y: (100 * (x - left), 100 * (top - y)),
        90: lambda x, y: (100 * (y - bottom), 100 * (x - left)),
        180: lambda x, y: (100 * (right - x), 100 * (y - bottom)),
        270: lambda x, y: (100 * (top - y), 100 * (right - x)),
    }
    return transforms[rotation]


def _place(text: Any, shown: Transform) -> Iterator[Glyph]:
    from pypdfium2 import raw

    handle, matrix, advance = text.raw, raw.FS_MATRIX(), raw.FS_RECTF()
    x, y, x0, x1, y0, y1 = (ctypes.c_double() for _ in range(6))
    corner = shown(0, 0)
    for index in range(text.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, index)
        character = plain(chr(code)).strip() if code <= 0x10FFFF else ""
        if not character:
            continue
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        raw.FPDFText_GetMatrix(handle, index, matrix)
        across, down = map(sub, shown(matrix.a, matrix.b), corner)
        if abs(down) > abs(across) / 2:
            continue  # A tab that runs up the margin is on no row's line.
        size = abs(raw.FPDFText_GetFontSize(handle, index)) * abs(complex(matrix.c, matrix.d))
        raw.FPDFText_GetCharBox(handle, index, x0, x1, y0, y1)
        middle = shown((x0.value + x1.value) / 2, (y0.value + y1.value) / 2)
        raw.FPDFText_GetLooseCharBox(handle, index, advance)
        corners = shown(advance.left, advance.bottom), shown(advance.right, advance.top)
        left, right = sorted((corners[0][0], corners[1][0]))
        glyph = Glyph(character, left, right, shown(x.value, y.value)[1], 100 * size, *middle)
        if glyph.size > 0 and sum(map(abs, glyph[1:])) < 1e9:
            yield glyph
