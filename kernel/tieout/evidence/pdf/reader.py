"""A PDF as a Document: text from every page, and boxes only from the pages asked for."""

from collections.abc import Sequence
from functools import cached_property

from tieout.evidence.document import Progress, Table
from tieout.evidence.headings.entities import cover_entity
from tieout.evidence.pdf.continuation import may_run_on, run_on
from tieout.evidence.pdf.grids import find_grids, without_furniture
from tieout.evidence.pdf.lines import Line, read_lines
from tieout.evidence.pdf.opening import loaded, opened, page_text
from tieout.evidence.pdf.tables import Draft, build_table
from tieout.evidence.pdf.words import read_words
from tieout.ledger.figure import Mark
from tieout.ledger.media import PDF

READER_VERSION = 3
"""Raised whenever the same bytes would be read differently, so that cached readings lapse."""

_LONGEST_RUN = 3
"""Pages over which a table may borrow its headings."""


def read_pages(data: bytes, name: str, progress: Progress = lambda *_: None) -> tuple[str, ...]:
    texts = []
    with opened(data, name) as pdf:
        for page in range(1, len(pdf) + 1):
            texts.append(page_text(pdf, page))
            progress(name, page, len(pdf))
    return tuple(texts)


class PdfDocument:
    """A PDF, read lazily. `pages` is the text of an earlier reading of the same bytes."""

    media_type = PDF

    def __init__(
        self, data: bytes, name: str, sha256: str, pages: Sequence[str] | None = None
    ) -> None:
        self.name = name
        self.sha256 = sha256
        self._data = data
        self._pages = None if pages is None else tuple(pages)
        self._lines: dict[int, list[Line]] = {}
        self._tables: dict[int, tuple[Table, ...]] = {}

    @property
    def pages(self) -> Sequence[str]:
        if self._pages is None:
            self._pages = read_pages(self._data, self.name)
        return self._pages

    @cached_property
    def entity(self) -> str | None:
        return cover_entity(self.pages)

    def tables(self, page: int) -> Sequence[Table]:
        if page not in self._tables:
            drafts = self._drafts(page, _LONGEST_RUN)
            self._tables[page] = tuple(build_table(draft, self.entity) for draft in drafts)
        return self._tables[page]

    def place(self, mark: Mark) -> None:
        return None

    def _lines_of(self, page: int) -> list[Line]:
        if page not in self._lines:
            with opened(self._data, self.name) as pdf, loaded(pdf, page) as sheet:
                words = read_words(sheet)
            self._lines[page] = read_lines(words, page)
        return self._lines[page]

    def _drafts(self, page: int, reach: int) -> list[Draft]:
        grids = find_grids(self._lines_of(page))
        drafts = [Draft.of(f"p{page}t{number}", grid) for number, grid in enumerate(grids, 1)]
        if drafts and page > 1 and reach and may_run_on(drafts[0]):
            # A page printed from HTML may overflow onto one that holds only its number.
            previous = page - 1
            if previous > 1 and not without_furniture(self._lines_of(previous)):
                previous -= 1
            last = next(reversed(self._drafts(previous, reach - 1)), None)
            foot = last.grid.below if last else without_furniture(self._lines_of(previous))
            drafts[0] = run_on(drafts[0], last, foot)
        return drafts
