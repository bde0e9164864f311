"""Write some paragraphs and a table in each format that has no pages, and read its cells back."""

import csv
import io
from html import escape

import docx
import xlsxwriter

from kernel.evidence.press import tied
from tieout.evidence.formats import media_type_of, sheet_document
from tieout.evidence.pdf import PdfDocument
from tieout.ledger.media import PDF
from tieout.ledger.record import digest


def as_csv(paragraphs, rows, delimiter=","):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows([*([each] for each in paragraphs), [], *rows])
    return out.getvalue().encode()


def as_xlsx(paragraphs, rows):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True, "strings_to_numbers": True}) as book:
        sheet = book.add_worksheet()
        for index, row in enumerate([*([each] for each in paragraphs), [], *rows]):
            sheet.write_row(index, 0, row)
    return out.getvalue()


def as_html(paragraphs, rows):
    text = "".join(f"<p>{escape(each)}</p>" for each in paragraphs)
    lines = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in rows)
    return f"{text}<table><tr>{'</tr><tr>'.join(lines)}</tr></table>".encode()


def as_docx(paragraphs, rows):
    document, out = docx.Document(), io.BytesIO()
    for each in paragraphs:
        document.add_paragraph(each)
    table = document.add_table(0, len(rows[0]))
    for row in rows:
        for cell, text in zip(table.add_row().cells, row, strict=False):
            cell.text = text
    document.save(out)
    return out.getvalue()


def as_markdown(paragraphs, rows):
    lines = [f"| {' | '.join(row)} |" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]]]
    return "\n\n".join([*paragraphs, "\n".join(lines)]).encode()


def as_text(paragraphs, rows):
    rows = [[" ".join(cell.split()) for cell in row] for row in rows]
    first, *widths = (max(map(len, column)) + 3 for column in zip(*rows, strict=True))
    lines = (label.ljust(first) + "".join(map(str.rjust, cells, widths)) for label, *cells in rows)
    return "\n\n".join([*paragraphs, "\n".join(lines)]).encode()


WRITERS = {
    ".csv": as_csv,
    ".xlsx": as_xlsx,
    ".html": as_html,
    ".docx": as_docx,
    ".md": as_markdown,
    ".txt": as_text,
}


def opened(name, data):
    media_type = media_type_of(name, data)
    if media_type == PDF:
        return PdfDocument(data, name, digest(data))
    return sheet_document(data, name, digest(data), media_type)


def tied_rows(document, table):
    return [
        [
            tied(document, table.address(down, across), column.period)
            for across, column in enumerate(table.columns)
            if row.cells[across]
        ]
        for down, row in enumerate(table.rows)
    ]
