"""Completing a table that runs on from the page before."""

from collections.abc import Sequence
from dataclasses import replace

from tieout.evidence.headings import WORDING
from tieout.evidence.pdf.grids import Grid
from tieout.evidence.pdf.labels import read_stubs
from tieout.evidence.pdf.lines import Line
from tieout.evidence.pdf.tables import Draft

_CARRIED = 8
"""Lines at the foot of a page that may be the caption of a table on the next."""
_MOST_BETWEEN = 3
"""Lines without numbers that may follow a table's last row on a page, if it is to go on."""
_DRIFT = 3
"""In ems, how far a column may move from page to page."""


def may_run_on(draft: Draft) -> bool:
    """Whether the first table on a page lacks something that the page before may have."""
    caption = draft.caption
    if len(draft.grid.above) > 2 * _CARRIED:
        return False
    return not (any(draft.head.columns) and caption.title and caption.note) or _says_continued(
        draft
    )


def run_on(draft: Draft, last: Draft | None, foot: Sequence[Line]) -> Draft:
    """Complete a table from the last one on the page before, or from the text at its foot."""
    if foot and not WORDING["page.ending"].search(foot[-1].text):
        whole = Draft.of(draft.id, _under(foot[-_CARRIED:], draft.grid))
        headed_there = not any(draft.head.columns)
        titled_there = (
            whole.caption.title and not draft.caption.title and (last is None or len(foot) > 1)
        )
        if any(whole.head.columns) and (headed_there or titled_there):
            return whole
    return _continuing(draft, last) if last and _continues(draft, last) else draft


def _says_continued(draft: Draft) -> bool:
    return any(WORDING["page.continued"].search(line.text) for line in draft.grid.above)


def _under(foot: Sequence[Line], grid: Grid) -> Grid:
    """The grid with the last lines of the page before set directly above its own."""
    top = (*grid.above, *grid.body)[0]
    lift = foot[-1].baseline + 1.5 * top.size - top.baseline
    lifted = (replace(line, baseline=line.baseline - lift, entries=()) for line in foot)
    return replace(grid, above=(*lifted, *grid.above))


def _continues(draft: Draft, last: Draft) -> bool:
    own, earlier = draft.caption, last.caption
    if len(draft.grid.spans) != len(last.grid.spans) or not any(last.head.columns):
        return False
    if own.entity and earlier.entity and own.entity != earlier.entity:
        return False
    announced = _says_continued(draft) or (bool(own.title) and own.title == earlier.title)
    below = last.grid.below
    ended = len(below) > _MOST_BETWEEN or any(
        WORDING["page.footnote"].search(line.text) for line in below
    )
    if any(draft.head.columns):
        return _headings(draft) == _headings(last) and (announced or not (own.title or ended))
    drift = max(
        abs(a.right - b.right) for a, b in zip(draft.grid.spans, last.grid.spans, strict=True)
    )
    introduced = len(draft.grid.above) > _CARRIED or any(
        WORDING["page.footnote"].search(line.text) for line in draft.grid.above
    )
    return announced or not (ended or introduced or drift > _DRIFT * draft.grid.body[0].size)


def _headings(draft: Draft) -> list[str]:
    return [" ".join(phrase.text for phrase in column) for column in draft.head.columns]


def _continuing(draft: Draft, last: Draft) -> Draft:
    """Borrow whatever is not printed again."""
    own, earlier = draft.caption, last.caption
    head, stubs = draft.head, draft.stubs
    if not any(head.columns):
        lead = [
            line
            for line in draft.grid.above
            if line.text not in (own.entity, *earlier.title.split("\n"))
            and not WORDING["page.continued"].search(line.text)
        ]
        head = replace(last.head, stub=(), lead=tuple(lead))
        stubs = tuple(read_stubs(draft.grid, head))
    caption = replace(
        earlier,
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
