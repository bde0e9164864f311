"""Pictures of source pages, cut down to the headings and rows that matter, with cells marked."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

from PIL import Image, ImageDraw

from tieout.evidence.pdf import crop, page_size
from tieout.ledger.figure import Box, Mark, TiedCell
from tieout.ledger.signing import encode

_COLUMN = 768
_WIDTH = 1400
"""Pixels: about twice the reading column, so that it stays sharp in print."""
_MAX_ZOOM = 0.027
"""Pixels to a hundredth of a point. More would show a narrow table larger than it is printed."""
_MARGIN = 800
_CONTEXT = 2600
"""About two rows of a table, in hundredths of a point."""
_GAP = 28
_PAD = 6


@dataclass(frozen=True)
class Excerpt:
    document: str
    page: int
    cells: Sequence[TiedCell]
    png: str
    """Base64."""
    width: int
    """In CSS pixels."""


def excerpts(cells: Sequence[TiedCell], read: Callable[[str], bytes], ink: str) -> list[Excerpt]:
    """One picture for each page that the cells are on."""

    def place(cell: TiedCell) -> tuple[str, int]:
        return cell.document, cell.mark.page

    made = []
    for (document, page), group in groupby(sorted(cells, key=place), place):
        together = list(group)
        picture = _picture(together, read(together[0].sha256), page, ink)
        made.append(
            Excerpt(document, page, together, _png(picture), picture.width * _COLUMN // _WIDTH)
        )
    return made


def _picture(cells: Sequence[TiedCell], data: bytes, page: int, ink: str) -> Image.Image:
    sheet = page_size(data, page)
    boxes = [mark.box for cell in cells for mark in _marks(cell) if mark.page == page]
    left = max(0, min(box.left for box in boxes) - 2 * _MARGIN)
    # Tables are mostly centred, so the left margin says where the columns to the right end.
    right = min(sheet.right, max(sheet.right - left, *(box.right + _MARGIN for box in boxes)))
    zoom = min(_MAX_ZOOM, _WIDTH / (right - left))
    bands = [Box(left, top, right, bottom) for top, bottom in _bands(boxes, sheet.bottom)]
    return _stacked([_strip(data, page, band, zoom, cells, ink) for band in bands])


def _marks(cell: TiedCell) -> list[Mark]:
    scale = [cell.scale_mark] if cell.scale_mark else []
    return [cell.mark, *cell.row_marks, *cell.column_marks, *scale]


def _bands(boxes: Sequence[Box], height: int) -> list[tuple[int, int]]:
    """The stretches of the page that hold the boxes, with near ones joined."""
    bands: list[tuple[int, int]] = []
    for box in sorted(boxes, key=lambda box: box.top):
        top, bottom = max(0, box.top - _CONTEXT), min(height, box.bottom + _CONTEXT)
        if bands and top <= bands[-1][1] + _CONTEXT:
            top, reached = bands.pop()
            bottom = max(bottom, reached)
        bands.append((top, bottom))
    return bands


def _strip(
    data: bytes, page: int, band: Box, zoom: float, cells: Sequence[TiedCell], ink: str
) -> Image.Image:
    strip = crop(data, page, band, zoom * 100).convert("RGB")
    top, bottom = _between_lines(strip, round(_CONTEXT * zoom / 2))
    draw = ImageDraw.Draw(strip)
    for box in (cell.mark.box for cell in cells):
        corner = ((box.left - band.left) * zoom - _PAD, (box.top - band.top) * zoom - _PAD)
        opposite = ((box.right - band.left) * zoom + _PAD, (box.bottom - band.top) * zoom + _PAD)
        draw.rectangle((corner, opposite), outline=ink, width=4)
    return strip.crop((0, top, strip.width, bottom))


def _between_lines(strip: Image.Image, reach: int) -> tuple[int, int]:
    """Near each edge, the row of pixels with the least ink, so that no line is cut in half."""
    dark = strip.convert("L").point(lambda shade: 255 * (shade < 160))
    ink = dark.resize((1, strip.height), Image.Resampling.BOX).tobytes()
    rows = range(strip.height)
    reach = max(1, min(reach, strip.height // 4))
    top = min(rows[:reach], key=ink.__getitem__)
    return top, min(reversed(rows[-reach:]), key=ink.__getitem__) + 1


def _stacked(strips: Sequence[Image.Image]) -> Image.Image:
    """The strips one under another, with a dotted line wherever some of the page is left out."""
    height = sum(strip.height + _GAP for strip in strips)
    picture = Image.new("RGB", (strips[0].width, height), "white")
    draw, top = ImageDraw.Draw(picture), _GAP // 2
    for index, strip in enumerate(strips):
        picture.paste(strip, (0, top))
        for x in range(0, picture.width if index else 0, 12):
            draw.rectangle((x, top - _GAP // 2, x + 2, top - _GAP // 2 + 2), fill="gray")
        top += strip.height + _GAP
    return picture


def _png(picture: Image.Image) -> str:
    file = io.BytesIO()
    picture.quantize(64, Image.Quantize.FASTOCTREE).save(file, "PNG")
    return encode(file.getvalue())
