"""Which format a file is in, and which reader takes it."""

from functools import partial
from importlib import import_module
from pathlib import PurePath

from tieout.evidence.sheets.document import SheetDocument
from tieout.evidence.sheets.notation import settle
from tieout.evidence.sheets.sheet import Sheet
from tieout.ledger import media

SUFFIXES = {
    ".pdf": media.PDF,
    ".html": media.HTML,
    ".htm": media.HTML,
    ".xhtml": media.HTML,
    ".json": media.COMPANY_FACTS,
    ".xlsx": media.XLSX,
    ".xlsm": media.XLSX,
    ".xls": media.XLS,
    ".ods": media.ODS,
    ".csv": media.CSV,
    ".tsv": media.CSV,
    ".docx": media.WORD,
    ".md": media.MARKDOWN,
    ".markdown": media.MARKDOWN,
    ".txt": media.PLAIN_TEXT,
}

# Each has `read_sheets(data, name)`, and is imported only when a file needs it.
_READERS = {
    media.HTML: "markup.html",
    media.COMPANY_FACTS: "markup.facts",
    media.WORD: "markup.word",
    media.MARKDOWN: "markup.markdown",
    media.PLAIN_TEXT: "markup.text",
    media.CSV: "sheets.delimited",
    **dict.fromkeys(media.WORKBOOKS, "sheets.workbook"),
}


def media_type_of(name: str, data: bytes) -> str:
    if b"%PDF-" in data[:1024]:
        return media.PDF
    return SUFFIXES.get(PurePath(name).suffix.lower(), media.UNKNOWN)


def read_sheets(data: bytes, name: str, media_type: str) -> list[Sheet]:
    """Read any format but PDF, or raise InputError with the cause."""
    reader = import_module(f"tieout.evidence.{_READERS[media_type]}")
    sheets: list[Sheet] = reader.read_sheets(data, name)
    settle(sheets, name)
    return sheets


def sheet_document(data: bytes, name: str, sha256: str, media_type: str) -> SheetDocument:
    if media_type == media.COMPANY_FACTS:
        from tieout.evidence.markup.facts import FactsDocument

        return FactsDocument(data, name, sha256)
    return SheetDocument(name, sha256, media_type, partial(read_sheets, data, name, media_type))
