import zipfile
from io import BytesIO

import docx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tieout.errors import InputError
from tieout.evidence.markup.word import read_sheets

FOOTNOTES = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/footnotes"
CHOICES = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(text):
    return f"<w:p>{run(text)}</w:p>"


def saved(document):
    document.save(file := BytesIO())
    return file.getvalue()


def with_body(xml):
    document = docx.Document()
    document.element.body[:0] = list(parse_xml(f"<w:body {nsdecls('w')} {CHOICES}>{xml}</w:body>"))
    return document


def lines_of(document):
    return [line for sheet in read_sheets(saved(document), "memo.docx") for line in sheet.lines]


def test_headings_lists_and_merged_tables_keep_their_places():
    document = docx.Document()
    document.add_heading("Income")
    document.add_paragraph("Sales rose 5%.", style="List Number")
    table = document.add_table(3, 3)
    table.cell(0, 0).merge(table.cell(1, 0)).text = "Item"
    table.cell(0, 1).merge(table.cell(0, 2)).text = "Year"
    for (row, column), text in {(1, 1): "2024", (1, 2): "2023", (2, 0): "Tax", (2, 2): "7"}.items():
        table.cell(row, column).text = text
    title, item, *rows = lines_of(document)
    assert (title.heading, item.heading, item.paragraph) == (True, False, True)
    assert [[(s.text, s.column, s.width, s.height) for s in row.slots] for row in rows] == [
        [("Item", 1, 1, 2), ("Year", 2, 2, 1)],
        [("2024", 2, 1, 1), ("2023", 3, 1, 1)],
        [("Tax", 1, 1, 1), ("7", 3, 1, 1)],
    ]
    assert {row.table for row in rows} == {1}
    assert rows[2].slots[1].at == "/w:document/w:body/w:tbl/w:tr[3]/w:tc[3]"


@pytest.mark.parametrize(
    "middle",
    [
        f"<w:del><w:r><w:delText>9</w:delText></w:r></w:del><w:ins>{run(2)}</w:ins>",
        f"<w:moveFrom>{run(9)}</w:moveFrom><w:moveTo>{run(2)}</w:moveTo>",
        f"<w:hyperlink>{run(2)}</w:hyperlink>",
        f"<w:sdt><w:sdtPr/><w:sdtContent>{run(2)}</w:sdtContent></w:sdt>",
        f'<w:fldSimple w:instr="REF a9">{run(2)}</w:fldSimple>',
        f"<w:r><w:instrText>=9</w:instrText></w:r>{run(2)}",
        run(2) + run(9, "<w:vanish/>") + run(9, '<w:vertAlign w:val="superscript"/>'),
    ],
    ids=["tracked", "moved", "link", "control", "field", "field code", "hidden and raised"],
)
def test_a_number_reads_as_it_is_shown_with_changes_accepted(middle):
    [line] = lines_of(with_body(f"<w:p>{run(1)}{middle}{run('%')}</w:p>"))
    assert line.text == "12%"


def test_nested_tables_and_text_boxes_are_read_once_at_their_own_paths():
    row = f"<w:tr><w:tc>{paragraph('Tax')}</w:tc><w:tc>{paragraph(7)}</w:tc></w:tr>"
    gone = row.replace("<w:tr>", "<w:tr><w:trPr><w:del/></w:trPr>")
    box = f"<w:txbxContent>{paragraph('Up 3%')}</w:txbxContent>"
    document = with_body(
        f"<w:sdt><w:sdtContent><w:tbl><w:tr><w:tc>{paragraph('Key')}<w:tbl>{gone}{row}</w:tbl>"
        f"</w:tc></w:tr></w:tbl></w:sdtContent></w:sdt><w:p>{run('Anchor')}<w:r>"
        f"<mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
        "</mc:AlternateContent></w:r></w:p>"
    )
    lines = lines_of(document)
    assert [line.text for line in lines] == ["Key", "Tax  7", "Anchor", "Up 3%"]
    root = docx.Document(BytesIO(saved(document))).element
    paths = {root.getroottree().getpath(each) for each in root.iter()}
    assert {slot.at for line in lines for slot in line.slots} <= paths


def test_a_footnotes_numbers_are_not_skipped():
    document = with_body(paragraph("Body"))
    note = f"<w:footnote>{paragraph('Net of 4%')}</w:footnote>"
    xml = f"<w:footnotes {nsdecls('w')}>{note}</w:footnotes>"
    part = Part(PackURI("/word/footnotes.xml"), "application/xml", xml.encode(), None)
    document.part.relate_to(part, FOOTNOTES)
    assert [line.text for line in lines_of(document)] == ["Body", "Net of 4%"]


def test_a_page_break_starts_a_sheet():
    document = with_body(paragraph("One"))
    document.add_page_break()
    document.add_paragraph("Two")
    assert [s.lines[0].text for s in read_sheets(saved(document), "memo.docx")] == ["One", "Two"]


def rewritten(change):
    file = BytesIO()
    with (
        zipfile.ZipFile(BytesIO(saved(with_body(paragraph("Body"))))) as source,
        zipfile.ZipFile(file, "w") as target,
    ):
        for name in source.namelist():
            data = source.read(name)
            target.writestr(name, change(data) if name == "word/document.xml" else data)
    return file.getvalue()


def test_an_external_entity_is_not_read(tmp_path):
    (own := tmp_path / "own.txt").write_text("private")
    entity = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{own.as_uri()}">]><w:document'.encode()
    data = rewritten(lambda xml: xml.replace(b"<w:document", entity).replace(b"Body", b"A &e;"))
    assert read_sheets(data, "memo.docx")[0].lines[0].text == "A"


@pytest.mark.parametrize(
    "change",
    [lambda xml: xml[:-20], lambda xml: xml.replace(b"Body", b"<a>" * 300 + b"</a>" * 300)],
    ids=["cut short", "nested deeply"],
)
def test_a_broken_file_is_refused_in_a_sentence(change):
    with pytest.raises(InputError, match="not a Word document"):
        read_sheets(rewritten(change), "memo.docx")
