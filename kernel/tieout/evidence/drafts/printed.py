"""The blocks of a PDF, told apart by the spacing and size of its lines."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median

from tieout.errors import InputError
from tieout.evidence.drafts.wrapping import joined, opens_item
from tieout.evidence.numbers import CURRENCY_SIGNS, is_year
from tieout.evidence.pdf.grids import without_furniture
from tieout.evidence.pdf.lines import Line, Phrase, read_lines
from tieout.evidence.pdf.opening import loaded, opened
from tieout.evidence.pdf.words import read_words
from tieout.ledger.papers import Block

MAX_PAGES = 300
_LARGER = 1.08
_WIDER_LEADING = 1.25
_LOOSEST_LEADING = 2.5
"""In ems: a little over double spacing."""
_COLUMN_GAP = 1.2
"""In ems: wider than a space in justified text."""
_MOST_BETWEEN = 3
_STOPS = (".", "。", "!", "?", ":", "：")


def printed_blocks(data: bytes, name: str) -> list[Block]:
    lines = _lines(data, name)
    body = median(line.size for line in lines for _ in line.words) if lines else 0
    blocks: list[Block] = []
    for number, (is_table, run) in enumerate(_runs(lines), 1):
        blocks += _rows(run, number) if is_table else _paragraphs(run, body)
    return blocks


def _lines(data: bytes, name: str) -> list[Line]:
    lines: list[Line] = []
    with opened(data, name) as pdf:
        if len(pdf) > MAX_PAGES:
            raise InputError(f"{name} is over the limit of {MAX_PAGES} pages for a draft.")
        for page in range(1, len(pdf) + 1):
            with loaded(pdf, page) as sheet:
                words = read_words(sheet)
                if not words and any(sheet.get_objects()):
                    raise InputError(
                        f"Page {page} of {name} is a picture, so its numbers cannot be checked. "
                        "Give the draft as it was written, or as a PDF with text."
                    )
            lines += without_furniture(read_lines(words, page))
    return lines


def _runs(lines: Sequence[Line]) -> Iterator[tuple[bool, list[Line]]]:
    """Tables and the prose between them. Narrow lines between rows are headings or wrapped."""
    in_table = [len(_cells(line)) > 1 for line in lines]
    for above, below in pairwise([at for at, is_row in enumerate(in_table) if is_row]):
        between, cells = lines[above + 1 : below], _cells(lines[below])
        heads_anew = bool(lines[above].entries) and _has_only_years(lines[below])
        edge = max(cells[1].left, _cells(lines[above])[1].left)
        narrow = all(
            line.words[-1].right < edge or line.words[0].left > cells[0].right for line in between
        )
        if 0 < len(between) <= _MOST_BETWEEN and narrow and not heads_anew:
            in_table[above:below] = [True] * (below - above)
    for is_table, run in groupby(zip(in_table, lines, strict=True), lambda pair: pair[0]):
        yield is_table, [line for _, line in run]


def _has_only_years(line: Line) -> bool:
    """Whether it has no amount, and so may head columns."""
    return all(is_year(entry.phrase.text) for entry in line.entries) and not any(
        cell.text[0] in "$€£¥(" and cell.text[1:2].isdigit() for cell in _cells(line)[1:]
    )


def _cells(line: Line) -> list[Phrase]:
    """A bullet stays with its text, and a currency sign with its number."""
    cells = [line.phrases[0]]
    for phrase in line.phrases[1:]:
        last = cells[-1]
        close = phrase.left - last.right < _COLUMN_GAP * line.size and not line.entries
        leads = last.text in CURRENCY_SIGNS or (len(cells) == 1 and _is_bullet(last.text))
        if close or leads or phrase.text in ("%", ")", ")%"):
            cells[-1] = Phrase(line.page, last.words + phrase.words)
        else:
            cells.append(phrase)
    return cells


def _is_bullet(text: str) -> bool:
    return len(text) < 5 and (opens_item(f"{text} ") or not any(map(str.isalnum, text)))


def _rows(lines: Sequence[Line], table: int) -> Iterator[Block]:
    rows = [_cells(line) for line in lines]
    most = max(map(len, rows))
    full = [row for row in rows if len(row) == most]
    columns = [
        (min(cell.left for cell in cells), max(cell.right for cell in cells))
        for cells in zip(*full, strict=True)
    ]
    laid: list[list[str]] = []
    for row in rows:
        texts: list[list[str]] = [[] for _ in columns]
        for cell in row:
            overlaps = [min(right, cell.right) - max(left, cell.left) for left, right in columns]
            first = next((at for at, overlap in enumerate(overlaps) if overlap > 0), None)
            texts[overlaps.index(max(overlaps)) if first is None else first].append(cell.text)
        cells = [" ".join(each) for each in texts]
        if laid and _wraps(laid[-1], cells):
            pairs = zip(laid.pop(), cells, strict=True)
            cells = [joined([*filter(None, pair)] or [""]) for pair in pairs]
        laid.append(cells)
    return (Block(cells=tuple(cells), table=table) for cells in laid)


def _wraps(above: Sequence[str], cells: Sequence[str]) -> bool:
    """Whether two lines are one row, whose label goes on in lower case."""
    one_has_amounts = any(above[1:]) != any(cells[1:])
    return bool(above[0]) and cells[0][:1].islower() and cells[0][1:2].islower() and one_has_amounts


def _paragraphs(run: Sequence[Line], body: float) -> Iterator[Block]:
    margin = max(line.words[-1].right for line in run)
    steps = [b.baseline - a.baseline for a, b in pairwise(run) if a.page == b.page]
    leading = min(max(min(steps, default=body), body) * _WIDER_LEADING, _LOOSEST_LEADING * body)
    paragraphs = [[run[0]]]
    for last, line in pairwise(run):
        if _continues(last, line, margin, leading):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    for each in paragraphs:
        text = joined([line.text for line in each])
        yield Block(cells=(text,), heading=each[0].size > _LARGER * body)


def _continues(last: Line, line: Line, margin: float, leading: float) -> bool:
    sizes = sorted((last.size, line.size))
    if sizes[1] > _LARGER * sizes[0] or opens_item(line.text):
        return False
    if last.page == line.page and line.baseline - last.baseline > leading:
        return False
    if line.text[0].islower() and not last.text.endswith(_STOPS):
        return True
    # A line was ended on purpose if the next one's first word would have fitted on it.
    first = line.words[0]
    width = first.right - first.left if first.text.isascii() else 8 * line.size
    return last.words[-1].right + width + 4 * line.size > margin
