"""A picture of a page, made fit to read: level, and without the rules and dots of its tables."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from PIL import Image, ImageChops, ImageFilter, ImageOps

MAX_PIXELS = 40_000_000
MAX_SKEW = 5
"""In degrees."""

_INK = 170
"""The lightest grey that is not paper."""
_SHORTEST_RULES = (24, 48)
"""In points, across and down. No stroke of a character is as long, even in a title."""
_DOT, _BETWEEN_DOTS = 2.4, 9
"""In points, at most."""
_THUMBNAIL = 900


def draw(sheet: Any, dpi: int) -> tuple[Image.Image, float]:
    """One of PDFium's pages in grey, and its pixels to a point, fewer if it is very large."""
    width, height = sheet.get_size()
    scale = min(dpi / 72, math.sqrt(MAX_PIXELS / max(1, width * height)))
    bitmap = sheet.render(scale, grayscale=True)
    try:
        return ImageOps.autocontrast(bitmap.to_pil().convert("L"), cutoff=(0.05, 50)), scale
    finally:
        bitmap.close()


def ink_of(picture: Image.Image) -> Image.Image:
    """White where there is ink."""
    return picture.point(lambda grey: 255 * (grey <= _INK))


def slant(picture: Image.Image) -> float:
    """The turn anticlockwise, in degrees, that makes the lines of text level."""
    small, best = _small(picture), 0.0
    for step, reach in ((1, MAX_SKEW), (0.3, 2), (0.1, 2), (0.033, 2)):
        angles = [best + step * n for n in sorted(range(-reach, reach + 1), key=abs)]
        best = max(angles, key=lambda angle: _sharpness(small, angle))
    return best


def may_be_sideways(picture: Image.Image) -> bool:
    """A guess, which saves the long time that Tesseract takes to fail on such a page."""
    # So small that a line is a stripe, or digits that stand in columns would pass for lines.
    small, skews = _small(picture).reduce(3), range(-MAX_SKEW, MAX_SKEW + 1)
    across, down = (
        max(_sharpness(each, angle) for angle in skews) / each.height
        for each in (small, small.transpose(Image.Transpose.ROTATE_90))
    )
    return down > across


def _small(picture: Image.Image) -> Image.Image:
    return ImageOps.invert(picture.reduce(max(1, max(picture.size) // _THUMBNAIL)))


def _sharpness(small: Image.Image, angle: float) -> int:
    """How abruptly the ink comes and goes down the page, which is most when its lines are level."""
    rows = small.rotate(angle).resize((1, small.height), Image.Resampling.BOX).tobytes()
    return sum((one - other) ** 2 for one, other in pairwise(rows))


def turned(picture: Image.Image, angle: float) -> Image.Image:
    return picture.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=255)


def without_rules(picture: Image.Image, pixels_per_point: float) -> Image.Image:
    """Tesseract reads a table's rules as characters, and drops the characters that touch them."""
    ink = ink_of(picture)
    across, down = (round(length * pixels_per_point / 2) for length in _SHORTEST_RULES)
    for along, around in (((across, 0), (across, 2)), ((0, down), (2, down))):
        middles = ink.filter(ImageFilter.BoxBlur(along)).point(lambda mean: 255 * (mean > 250))
        rules = middles.filter(ImageFilter.BoxBlur(around)).point(lambda mean: 255 * (mean > 0))
        picture = ImageChops.lighter(picture, rules)
    _erase_leaders(picture, pixels_per_point)
    return picture


def lines_without(
    picture: Image.Image, heights: Sequence[float], least: float
) -> Image.Image | None:
    """The picture with only those lines of ink that are at none of these heights, if it has any."""
    lines = [(top, end) for top, end in _lines(ink_of(picture)) if end - top > least]
    missed = [(top, end) for top, end in lines if not any(top <= y <= end for y in heights)]
    if not missed:
        return None
    rest = Image.new("L", picture.size, 255)
    for top, end in missed:
        rest.paste(picture.crop((0, top, picture.width, end)), (0, top))
    return rest


def _lines(ink: Image.Image) -> list[tuple[int, int]]:
    rows = ink.resize((1, ink.height), Image.Resampling.BOX).tobytes()
    return [line.span() for line in re.finditer(rb"[^\0]+", rows)]


def _erase_leaders(picture: Image.Image, pixels_per_point: float) -> None:
    """A row of dots is read as a long word, and spoils the label before it."""
    ink, dot = ink_of(picture), _DOT * pixels_per_point
    leader = rb"(?<= )(?:\.{1,%d} {1,%d}){4,}" % (
        max(1, dot),
        max(1, _BETWEEN_DOTS * pixels_per_point),
    )
    for top, bottom in _lines(ink):
        columns = ink.resize((ink.width, 1), Image.Resampling.BOX, (0, top, ink.width, bottom))
        kinds = bytes(b" .#"[(n > 0) + (n * (bottom - top) > 255 * dot)] for n in range(256))
        for dots in re.finditer(leader, columns.tobytes().translate(kinds)):
            picture.paste(255, (dots.start(), top - 1, dots.end(), bottom + 1))
