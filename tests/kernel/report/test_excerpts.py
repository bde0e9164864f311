import base64
import io

import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from tieout.evidence.sheets.document import SheetDocument
from tieout.evidence.sheets.sheet import Line, Sheet, Slot
from tieout.ledger import media
from tieout.ledger.figure import Box, Citation
from tieout.report.clippings import clip
from tieout.report.grids import grids
from tieout.report.quoted import marks_of


def document(media_type, *lines):
    return SheetDocument("file", "0" * 64, media_type, lambda: [Sheet(lines)])


def spans(grid):
    return [[(cell.text, cell.width, cell.height) for cell in row.cells] for row in grid.rows]


def test_padding_columns_are_dropped_and_a_heading_still_spans_its_own():
    filing = document(
        media.HTML,
        Line([Slot("In millions", "p")], paragraph=True),
        Line([Slot("Item", "a", 1, 3, height=2), Slot("Years ended", "b", 4, 9)], table=1),
        Line([Slot("2025", "c", 4, 3), Slot("2024", "d", 10, 3)], table=1),
        Line([Slot("Sales", "e", 1, 3), Slot("$", "f", 4), Slot("7", "g", 5)], table=1),
    )
    note, table = grids(filing, 1, range(1, 5), [5], 12)
    assert (note.prose, table.prose) == (True, False)
    assert spans(table) == [
        [("Item", 1, 2), ("Years ended", 3, 1)],
        [("2025", 2, 1), ("2024", 1, 1)],
        [("Sales", 1, 1), ("$", 1, 1), ("7", 1, 1), ("", 1, 1)],
    ]


def test_a_tall_cell_does_not_reach_across_rows_that_are_left_out():
    rows = [Line([Slot("1", f"B{number}", 2)]) for number in range(2, 6)]
    book = document(media.XLSX, Line([Slot("Tall", "A1", height=4), Slot("1", "B1", 2)]), *rows)
    [grid] = grids(book, 1, [1, 2, 5], [2], 12)
    assert spans(grid) == [[("Tall", 1, 2), ("1", 1, 1)], [("1", 1, 1)], [("", 1, 1), ("1", 1, 1)]]
    assert [(row.line, row.after_gap) for row in grid.rows] == [(1, False), (2, False), (5, True)]


def test_a_wide_sheet_keeps_its_labels_and_the_columns_about_the_cell():
    letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    row = Line([Slot("1", f"{letter}1", number) for number, letter in enumerate(letters, 1)])
    [grid] = grids(document(media.CSV, row), 1, [1], [20], 5)
    assert (grid.letters, grid.narrowed) == (["A", "B", "S", "T", "U"], True)


def test_a_quotation_is_marked_in_the_paragraph_whose_sentence_was_cited():
    texts = ("Demand fell sharply abroad.", "At home, demand fell sharply too.")
    lines = (Line([Slot(text, f"L{n}:0-9")], paragraph=True) for n, text in enumerate(texts, 1))
    said = {"before": "At home, ", "quote": "demand fell sharply", "after": " too."}
    citation = Citation(document="file", sha256="0" * 64, page=1, **said)
    [mark] = marks_of(citation, document(media.PLAIN_TEXT, *lines))
    assert mark.text == texts[1]


def test_a_spot_lies_on_its_cell_when_the_middle_of_the_page_is_left_out():
    file, boxes = io.BytesIO(), [Box(10000, 5000, 14000, 6000), Box(40000, 70000, 46000, 71000)]
    canvas = Canvas(file, pagesize=(600, 800))
    for left, top, right, bottom in ([edge / 100 for edge in box] for box in boxes):
        canvas.rect(left, 800 - bottom, right - left, bottom - top, stroke=0, fill=1)
    canvas.save()
    clipping = clip(file.getvalue(), 1, boxes)
    picture = Image.open(io.BytesIO(base64.b64decode(clipping.webp))).convert("L")
    assert picture.height < picture.width / 2
    for box in boxes:
        shares = zip(clipping.spots[box], picture.size * 2, strict=True)
        left, top, width, height = (share * side / 100 for share, side in shares)
        around = picture.crop((left - 20, top - 20, left + width + 20, top + height + 20))
        ink = around.point(lambda level: level < 100).getbbox()
        assert ink == pytest.approx((20, 20, 20 + width, 20 + height), abs=2)
