"""Which of the cells above a block head which of its columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from tieout.evidence.captions import is_remark
from tieout.evidence.headings import WORDING
from tieout.evidence.headings.entities import read_entity
from tieout.evidence.headings.periods import is_about_time, read_plan, read_times
from tieout.evidence.headings.scales import read_scales
from tieout.evidence.sheets.blocks import Block
from tieout.evidence.sheets.rows import Piece, Strip

_DEEPEST = 8
"""Lines of headings."""
_LONGEST_HEADING = 200


@dataclass(frozen=True)
class Head:
    """The lines above a block, sorted by what they belong to."""

    caption: Sequence[Strip]
    tiers: Sequence[Strip]
    """The lines of column headings, from the top."""
    lead: Sequence[Strip]
    """The lines between the headings and the first numbers."""


def read_head(block: Block) -> Head:
    above = [strip for strip in block.above if strip.pieces]
    table, start = block.body[0].line.table, len(above)
    while start and above[start - 1].line.table == table and not above[start - 1].line.paragraph:
        start -= 1
    over = [index for index in range(start, len(above)) if _over(above[index], block)]
    over = [index for index in over if not (len(above[index].pieces) == 1 and _leads(above[index]))]
    if not over:
        first = len(above)
        while first > max(start, len(above) - 2) and _leads(above[first - 1]):
            first -= 1
        return Head(above[:first], (), above[first:])
    low = high = _lowest(above, over, block)
    for index in range(low - 1, max(start - 1, low - _DEEPEST), -1):
        strip = above[index]
        if _over(strip, block) and not _stands_apart(strip, above[high : low + 1], block):
            high = index
        elif not all(is_remark(piece.text) for piece in strip.pieces):
            break
    return Head(above[:high], above[high : low + 1], above[low + 1 :])


def _leads(strip: Strip) -> bool:
    text = strip.pieces[0].text
    return text.endswith((":", "：")) and len(text.split()) < 8 and not is_remark(text)


def _over(strip: Strip, block: Block) -> list[Piece]:
    """The cells of a line that stand over the numbers. A title starts over the labels."""
    edge = block.spans[0].left
    labelled = max(
        (p.right for p in block.body[0].pieces if p.right < edge and p.is_wordy), default=1
    )
    return [
        piece
        for piece in strip.pieces
        if piece.left > min(labelled, edge - 1)
        and piece.right >= edge - 1
        and piece.left <= block.spans[-1].right + 1
        and len(piece.text) < _LONGEST_HEADING
        and not piece.is_dash
        and not WORDING["cell.unknown"].fullmatch(piece.text)
    ]


def _lowest(above: Sequence[Strip], over: Sequence[int], block: Block) -> int:
    """The last line of headings. Rows of words, such as "Auditor", may come before any number."""
    for upper, lower in pairwise(over):
        dated = sum(_is_dated(piece.text) for piece in _over(above[upper], block))
        unbroken = block.body[0].pieces[0].row - above[upper].pieces[0].row == len(above) - upper
        if unbroken and dated > _is_row(above[upper], block) and _is_row(above[lower], block):
            texts = [piece.text for piece in _over(above[lower], block)]
            sectioned = any(not is_remark(s.pieces[0].text) for s in above[upper + 1 : lower])
            if sectioned or all(text[0].isdigit() and not is_about_time(text) for text in texts):
                return upper
    return over[-1]


def _is_row(strip: Strip, block: Block) -> bool:
    first = strip.pieces[0]
    return first not in _over(strip, block) and not is_remark(first.text)


def _is_dated(text: str) -> bool:
    return read_times(text).dated


def _stands_apart(strip: Strip, tiers: Sequence[Strip], block: Block) -> bool:
    """Whether a line is a title, or a particular such as "Prepared, 2025-01-31"."""
    pieces = _over(strip, block)
    parted = tiers[0].pieces[0].row - strip.pieces[0].row > 1
    if strip.captions_form:
        return True
    relative = (WORDING.first("relative", p.text) for tier in tiers for p in _over(tier, block))
    if len(pieces) == 1 and _is_dated(pieces[0].text) and any(relative):
        return True
    if len(pieces) > 1:
        return parted and _is_row(strip, block) and not any(is_about_time(p.text) for p in pieces)
    text = pieces[0].text
    if not _is_row(strip, block):
        return bool(read_entity(text) or WORDING["cell.title"].search(text))
    below = read_times(" ".join(p.text for tier in tiers for p in _over(tier, block)))
    if _is_dated(text) and below.dated:
        return True
    return parted or (
        not is_about_time(text) and bool(WORDING["cell.particular"].search(strip.pieces[0].text))
    )


def assign(tiers: Sequence[Strip], block: Block) -> tuple[list[list[Piece]], list[Piece]]:
    """Each column's heading from top to bottom, and the cells that head no column."""
    columns: list[list[Piece]] = [[] for _ in block.spans]
    spare: list[Piece] = []
    worded = {p.left for strip in block.body for p in strip.pieces if not p.number}
    for strip in reversed(tiers):
        anchors = _anchors(_over(strip, block), block, worded)
        used = set()
        if not _speaks_for_all(anchors):
            texts = [" ".join(piece.text for piece in column) for column in columns]
            for piece, group in _groups(anchors, texts):
                used.add(piece.left)
                for column in group:
                    columns[column].insert(0, piece)
        spare[:0] = [piece for piece in strip.pieces if piece.left not in used]
    return columns, spare


