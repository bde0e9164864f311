"""Opening a PDF under the PDFium lock, and saying why one cannot be used."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tieout.errors import InputError
from tieout.evidence.pdfium import LOCK

MAX_PAGES = 3000

_LEEWAY = 1024
"""Bytes of junk that readers customarily allow before the header and after the trailer."""

# PDFium ends its own lines with CR LF, so a bare line feed is a font's odd name for a space.
# It reports a hyphen at the end of a line as U+0002 or U+FFFE.
_PLAIN = (("\n", " "), ("\r ", "\n"), ("\xa0", " "), ("\t", " "), ("\x02", "-"), ("\ufffe", "-"))


def check(data: bytes, name: str) -> None:
    """Raise InputError unless the file is a whole, unlocked PDF with text in it."""
    if not data:
        raise InputError(f"{name} is empty. Download or export it again.")
    if b"%PDF-" not in data[:_LEEWAY]:
        raise InputError(f"{name} is not a PDF. Give the PDF itself, or export this file as one.")
    if not _has_trailer(data):
        raise InputError(f"{name} is truncated: its end is missing. Download or export it again.")
    with opened(data, name) as pdf:
        if len(pdf) > MAX_PAGES:
            raise InputError(
                f"{name} has {len(pdf):,} pages, and the limit is {MAX_PAGES:,}. "
                "Split it and give the part that you need."
            )
        if not any(page_text(pdf, page).strip() for page in range(1, len(pdf) + 1)):
            raise InputError(
                f"{name} has no text layer, so it is probably scanned. "
                "Export it with text, or run OCR first."
            )


def _has_trailer(data: bytes) -> bool:
    """PDFium rebuilds what it can of a cut file, which would lose pages without a word."""
    _, marker, rest = data.rstrip(b"\0 \t\r\n")[-_LEEWAY:].rpartition(b"%%EOF")
    return bool(marker) and b" obj" not in rest


@contextmanager
def opened(data: bytes, name: str) -> Iterator[pdfium.PdfDocument]:
    """Hold the lock and the open file, and explain whatever PDFium refuses meanwhile."""
    with LOCK:
        try:
            with closing(pdfium.PdfDocument(data)) as pdf:
                yield pdf
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise InputError(
                    f"{name} is password-protected. Save a copy without the password."
                ) from error
            raise InputError(
                f"{name} is damaged and cannot be read. Download or export it again."
            ) from error


@contextmanager
def loaded(pdf: pdfium.PdfDocument, page: int) -> Iterator[pdfium.PdfPage]:
    """Hold one page, counted from 1."""
    if not 1 <= page <= len(pdf):
        raise InputError(f"There is no page {page}: the pages run from 1 to {len(pdf)}.")
    with closing(pdf[page - 1]) as sheet:
        yield sheet


def page_text(pdf: pdfium.PdfDocument, page: int) -> str:
    with loaded(pdf, page) as sheet, closing(sheet.get_textpage()) as layer:
        text: str = layer.get_text_range()
    for odd, plain in _PLAIN:
        text = text.replace(odd, plain)
    return text
