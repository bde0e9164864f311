"""Markdown and plain text, whose addresses are a line and a range of it: L14:20-26."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from tieout.errors import CheckError
from tieout.figures.verifier.formats.opening import decoded
from tieout.figures.verifier.grid import Finder, Grid, Row, Spot

_ADDRESS = re.compile(r"L([1-9][0-9]{0,7}):([0-9]{1,8})-([0-9]{1,8})")
_RULE = re.compile(r"[\s|:+=_-]*")
_PIPED = re.compile(r"(?:\\.|[^|])*\|?")
_TABBED = re.compile(r"[^\t]*\t?")
_SPACED = re.compile(r"(?:(?!\.{3}|(?:\. ){3})\S|(?<=[$€£¥]) +(?=\S)|(?<=\S) (?=[^\s$])(?!\. \.))+")
"""Words with single spaces between, up to a dot leader or a currency sign."""
_MARKUP = re.compile(
    r"\\(?P<escaped>[^\w\s])|!?\[(?P<link>[^\[\]]*)\]\([^()]*\)|<sup>[^<]*</sup>|\[\^\w+\]"
    r"|</?[a-z][^<>]*>|[*`]+|~~|(?<![^\W_])_+|_+(?![^\W_])|^\s*(?:#{1,6}|>+|[-+])\s"
)


def read_text(data: bytes) -> Grid:
    rows: list[Row] = []
    return Grid(rows, add_lines(rows, decoded(data)))


def read_markdown(data: bytes) -> Grid:
    rows: list[Row] = []
    return Grid(rows, add_lines(rows, decoded(data), _unmarked))


def add_lines(rows: list[Row], text: str, shown: Callable[[str], str] = str) -> Finder:
    """Add a row for each line. Its columns count cells if it has any, and otherwise characters."""
    first, table = len(rows), len(rows)
    ranges: list[list[tuple[int, int]]] = []
    for top, line in enumerate(text.splitlines(), first):
        pieces = [] if _RULE.fullmatch(line) else list(_pieces(line))
        kept = [(piece, " ".join(shown(piece[0]).split())) for piece in pieces]
        kept = [(piece, words) for piece, words in kept if words]
        spots = [Spot(words, top, top, *columns) for (_, _, columns), words in kept]
        is_prose = len(pieces) == 1 and not line[0].isspace()
        rows.append(Row(None if is_prose else table, spots, ragged="|" not in line))
        ranges.append([extent for (_, extent, _), _ in kept])

    def find(at: str) -> Iterable[Spot]:
        address = _ADDRESS.fullmatch(at)
        if address is None:
            raise CheckError(f"{at[:100]!r} is not a range of a line.")
        line, start, end = map(int, address.groups())
        if line > len(ranges):
            return []
        pairs = zip(rows[first + line - 1].spots, ranges[line - 1], strict=True)
        met = [spot for spot, (left, right) in pairs if left < end and start < right]
        whole = " ".join(spot.text for spot in met)
        return [replace(met[0], text=whole, right=met[-1].right)] if met else []

    return find


def _pieces(line: str) -> Iterator[tuple[str, tuple[int, int], tuple[int, int]]]:
    """Each piece's text, its range in the line, and its first and last column."""
    if "|" in line or "\t" in line.strip():
        pattern, separator = (_PIPED, "|") if "|" in line else (_TABBED, "\t")
        start = re.match(r"\s*\||", line)
        for column, cell in enumerate(pattern.finditer(line, start.end() if start else 0)):
            text = cell[0].removesuffix(separator)
            yield text, (cell.start(), cell.start() + len(text)), (column, column)
        return
    column = since = 0
    for piece in _SPACED.finditer(line):
        column += _width(line[since : piece.start()])
        since = piece.start()
        if piece[0].strip(". "):
            yield piece[0], piece.span(), (column, column + _width(piece[0]) - 1)


def _width(text: str) -> int:
    """A Chinese character takes two columns."""
    return len(text) + sum(unicodedata.east_asian_width(each) in "WF" for each in text)


def _unmarked(text: str) -> str:
    spaced = re.sub(r"<br ?/?>", " ", text)
    return html.unescape(_MARKUP.sub(lambda sign: sign["escaped"] or sign["link"] or "", spaced))
