"""HTML, whose addresses are paths to a cell or a block, and in a <pre> a range of a line too."""

import re
from collections.abc import Iterator
from itertools import islice

from lxml import etree, html
from lxml.etree import _Element

from tieout.errors import CheckError
from tieout.figures.verifier.formats.opening import (
    decoded,
    follow,
    is_footnote,
    joined,
    reading_as,
    span,
)
from tieout.figures.verifier.formats.text import add_lines
from tieout.figures.verifier.formats.xbrl import Tags
from tieout.figures.verifier.grid import Finder, Grid, Row, Spot

_BLOCKS = frozenset({
    "address", "article", "aside", "blockquote", "body", "br", "caption", "center", "dd", "div",
    "dl", "dt", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6",
    "header", "hr", "html", "li", "main", "nav", "ol", "p", "pre", "section", "table", "td", "th",
    "tr", "ul",
})  # fmt: skip
_OF_TABLES = ("tr", "td", "th")
_UNSEEN = frozenset(["head", "script", "style", "template", "noscript", "select", "svg"])
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_RAISED = re.compile(r"vertical-align\s*:\s*super|(?<![\w-])top\s*:\s*-", re.IGNORECASE)
_STRUCK = "line-through"
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_CLASS = re.compile(r"(?:^|[,;]|<!--)\s*(\w*\.[\w-]+)\s*(?=,|$)")
_MOST_IN_A_MARK = 9
_MAX_SPAN, _MAX_COLUMNS = 1_000, 2_000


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
        self._rules = _class_rules(root)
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
        if element.tag in _OF_TABLES and element in self._spots:
            return self._spots[element]
        inside = [spot for each in element.iter() for spot in self._spots.get(each, ())]
        around = (self._spots.get(each, []) for each in element.iterancestors(*_BLOCKS))
        return inside or (next(around, []) if element.tag not in _BLOCKS else [])

    def _read(self) -> None:
        blocks: list[_Element] = []
        words: list[str] = []
        for each in self._flow(self._root, whole_rows=True):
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
                self._add_rows(element)

    def _add_rows(self, first: _Element) -> None:
        """Where a tag is never closed, the parser puts the later cells and rows inside it."""
        lines: list[list[_Element]] = []
        for each in first.iter(*_OF_TABLES):
            lines += [[]] * (each.tag == "tr")
            lines[-1].append(each)
        for line, *cells in lines:
            if self._is_seen(line):
                self._add_row(line, cells)

    def _add_row(self, line: _Element, cells: list[_Element]) -> None:
        table = next(line.iterancestors("table"), None)
        reaching = self._reaching.setdefault(table, {})
        row, top, left = Row(line if table is None else table), len(self.rows), 0
        for cell in filter(self._is_seen, cells):
            while reaching.get(left, -1) >= top:
                left += 1
            right = left + span(cell.get("colspan"), _MAX_SPAN) - 1
            bottom = top + span(cell.get("rowspan"), _MAX_SPAN) - 1
            if right > _MAX_COLUMNS:
                raise CheckError(f"a table has over {_MAX_COLUMNS:,} columns.")
            if bottom > top:
                reaching.update(dict.fromkeys(range(left, right + 1), bottom))
            flow = self._flow(cell)
            parts = (each.replace("\n", " ") if isinstance(each, str) else "\n" for each in flow)
            if text := joined("".join(parts)):
                spot = Spot(text, top, bottom, left, right, tags=self._tags.within(cell))
                self._spots[cell] = [spot]
                row.spots.append(spot)
            left = right + 1
        self.rows.append(row)

    def _flow(
        self, root: _Element, *, whole_rows: bool = False
    ) -> Iterator[str | tuple[str, _Element]]:
        """The text that is seen, and each block's start and end. Rows and <pre> may come whole."""
        walk = etree.iterwalk(root, events=("start", "end", "comment", "pi"))
        skipped, last = None, ""
        for event, element in walk:
            if event == "start":
                is_later = not whole_rows and element is not root and element.tag in _OF_TABLES
                is_seen = not is_later and self._is_seen(element) and self._is_said(element, last)
                if not is_seen or (whole_rows and _is_whole(element)):
                    walk.skip_subtree()
                    skipped = element
                    yield ("whole", element) if is_seen else ""
                    continue
            if event in ("start", "end") and element is not skipped and element.tag in _BLOCKS:
                yield event, element
            if text := element.text if event == "start" else element is not root and element.tail:
                yield (last := text)

    def _is_said(self, element: _Element, before: str) -> bool:
        """Not if it is struck out, or is a link to a footnote that would lengthen a number."""
        if element.tag == "a" and before[-1:].isdigit():
            return not is_footnote("".join(map(str, islice(element.itertext(), _MOST_IN_A_MARK))))
        return element.tag not in ("del", "s", "strike") and _STRUCK not in self._style(element)

    def _style(self, element: _Element) -> str:
        classes = element.get("class", "").lower().split()
        ruled = (self._rules.get(f"{of}.{n}", "") for n in classes for of in ("", element.tag))
        return ";".join([*ruled, element.get("style", "")]).lower()

    def _is_seen(self, element: _Element) -> bool:
        """A raised footnote mark counts as unseen, or it would pass for a number's last digit."""
        tag, style = str(element.tag), self._style(element)
        if tag in _UNSEEN or tag.endswith(":header") or element.get("hidden") is not None:
            return False
        if (tag == "sup" or _RAISED.search(style)) and tag not in _BLOCKS:
            inside = list(islice(element.iter("*"), _MOST_IN_A_MARK))
            text = "".join(each.text or "" for each in inside)
            if is_footnote(text) and not any("nonfraction" in str(each.tag) for each in inside):
                return False
        return not _HIDDEN.search(style)


def _class_rules(root: _Element) -> dict[str, str]:
    """The style sheets' declarations by selector, outside any block such as `@media print`."""
    rules: dict[str, str] = {}
    for sheet in root.iter("style"):
        depth = 0
        for piece in _COMMENT.sub("", sheet.text or "").lower().split("}"):
            selectors, *blocks = piece.split("{")
            matters = _HIDDEN.search(piece) or _RAISED.search(piece) or _STRUCK in piece
            if depth == 0 and len(blocks) == 1 and matters:
                rules |= dict.fromkeys(_CLASS.findall(selectors), blocks[0])
            depth = max(0, depth + len(blocks) - 1)
    return rules


def _is_whole(element: _Element) -> bool:
    """A row that holds a table only lays out the page."""
    return element.tag == "pre" or (element.tag == "tr" and element.find(".//table") is None)
