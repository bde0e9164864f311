"""What HTML and Word have in common: runs of text, and pages that the file may not mark."""

import re
from collections.abc import Iterable, Iterator, Sequence

from tieout.evidence.sheets.sheet import Line, Sheet

FOOTNOTE_MARK = re.compile(r"(?:[\s,]*(?:[(\[]\w{1,2}[)\]]|\d{1,2}\b\)?|[a-z]\b|[*†‡§])){1,6}\s*")
"""What raised text must be to be left out. The "th" of "4th" stays."""

_UNSEEN = dict.fromkeys(map(ord, "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"))
_SPACE = 0.28
"""In ems."""
_PAGE = 60
"""Lines."""
_LEAD_IN = 8
_LONGEST_TITLE = 200


def collapse(text: str) -> str:
    return " ".join((text if text.isascii() else text.translate(_UNSEEN)).split())


def spaces_before(text: str) -> float:
    """The indent that is made of spaces, in ems."""
    spaces = text[: len(text) - len(text.lstrip())]
    return sum(1 if space in "\t\u2003\u3000" else _SPACE for space in spaces)


def sheets_of(pages: Iterable[Sequence[Line]], entity: str | None = None) -> list[Sheet]:
    """A sheet for each printed page. A very long one is cut, but never inside a table."""
    cut = [lines for page in pages for lines in _cut(page)]
    sheets = [Sheet(lines, entity=entity) for lines in cut if any(line.slots for line in lines)]
    return sheets or [Sheet([])]


def _cut(lines: Sequence[Line]) -> Iterator[Sequence[Line]]:
    start = 0
    for index, line in enumerate(lines):
        if index - start < _PAGE or line.table == lines[index - 1].table is not None:
            continue
        if line.heading or line.table is not None:
            top = _top(lines, index)
            if top - start >= _PAGE and (line.heading or top < index):
                yield lines[start:top]
                start = top
    yield lines[start:]


def _top(lines: Sequence[Line], index: int) -> int:
    """The first of the short lines over a table, which hold its title and its scale."""
    top = index
    while top > index - _LEAD_IN and lines[top - 1].paragraph:
        if len(lines[top - 1].text) > _LONGEST_TITLE and top < index:
            break
        top -= 1
    return top
