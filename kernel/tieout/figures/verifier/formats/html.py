"""HTML, whose addresses are paths to a cell or a block, and in a <pre> a range of a line too."""

import re
from collections.abc import Iterator

from lxml import etree, html
from lxml.etree import _Element

from tieout.figures.verifier.formats.opening import decoded, follow, reading_as, span
from tieout.figures.verifier.formats.text import add_lines
from tieout.figures.verifier.formats.xbrl import Tags
from tieout.figures.verifier.grid import Finder, Grid, Row, Spot

_BLOCKS = frozenset({
    "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "div", "dl",
    "dt", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header",
    "hr", "html", "li", "main", "nav", "ol", "p", "pre", "section", "table", "td", "th", "tr", "ul",
})  # fmt: skip
_UNSEEN = frozenset(["head", "script", "style", "template", "noscript", "ix:header", "sup"])
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_MAX_SPAN = 1_000


def read_html(data: bytes) -> Grid:
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True)
    text = decoded(data)
    with reading_as("HTML"):
        page = _Page(html.document_fromstring(text.encode(), parser))
    return Grid(page.rows, page.find)


class _Page:
    def __init__(self, root: _Element) -> None:
        self.rows: list[Row] = []
        self._root = root
        self._tags = Tags(root)
        self._spots: dict[_Element, list[Spot]] = {}
        self._typed: dict[_Element, Finder] = {}
        self._reaching: dict[_Element | None, dict[int, int]] = {}
        """For each table, the last row that each column's cell reaches down to."""
        self._read()

    def find(self, at: str) -> list[Spot]:
        path, _, line = at.partition("#")
        element = follow(self._root, path, {})
        if element is None:
            return []
        if line:
            return list(self._typed[element](line)) if element in self._typed else []
        inside = [spot for each in element.iter() for spot in self._spots.get(each, ())]
        around = (self._spots.get(each, []) for each in element.iterancestors(*_BLOCKS))
        return inside or (next(around, []) if element.tag not in _BLOCKS else [])

    def _read(self) -> None:
        blocks: list[_Element] = []
        words: list[str] = []
        for each in _flow(self._root, whole_rows=True):
            if isinstance(each, str):
                words.append(each)
                continue
            event, element = each
            if text := " ".join("".join(words).split()):
                spot = Spot(text, len(self.rows), len(self.rows))
                self._spots.setdefault(blocks[-1], []).append(spot)
                self.rows.append(Row(None, [spot]))
            words.clear()
            if event == "start":
                blocks.append(element)
            elif event == "end":
                blocks.pop()
            elif element.tag == "pre":
                self._typed[element] = add_lines(self.rows, "".join(map(str, element.itertext())))
            else:
                self._add_row(element)

    def _add_row(self, line: _Element) -> None:
        table = next(line.iterancestors("table"), None)
        reaching = self._reaching.setdefault(table, {})
        row, top, left = Row(line if table is None else table), len(self.rows), 0
        for cell in filter(_is_seen, line.iterchildren("td", "th")):
            while reaching.get(left, -1) >= top:
                left += 1
            right = left + span(cell.get("colspan"), _MAX_SPAN) - 1
            bottom = top + span(cell.get("rowspan"), _MAX_SPAN) - 1
            if bottom > top:
                reaching.update(dict.fromkeys(range(left, right + 1), bottom))
            parts = (each if isinstance(each, str) else " " for each in _flow(cell))
            if text := " ".join("".join(parts).split()):
                spot = Spot(text, top, bottom, left, right, tags=self._tags.within(cell))
                self._spots[cell] = [spot]
                row.spots.append(spot)
            left = right + 1
        self.rows.append(row)


def _flow(root: _Element, *, whole_rows: bool = False) -> Iterator[str | tuple[str, _Element]]:
    """The text that is seen, with each block's start and end. A row or a <pre> may come whole."""
    walk = etree.iterwalk(root, events=("start", "end", "comment", "pi"))
    skipped = None
    for event, element in walk:
        if event == "start":
            is_whole = whole_rows and _is_whole(element)
            if is_whole or not _is_seen(element):
                walk.skip_subtree()
                skipped = element
                if _is_seen(element):
                    yield "whole", element
                continue
        if event in ("start", "end") and element is not skipped and element.tag in _BLOCKS:
            yield event, element
        if event == "start":
            yield " " if element.tag == "br" else element.text or ""
        elif element is not root:
            yield element.tail or ""


def _is_whole(element: _Element) -> bool:
    """A row that holds a table only lays out the page."""
    return element.tag == "pre" or (element.tag == "tr" and element.find(".//table") is None)


def _is_seen(element: _Element) -> bool:
    hidden = element.get("hidden") is not None or _HIDDEN.search(element.get("style", ""))
    return element.tag not in _UNSEEN and not hidden
