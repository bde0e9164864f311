"""Set Chinese text and tables as a word processor does, wrapping labels and flowing over pages.

A line is `label | cell | cell`, or a paragraph if it has no bar; `^` centres one and `>` sets it
right. A table's first row, and any that begins with `!`, holds headings. In those, `/` breaks a
line and `<` lets the cell before span that column too. Each leading space indents by a character.
"""

import io
from dataclasses import dataclass

from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfgen.canvas import Canvas

from kernel.evidence.press import Piece

WIDTH, HEIGHT = 595, 842
LEFT, RIGHT, TOP = 57, 538, 84
FONT, INSET = "STSong-Light", 5.4
registerFont(UnicodeCIDFont(FONT))


@dataclass(frozen=True)
class Template:
    size: float = 10.5
    leading: float = 13.6
    padding: float = 0.5
    """Points that a row takes beyond its lines."""
    label_width: float = 170
    note_width: float = 56
    level: float = 0
    """Where a cell's text stands in its row: 0 at the top, 0.5 in the middle, 1 at the bottom."""
    indents: bool = True
    hanging: float = 0
    """Characters by which a label's later lines are indented from its first. At 0, they are not."""
    repeats_headings: bool = False
    bottom: float = 765
    running: str = ""
    folio: str = "{page} / 99"


SHANGHAI = Template()
SHENZHEN = Template(size=9, leading=12, padding=4.5, label_width=160, level=0.5, folio="{page}")
AUDITOR = Template(
    size=10, leading=14, padding=0, label_width=190, level=1, hanging=1, folio="- {page} -"
)


class _Flow:
    def __init__(self, template):
        self.template, self.pages, self.y = template, [[]], TOP

    def width(self, text):
        return stringWidth(text, FONT, self.template.size)

    def make_room(self, height):
        full = self.y + height > self.template.bottom
        if full:
            self.pages.append([])
            self.y = TOP
        return full

    def put(self, text, left, right, side, line=0):
        x = left + side * (right - left - self.width(text))
        self.pages[-1].append(Piece(text, x, self.y + self.template.leading * (line + 0.8)))

    def paragraph(self, line):
        self.make_room(self.template.leading)
        self.put(line.lstrip("^>"), LEFT, RIGHT, {"^": 0.5, ">": 1}.get(line[:1], 0))
        self.y += self.template.leading + 3

    def wrapped(self, label):
        """Each line of a label and its indent. No line begins or ends with a stray bracket."""
        template, text = self.template, label.strip()
        first = template.size * (len(label) - len(label.lstrip())) * template.indents
        later = first + template.size * template.hanging if template.hanging else 0
        lines, indent = [], first
        while text:
            room = template.label_width - 2 * INSET - indent
            stop = max(n for n in range(1, len(text) + 1) if n == 1 or self.width(text[:n]) <= room)
            while 1 < stop < len(text) and (text[stop] in "）、，：”" or text[stop - 1] in "（“"):
                stop -= 1
            lines.append((text[:stop], indent))
            text, indent = text[stop:], later
        return lines

    def row(self, line, edges, headings):
        heads = line in headings
        label, *cells = line.lstrip("!").split("|")
        labels = self.wrapped(label)
        cells = [cell.strip().split("/") if heads else [cell.strip()] for cell in cells]
        depth = max(map(len, (labels, *cells)))
        height = depth * self.template.leading + self.template.padding
        if self.make_room(height) and self.template.repeats_headings and not heads:
            for heading in headings:
                self.row(heading, edges, headings)
        level = 0.5 if heads else self.template.level
        for number, (text, indent) in enumerate(labels):
            down = number + level * (depth - len(labels))
            self.put(text, LEFT + INSET + indent, edges[0] - INSET, 0.5 * heads, down)
        for index, texts in enumerate(cells):
            spanned = next(n for n, later in enumerate([*cells[index + 1 :], 0]) if later != ["<"])
            left, right = edges[index] + INSET, edges[index + 1 + spanned] - INSET
            side = 0.5 if heads or right - left < self.template.note_width else 1
            for number, text in enumerate([] if texts == ["<"] else texts):
                self.put(text, left, right, side, number + level * (depth - len(texts)))
        self.y += height

    def table(self, lines):
        headings = [lines[0], *(line for line in lines[1:2] if line.startswith("!"))]
        noted = any("附注" in heading for heading in headings)
        count = lines[0].count("|") - noted
        start = LEFT + self.template.label_width + self.template.note_width * noted
        edges = [LEFT + self.template.label_width] * noted
        edges += [start + (RIGHT - start) * index / count for index in range(count + 1)]
        for line in lines:
            self.row(
                line, edges, [line] if line.startswith("!") and line not in headings else headings
            )


def press_form(template, *sections):
    """The bytes of a PDF in which each section begins a page."""
    flow, out = _Flow(template), io.BytesIO()
    for section in sections:
        table = []
        for line in [*section.strip("\n").split("\n"), ""]:
            if "|" in line:
                table.append(line)
                continue
            if table:
                flow.table(table)
            table = []
            flow.paragraph(line) if line else None
        flow.make_room(HEIGHT)
    canvas = Canvas(out, pagesize=(WIDTH, HEIGHT), invariant=True)
    for number, pieces in enumerate(flow.pages[:-1], 1):
        canvas.setFont(FONT, template.size)
        canvas.drawRightString(RIGHT, HEIGHT - 52, template.running)
        for text, x, y in pieces:
            # PDFium overlooks a lone digit in a font that is not embedded.
            canvas.drawString(x, HEIGHT - y, text.ljust(2))
        canvas.drawCentredString(WIDTH / 2, 50, template.folio.format(page=number))
        canvas.showPage()
    canvas.save()
    return out.getvalue()
