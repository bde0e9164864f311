"""A PDF as a Document: text from every page, and boxes only from the pages asked for."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from tieout.errors import InputError
from tieout.evidence.document import Progress, Table
from tieout.evidence.headings.entities import cover_entity
from tieout.evidence.ocr import tesseract
from tieout.evidence.pdf.continuation import may_run_on, run_on
from tieout.evidence.pdf.grids import find_grids, without_furniture
from tieout.evidence.pdf.lines import Line, read_lines
from tieout.evidence.pdf.opening import MAX_SCANNED_PAGES, is_scan, loaded, opened, page_text
from tieout.evidence.pdf.tables import Sketch, build_table
from tieout.evidence.pdf.words import Word, read_words
from tieout.ledger.figure import Mark
from tieout.ledger.media import PDF

if TYPE_CHECKING:
    from tieout.evidence.ocr.scan import Scan

READER_VERSION = 4
"""Raised whenever the same bytes would be read differently, so that cached readings lapse."""

_MOST_LISTED = 12
_LONGEST_RUN = 5
"""Pages over which a table may borrow its headings."""


Keep = Callable[[str, Callable[[], bytes]], bytes]
"""Gives a file's reading of some name from an earlier run, or else makes it and keeps it."""


def edition() -> str:
    """What a kept reading depends on, besides the file."""
    return f"{READER_VERSION}-ocr" if tesseract.program() else str(READER_VERSION)


def read_pages(data: bytes, name: str, progress: Progress = lambda *_: None) -> tuple[str, ...]:
    """The text layer of each page."""
    texts = []
    with opened(data, name) as pdf:
        for page in range(1, len(pdf) + 1):
            texts.append(page_text(pdf, page))
            progress(name, page, len(pdf))
    return tuple(texts)


class _Text(NamedTuple):
    pages: list[str]
    scans: dict[int, "Scan"]
    unread: str | None


class PdfDocument:
    """A PDF, read lazily. `pages` is what `read_pages` gave for the same bytes."""

    media_type = PDF

    def __init__(
        self,
        data: bytes,
        name: str,
        sha256: str,
        pages: Sequence[str] | None = None,
        keep: Keep = lambda _, make: make(),
        progress: Progress = lambda *_: None,
    ) -> None:
        self.name = name
        self.sha256 = sha256
        self._data = data
        self._layers = pages
        self._keep = keep
        self._progress = progress
        self._lines: dict[int, list[Line]] = {}
        self._tables: dict[int, tuple[Table, ...]] = {}

    @property
    def pages(self) -> Sequence[str]:
        return self._text.pages

    @property
    def unread(self) -> str | None:
        """Which scanned pages could not be read, and why."""
        return self._text.unread

    @cached_property
    def entity(self) -> str | None:
        return cover_entity(self.pages)

    def tables(self, page: int) -> Sequence[Table]:
        if page not in self._tables:
            sketches = self._sketches(page, _LONGEST_RUN)
            tables = [build_table(sketch, self.entity) for sketch in sketches]
            if self._text.scans:
                from tieout.evidence.pdf.scans import as_shown

                tables = [as_shown(table, self._text.scans) for table in tables]
            self._tables[page] = tuple(tables)
        return self._tables[page]

    def place(self, mark: Mark) -> None:
        return None

    @cached_property
    def _text(self) -> _Text:
        pages = list(self._layers or read_pages(self._data, self.name))
        pictures = json.loads(self._keep("pictures", partial(self._find_scans, pages)))
        return self._with_scans(pages, pictures) if pictures else _Text(pages, {}, None)

    def _find_scans(self, texts: Sequence[str]) -> bytes:
        with opened(self._data, self.name) as pdf:
            found = [n for n, text in enumerate(texts[: len(pdf)], 1) if is_scan(pdf, n, text)]
        return json.dumps(found).encode()

    def _with_scans(self, pages: list[str], pictures: Sequence[int]) -> _Text:
        from tieout.evidence.pdf.scans import scan_of, scanned, text_of

        scans, language = {}, tesseract.ENGLISH
        reason = "the print cannot be made out. Scan them again at 300 dots to the inch."
        if len(pictures) > MAX_SCANNED_PAGES:
            reason = f"the limit is {MAX_SCANNED_PAGES}. Split the file, and give the part needed."
        for done, page in enumerate(pictures[:MAX_SCANNED_PAGES], 1):
            try:
                read = partial(scanned, self._data, self.name, page, language)
                scan = scan_of(self._keep(f"scan{page}", read))
            except tesseract.OcrError as error:
                reason = str(error)
            else:
                if scan.words:
                    scans[page], pages[page - 1], language = scan, text_of(scan), scan.language
            self._progress(f"{self.name} (OCR)", done, min(len(pictures), MAX_SCANNED_PAGES))
        missed = [str(page) for page in pictures if page not in scans]
        listed = ", ".join(missed[:_MOST_LISTED]) + ", …" * (len(missed) > _MOST_LISTED)
        unread = f"Scanned pages of {self.name} ({listed}) were not read: {reason}"
        if not any(map(str.strip, pages)):
            raise InputError(unread)
        return _Text(pages, scans, unread if missed else None)

    def _lines_of(self, page: int) -> list[Line]:
        if page not in self._lines:
            if scan := self._text.scans.get(page):
                words = [Word(*word) for word in scan.words]
            else:
                with opened(self._data, self.name) as pdf, loaded(pdf, page) as sheet:
                    words = read_words(sheet)
            self._lines[page] = read_lines(words, page)
        return self._lines[page]

    def _sketches(self, page: int, reach: int) -> list[Sketch]:
        grids = find_grids(self._lines_of(page))
        sketches = [Sketch.of(f"p{page}t{number}", grid) for number, grid in enumerate(grids, 1)]
        if sketches and page > 1 and reach and may_run_on(sketches[0]):
            # A page printed from HTML may overflow onto one that holds only its number.
            previous = page - 1
            if previous > 1 and not without_furniture(self._lines_of(previous)):
                previous -= 1
            last = next(reversed(self._sketches(previous, reach - 1)), None)
            foot = last.grid.below if last else without_furniture(self._lines_of(previous))
            sketches[0] = run_on(sketches[0], last, foot)
        return sketches
