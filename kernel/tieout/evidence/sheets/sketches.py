"""A sheet's blocks with their headings, labels and captions, and what each takes from the last."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tieout.evidence.captions import Caption, ScaleNote, is_remark, is_sentence
from tieout.evidence.headings import WORDING
from tieout.evidence.headings.periods import is_about_time, read_times
from tieout.evidence.headings.scales import read_currency
from tieout.evidence.sheets.blocks import Block, find_blocks
from tieout.evidence.sheets.captions import read_caption, shared_note
from tieout.evidence.sheets.heads import Head, assign, read_head
from tieout.evidence.sheets.rows import Piece, Strip
from tieout.evidence.sheets.stubs import Stub, is_aside, read_stubs


@dataclass(frozen=True)
class Sketch:
    block: Block
    tiers: Sequence[Strip]
    caption: Caption
    columns: Sequence[Sequence[Piece]]
    stubs: list[Stub]
    runs_on: bool = False


def read_sketches(
    strips: Sequence[Strip], before: Sketch | None, general: ScaleNote | None
) -> list[Sketch]:
    """`before` is the last table on the page before, which the first here may go on with."""
    sketches: list[Sketch] = []
    blocks = [block for block in find_blocks(strips) if block.spans]
    for block in blocks:
        head = read_head(block)
        general = (
            shared_note(head, first=not sketches and block.body[0].line.table is None) or general
        )
        last = sketches[-1] if sketches and _adjoins(sketches[-1].block, block, head) else None
        sketch = _sketch(block, head, last, final=block is blocks[-1])
        if before and not sketches and _runs_on(before, sketch, head):
            sketch = replace(_sketch(block, head, before, final=False), runs_on=True)
        if general and not sketch.caption.note:
            currency = sketch.caption.currency or read_currency(general.money.text)
            sketch = replace(
                sketch, caption=replace(sketch.caption, note=general, currency=currency)
            )
        if (
            last
            and _texts(last.columns) == _texts(sketch.columns)
            and last.caption == sketch.caption
        ):
            last.stubs.extend(sketch.stubs)
            sketches[-1] = replace(last, block=block)
        else:
            sketches.append(sketch)
    return sketches


def _adjoins(before: Block, block: Block, head: Head) -> bool:
    """Whether only new headings, and no title, part a block from the one above it."""
    below = before.body[-1].pieces[0].row < block.body[0].pieces[0].row
    return below and all(is_remark(p.text) for s in head.caption for p in s.pieces)


def _runs_on(before: Sketch, sketch: Sketch, head: Head) -> bool:
    """Whether a page's first table has the columns of the last one, and no title of its own."""
    if len(before.columns) != len(sketch.columns) or not any(before.columns):
        return False
    if any(sketch.columns) and _texts(sketch.columns) != _texts(before.columns):
        return False
    if any(WORDING["page.continued"].search(strip.line.text) for strip in head.caption):
        return sketch.caption.title.partition("(")[0].strip() in before.caption.title
    ended = any(is_sentence(strip.pieces) for strip in before.block.below if strip.pieces)
    return not ended and sketch.caption.title in ("", before.caption.title)


def _texts(columns: Sequence[Sequence[Piece]]) -> list[list[str]]:
    return [[piece.text for piece in column] for column in columns]


def _sketch(block: Block, head: Head, last: Sketch | None, *, final: bool) -> Sketch:
    tiers = head.tiers
    if last and _in_one_grid(last.block, block):
        tiers = _completed(tiers, last.tiers, block)
    columns, spare = assign(tiers, block)
    if last and not tiers and len(last.columns) == len(columns):
        columns = list(map(list, last.columns))
    first = _first_values(block, columns)
    spare = [*spare, *(piece for column in columns[:first] for piece in column)]
    caption = read_caption(block, head, spare, last=final)
    corner = [p for p in spare[-1:] if p.left <= 1 and p.text == caption.title]
    if last:
        caption = _inheriting(caption, last.caption)
    lead = [s for s in head.lead if not all(is_aside(piece.text) for piece in s.pieces)]
    if corner and caption.title != corner[0].text and corner[0].text not in _corners(last):
        lead.insert(0, Strip(tiers[-1].line, corner, ()))
    return Sketch(block, tiers, caption, columns[first:], read_stubs(block, lead, spare, first))


def _in_one_grid(one: Block, other: Block) -> bool:
    first, second = one.body[0], other.body[0]
    return first.line.table == second.line.table and first.pieces[0].page == second.pieces[0].page


def _corners(sketch: Sketch | None) -> list[str]:
    return [strip.pieces[0].text for strip in sketch.tiers] if sketch else []


def _completed(own: Sequence[Strip], earlier: Sequence[Strip], block: Block) -> list[Strip]:
    """Headings in the middle of a table may give only the line that changes."""

    def said(strip: Strip) -> str:
        return " ".join(piece.text for piece in strip.pieces if block.columns_of(piece))

    def width(strip: Strip) -> int:
        return sum(bool(block.columns_of(piece)) for piece in strip.pieces)

    times = read_times(" ".join(map(said, own)))
    if any(width(strip) > 1 for strip in own):
        over = [
            strip
            for strip in earlier
            if not (each := read_times(said(strip))).dated and (each.days or each.lengths)
        ]
        return [*(s for s in over if times.dated and not times.repeats(read_times(said(s)))), *own]
    if own and len(block.spans) == 1:
        return list(own)
    kept = [s for s in earlier if not own or width(s) > 1 or is_about_time(said(s))]
    return [*own, *(s for s in kept if not times.repeats(read_times(said(s))))]


def _inheriting(own: Caption, earlier: Caption) -> Caption:
    def same(one: ScaleNote | None, other: ScaleNote | None) -> bool:
        return one is None or (other is not None and one.money.text == other.money.text)

    repeated = [phrase.text for phrase in own.time] == [phrase.text for phrase in earlier.time]
    return Caption(
        title=own.title if WORDING["cell.title"].search(own.title) else earlier.title or own.title,
        entity=own.entity or earlier.entity,
        time=earlier.time if repeated or not own.time else own.time,
        note=earlier.note if same(own.note, earlier.note) else own.note,
        currency=own.currency or earlier.currency,
    )


def _first_values(block: Block, columns: Sequence[Sequence[Piece]]) -> int:
    """Count the leading columns whose numbers label the rows: years, codes and notes."""
    unlabelled = not any(strip.pieces[0].is_wordy for strip in block.body[:1])
    for index, column in enumerate(columns[:-1]):
        heading = " ".join(piece.text for piece in column)
        cells = (p for s in block.body for p in s.numbers if index in block.columns_of(p))
        if read_times(heading).dated or not (
            WORDING["cell.key_column"].fullmatch(heading)
            or (column and WORDING["page.note_column"].match(column[-1].text))
            or ((unlabelled or not heading) and all(piece.may_be_year for piece in cells))
        ):
            return index
    return len(columns) - 1
