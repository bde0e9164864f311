"""Set pages of plain text as a PDF, in the manners of the programs that print filings.

A line is `label | cell | cell`. Each leading space indents the label, and `^` centres a line.
A cell of `<` lets the cell before it span that column too.
"""

import io
import re
from dataclasses import dataclass
from typing import NamedTuple

from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from tieout.evidence.pdf import PdfDocument
from tieout.figures.request import CellRequest
from tieout.figures.tie import tie
from tieout.ledger.record import digest

WIDTH, HEIGHT = 612, 792
LEFT, RIGHT, TOP = 50, 560, 50
FONT, SIZE, LEADING = "Times-Roman", 9, 12
PITCH = 72
_AMOUNT = re.compile(r"(\$?)(\(?[\d,.]+|—)(\)?%?)")


class Piece(NamedTuple):
    text: str
    x: float
    y: float
    """The baseline, from the top of the page."""


@dataclass(frozen=True)
class Manner:
    leaders: bool = False
    bracket_gap: float = 0
    """Points between a negative number and its closing parenthesis."""
    order: str = "rows"
    """Or "columns", or "backwards": the order in which the text is drawn."""
    by_glyph: bool = False
    tracking: float = 0
    """Points between the letters of a centred line, where text is drawn by the glyph."""
    double_struck: bool = False
    rotation: int = 0
    trim: int = 0
    """Points of paper outside the crop box on every side."""
    tab: str = ""
    """Words that run up the left margin."""
    password: str | None = None


def width(text):
    return stringWidth(text, FONT, SIZE)


def pieces(page, manner):
    for number, line in enumerate(page.strip("\n").split("\n")):
        y = TOP + LEADING * number
        label, *cells = line.split("|")
        text = label.strip(" ^")
        indent = len(label) - len(label.lstrip(" "))
        x = (WIDTH - width(text)) / 2 if label.startswith("^") else LEFT + 8 * indent
        if manner.leaders and text and cells and _AMOUNT.fullmatch(cells[-1].strip()):
            text += "." * int((RIGHT - PITCH * len(cells) - x - width(text)) / width("."))
        if label.startswith("^") and manner.tracking:
            for index, glyph in enumerate(text):
                along = width(text[:index]) + manner.tracking * (index - len(text) / 2)
                yield Piece(glyph, x + along, y)
        elif text:
            yield Piece(text, x, y)
        yield from _cells([cell.strip() for cell in cells], y, manner)


def _cells(cells, y, manner):
    for index, cell in enumerate(cells):
        right = RIGHT - PITCH * (len(cells) - 1 - index)
        left = right - PITCH + 14
        if (amount := _AMOUNT.fullmatch(cell)) and not re.fullmatch(r"20\d\d", cell):
            sign, digits, tail = amount.groups()
            yield Piece(sign, left, y)
            yield Piece(digits, right - width(digits), y)
            yield Piece(tail, right + manner.bracket_gap, y)
        elif cell != "<":
            spanned = next(n for n, later in enumerate([*cells[index + 1 :], ""]) if later != "<")
            yield Piece(cell, (left + right + PITCH * spanned - width(cell)) / 2, y)


def press(*pages, **options):
    """The bytes of a PDF with these pages."""
    manner, out = Manner(**options), io.BytesIO()
    trim = manner.trim
    shown = (WIDTH + 2 * trim, HEIGHT + 2 * trim)
    paper = shown[::-1] if manner.rotation % 180 else shown
    crop = (trim, trim, paper[0] - trim, paper[1] - trim)
    canvas = Canvas(out, pagesize=shown, cropBox=crop, encrypt=manner.password, invariant=True)
    for page in pages:
        canvas.setPageRotation(manner.rotation)
        origin = {0: (0, 0), 90: (paper[0], 0), 180: paper, 270: (0, paper[1])}[manner.rotation]
        canvas.translate(*origin)
        canvas.rotate(manner.rotation)
        canvas.translate(trim, trim)
        canvas.setFont(FONT, SIZE)
        for piece in _as_drawn([piece for piece in pieces(page, manner) if piece.text], manner):
            canvas.drawString(piece.x, HEIGHT - piece.y, piece.text)
        canvas.rotate(90)
        canvas.drawString(0, -20, manner.tab)
        canvas.showPage()
    canvas.save()
    return out.getvalue()


def _as_drawn(drawn, manner):
    if manner.order == "columns":
        drawn.sort(key=lambda piece: max(-4, (piece.x - RIGHT - 8) // PITCH))
    if manner.order == "backwards":
        drawn.reverse()
    for text, x, y in drawn:
        if manner.by_glyph:
            yield from (Piece(glyph, x + width(text[:i]), y) for i, glyph in enumerate(text))
        else:
            yield Piece(text, x, y)
        if manner.double_struck:
            yield Piece(text, x + 0.3, y)


def opened(data):
    return PdfDocument(data, "report.pdf", digest(data))


def tied(document, address, period):
    request = CellRequest(document=document.name, cell=address, period=period)
    return tie(request, {document.name: document})