def _anchors(pieces: Sequence[Piece], block: Block, worded: set[int]) -> list[tuple[Piece, range]]:
    """The columns that each cell is over. One over a gap goes to the next, if that is free."""
    taken = {column for piece in pieces for column in block.columns_of(piece)}
    anchors = []
    for piece in pieces:
        over = block.columns_of(piece)
        if not (over or piece.left in worded or WORDING["page.note_column"].match(piece.text)):
            near = (
                column
                for column in (over.start, over.start - 1)
                if 0 <= column < len(block.spans)
                and column not in taken
                and block.spans[column].left - 1 <= piece.right
                and piece.left <= block.spans[column].right + 1
            )
            # A column that is headed and left blank lends its heading to no other.
            spanning = len(pieces) < len(block.spans) or piece.slot.width > 1
            column = next(near, None)
            if column is not None and (spanning or not taken):
                over = range(column, column + 1)
                taken.add(column)
        if over:
            anchors.append((piece, over))
    return anchors


def _speaks_for_all(anchors: Sequence[tuple[Piece, range]]) -> bool:
    """Whether a line is only a note such as "(in millions)", wherever it is set."""
    if len(anchors) != 1:
        return False
    text = anchors[0][0].text
    remark = is_remark(text) and not is_about_time(text) and not _is_dated(text)
    return remark and bool(read_scales(text) or WORDING["note.remark"].search(text))


def _groups(
    anchors: Sequence[tuple[Piece, range]], below: Sequence[str]
) -> Iterator[tuple[Piece, list[int]]]:
    """The columns that each cell on a line heads, given the headings already found under it."""
    if not anchors:
        return
    named = [text for text in below if text]
    # Headings that repeat can be told apart only by what spans them.
    grouped = len(anchors) > 1 and len(set(named)) < len(named)
    shares = _partition([over for _, over in anchors], below)
    if any(len(over) > 1 for _, over in anchors):
        yield from ((piece, list(over)) for piece, over in anchors)
        return
    # "Actual" and "Budget" share out a line of years. A lone "Restated" is said of one year.
    shared = all(map(_is_dated, below)) and (
        anchors[0][1].start == 0 if len(anchors) > 1 else _may_span(anchors[0][0].text)
    )
    shared = shared or (len(anchors) == 1 and _titles_columns(anchors[0][0].text))
    for (piece, over), share in zip(anchors, shares, strict=True):
        spans = grouped or shared or _is_timely(piece.text)
        yield piece, _spread(piece, over.start, share, below, grouped=grouped) if spans else [*over]


def _is_timely(text: str) -> bool:
    times = read_times(text)
    lead_in = is_about_time(text) and not WORDING["cell.ordinal"].fullmatch(text)
    return bool(lead_in or times.lengths or times.days or times.years)


def _titles_columns(text: str) -> bool:
    """Whether a lone cell is a whole heading, such as "Payments due by period (in millions)"."""
    return len(text.split()) > 3 and bool(
        read_scales(text) or WORDING["cell.spanning"].search(text)
    )


def _may_span(text: str) -> bool:
    qualifies = read_plan(text) or WORDING.first("column_basis", text)
    return not (qualifies or is_remark(text) or WORDING["basis.as_reported"].search(text))


def _spread(
    piece: Piece, anchor: int, share: range, below: Sequence[str], *, grouped: bool
) -> list[int]:
    """Those columns of its share whose own headings it can complete, each told from the rest."""
    times = read_times(piece.text)
    only_dated = not (grouped or times.dated) and any(_is_dated(below[each]) for each in share)
    found = {below[anchor]: anchor}
    for column in sorted(share, key=lambda column: abs(column - anchor)):
        text = below[column]
        if text and not times.repeats(read_times(text)) and (_is_dated(text) or not only_dated):
            found.setdefault(text, column)
    return list(found.values())


def _partition(anchors: Sequence[range], below: Sequence[str]) -> list[range]:
    """Share out the columns: by the repeats in their headings, in equal parts, or by position."""
    count = len(below)
    repeats = [0]
    seen: set[str] = set()
    for column, text in enumerate(below):
        if text and text in seen:
            repeats.append(column)
            seen = set()
        seen.add(text)
    equal = list(range(0, count, count // len(anchors))) if count % len(anchors) == 0 else []
    # Over equal parts, each heading is placed alike.
    if len({over.start - start for over, start in zip(anchors, equal, strict=False)}) > 1:
        equal = []
    for starts in (repeats, equal):
        shares = [range(a, b) for a, b in pairwise((*starts, count))]
        if len(shares) == len(anchors) and all(
            over[0] in share and over[-1] in share
            for over, share in zip(anchors, shares, strict=True)
        ):
            return shares
    # A heading stands over the first of its columns, unless the first heading shows it is centred.
    centred = anchors[0].start > 0 and _is_dated(below[0])
    starts = [0]
    for over, following in pairwise(anchors):
        mirror = over.stop + over.start - starts[-1]
        starts.append(min(mirror, following.start) if centred else following.start)
    return [range(a, b) for a, b in pairwise((*starts, count))]
