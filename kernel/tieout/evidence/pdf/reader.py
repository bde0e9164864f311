"""A PDF as a Document: text from every page, and boxes only from the pages asked for."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from tieout.evidence.document import Table
from tieout.evidence.headings import WORDING
from tieout.evidence.headings.entities import cover_entity
from tieout.evidence.pdf.grids import Grid, find_grids, without_furniture
from tieout.evidence.pdf.labels import read_stubs
from tieout.evidence.pdf.lines import Line, read_lines
from tieout.evidence.pdf.opening import loaded, opened, page_text
from tieout.evidence.pdf.tables import Draft, build_table
from tieout.evidence.pdf.words import read_words

READER_VERSION = 1
"""Raised whenever the same bytes would be read differently, so that cached readings lapse."""

_LONGEST_RUN = 3
"""Pages over which a table may borrow its headings."""
_CARRIED = 8
"""Lines at the foot of a page that may be the caption of a table on the next."""


class PdfDocument:
    """A PDF, read lazily. `pages` is the text of an earlier reading of the same bytes."""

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
            with opened(self._data, self.name) as pdf:
                self._pages = tuple(page_text(pdf, page) for page in range(1, len(pdf) + 1))
        return self._pages

    @cached_property
    def entity(self) -> str | None:
        return cover_entity(self.pages)

    def tables(self, page: int) -> Sequence[Table]:
        if page not in self._tables:
            drafts = self._drafts(page, _LONGEST_RUN)
            self._tables[page] = tuple(build_table(draft, self.entity) for draft in drafts)
        return self._tables[page]

    def _lines_of(self, page: int) -> list[Line]:
        if page not in self._lines:
            with opened(self._data, self.name) as pdf, loaded(pdf, page) as sheet:
                words = read_words(sheet)
            self._lines[page] = read_lines(words, page)
        return self._lines[page]

    def _drafts(self, page: int, reach: int) -> list[Draft]:
        grids = find_grids(self._lines_of(page))
        drafts = [Draft.of(f"p{page}t{number}", grid) for number, grid in enumerate(grids, 1)]
        if drafts and page > 1 and reach and _may_run_on(drafts[0]):
            drafts[0] = self._run_on(drafts[0], page, reach)
        return drafts

    def _run_on(self, draft: Draft, page: int, reach: int) -> Draft:
        """Complete the first table on a page from the foot of the page before."""
        before = self._drafts(page - 1, reach - 1)
        foot = before[-1].grid.below if before else without_furniture(self._lines_of(page - 1))
        if not any(WORDING["page.footnote"].search(line.text) for line in foot[-1:]):
            whole = Draft.of(draft.id, _under(foot[-_CARRIED:], draft.grid))
            headed_there = any(whole.head.columns) and not any(draft.head.columns)
            titled_there = (
                any(whole.head.columns)
                and whole.caption.title
                and not draft.caption.title
                and len(foot) > 1
            )
            if headed_there or titled_there:
                return whole
        return _continuing(draft, before[-1]) if before else draft


def _may_run_on(draft: Draft) -> bool:
    caption = draft.caption
    if not any(draft.head.columns):
        return len(draft.grid.above) <= _CARRIED
    return not caption.title or bool(WORDING["page.continued"].search(caption.title))


def _under(foot: Sequence[Line], grid: Grid) -> Grid:
    """The grid with the last lines of the page before set directly above its own."""
    top = (*grid.above, *grid.body)[0]
    lift = foot[-1].baseline + 1.5 * top.size - top.baseline if foot else 0
    lifted = (replace(line, baseline=line.baseline - lift, entries=()) for line in foot)
    return replace(grid, above=(*lifted, *grid.above))


def _continuing(draft: Draft, last: Draft) -> Draft:
    """Borrow what is not printed again, if the table's columns are those of the last."""
    if len(draft.grid.spans) != len(last.grid.spans) or not any(last.head.columns):
        return draft
    own, earlier = draft.caption, last.caption
    if any(draft.head.columns):
        if _headings(draft) != _headings(last):
            return draft
        head, stubs = draft.head, draft.stubs
    else:
        size = draft.grid.body[0].size
        aligned = all(
            abs(a.right - b.right) < 3 * size
            for a, b in zip(draft.grid.spans, last.grid.spans, strict=True)
        )
        ended = any(WORDING["page.footnote"].search(line.text) for line in last.grid.below)
        if not WORDING["page.continued"].search(own.title) and (
            ended or not aligned or len(last.grid.below) > 3
        ):
            return draft
        head = replace(last.head, stub=(), lead=draft.grid.above)
        stubs = tuple(read_stubs(draft.grid, head))
    caption = replace(
        earlier,
        entity=own.entity or earlier.entity,
        note=own.note or earlier.note,
        currency=(own.currency if own.note else None) or earlier.currency or own.currency,
    )
    return replace(
        draft,
        head=head,
        caption=caption,
        stubs=stubs,
        continues=last.id,
        earlier=(*last.earlier, *last.stubs),
    )


def _headings(draft: Draft) -> list[str]:
    return [" ".join(phrase.text for phrase in column) for column in draft.head.columns]
