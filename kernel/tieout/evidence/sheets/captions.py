"""Which of the text around a block is its caption."""

import re
from collections.abc import Iterable, Iterator, Sequence

from tieout.evidence.captions import (
    Caption,
    ScaleNote,
    caption_start,
    is_note_below,
    is_remark,
    is_sentence,
    last_entity,
    read_title,
    scale_asides,
    scale_note,
    stated_currency,
)
from tieout.evidence.headings import WORDING
from tieout.evidence.headings.periods import is_about_time
from tieout.evidence.headings.plans import titled_plan
from tieout.evidence.headings.scales import read_currency, read_scales
from tieout.evidence.sheets.blocks import Block
from tieout.evidence.sheets.heads import Head
from tieout.evidence.sheets.rows import Piece, Strip

_NEAR = 4
"""Paragraphs, in a document that has many tables."""
_LONGEST_TITLE = 300
_SENTENCE_END = re.compile(r"(?<=[a-z)][.!?]) (?=[A-Z])|(?<=。)")


def read_caption(block: Block, head: Head, spare: Sequence[Piece], *, last: bool) -> Caption:
    """`spare` are the cells among the headings that head no column of numbers."""
    above = [[part for piece in s.pieces for part in _parted(piece)] for s in head.caption]
    lines = above[caption_start(above) :]
    stub = [part for piece in spare for part in _parted(piece)]
    named = [*(piece for line in lines for piece in line), *stub]
    lead = [piece for strip in head.lead for piece in strip.pieces if is_remark(piece.text)]
    # A row that dates only the rows under it says nothing of the rest.
    dates_again = any(
        len(strip.pieces) == 1 and not strip.numbers and is_about_time(strip.pieces[0].text)
        for strip in block.body
    )
    titles = _titles(lines, above if block.body[0].line.table is None else lines)
    leading = [p for line in titles for p in line if not is_sentence([p]) or _leads_in(p.text)]
    beside = [piece for piece in stub if piece.left <= 1 or _is_more_than_a_name(piece.text)]
    timed = [*leading, *beside, *(() if dates_again else lead)]
    time = {part.text: part for piece in timed if (part := _time_in(piece))}
    printed = (*_pieces(head.caption[-2:]), *spare)
    note = (
        scale_note([piece for piece in printed if len(_parted(piece)) > 1])
        or scale_note([*_on_scale(named), *lead])
        or _note_elsewhere(block, head, last=last)
    )
    currency = stated_currency([*_on_scale(named), *named, *lead], note) or _currency_in(named)
    corner = [p for p in stub if p.left <= 1 and not WORDING["cell.corner"].fullmatch(p.text)]
    title = read_title(titles, corner[:1])
    cornered = corner[0].text if corner else ""
    if cornered not in title and (WORDING["cell.title"].search(cornered) or titled_plan(cornered)):
        title = f"{title}\n{cornered}".strip()
    return Caption(title, last_entity(named), tuple(time.values()), note, currency)


def _is_more_than_a_name(heading: str) -> bool:
    return is_remark(heading) and not WORDING["cell.time_column"].fullmatch(heading)


def _currency_in(pieces: Sequence[Piece]) -> str | None:
    """A currency that is given with no scale: "Currency: EUR", "Sales (in euros)"."""
    found = (WORDING["cell.stated_currency"].search(piece.text) for piece in pieces)
    return read_currency(" ".join(match[0] for match in found if match))


def _titles(
    lines: Sequence[Sequence[Piece]], paragraphs: Sequence[Sequence[Piece]]
) -> list[Sequence[Piece]]:
    """Of paragraphs, only the sentence that leads in to the table is its title."""
    lines = [
        line
        for line in lines
        if len(line) < 2 or not WORDING["cell.particular"].match(line[0].text)
    ]
    prose = [index for index, line in enumerate(lines) if is_sentence(line)]
    if not prose:
        return list(lines)
    heading = [line for line in lines[: prose[-1]][-1:] if not is_sentence(line)]
    sentences = [
        line[0].part(text[:_LONGEST_TITLE].strip())
        for line in paragraphs
        if is_sentence(line)
        for text in _SENTENCE_END.split(line[0].text)
        if text.strip()
    ]
    leading = [piece for piece in sentences if _leads_in(piece.text)] or sentences
    return [*heading, leading[-1:], *lines[prose[-1] + 1 :]]


def _leads_in(sentence: str) -> bool:
    return bool(WORDING["cell.lead_in"].search(sentence))


def _parted(piece: Piece) -> list[Piece]:
    """Part a title from the units that EDGAR appends to it."""
    ending = WORDING["note.rendered"].search(piece.text[-_LONGEST_TITLE:])
    if ending is None or not ending[0].strip(" -"):
        return [piece]
    return [piece.part(piece.text.removesuffix(ending[0])), piece.part(ending[0].strip())]


def _on_scale(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """What each cell or paragraph says of scale. "Rose by $2 million" says nothing of it."""
    for piece in pieces:
        text = piece.text
        if is_remark(text) or (len(text.split()) < 12 and not is_sentence([piece])):
            yield piece
            continue
        stated = (match[0] for match in WORDING["note.stated"].finditer(text))
        found = next(scale_asides(text), None) or next(filter(read_scales, stated), None)
        if found:
            yield piece.part(found)


def _time_in(piece: Piece) -> Piece | None:
    """The part of a cell that gives the time, between any title and any scale."""
    if len(piece.text) > _LONGEST_TITLE:
        return None
    for match in WORDING["time.part_of_title"].finditer(piece.text):
        text = match[1].strip(" :")
        if is_about_time(text):
            return piece.part(text)
    return None


def _note_elsewhere(block: Block, head: Head, *, last: bool) -> ScaleNote | None:
    """A scale in the paragraphs further up, or else below the table."""
    alone = block.body[0].line.table is None
    reach = None if alone else _NEAR
    above = _pieces(head.caption[::-1])
    below = _pieces([strip for strip in block.below if strip.pieces][:reach])
    if not (alone and last):
        # What follows may be the caption of the next table.
        ends = block.body[-1].pieces[0].row
        below = [piece for piece in below[:1] if piece.row == ends + 1 and _is_note(piece)]
        below = [piece for piece in below if last or is_sentence([piece]) or not alone]
    notes = (scale_note([piece]) for piece in _on_scale([*above, *below]))
    return next(filter(None, notes), None)


def _is_note(piece: Piece) -> bool:
    return len(piece.text) < _LONGEST_TITLE and is_note_below(piece.text)


def _pieces(strips: Sequence[Strip]) -> list[Piece]:
    return [piece for strip in strips for piece in strip.pieces]


def cover_note(strips: Sequence[Strip]) -> ScaleNote | None:
    """A scale that a workbook's cover states for everything in it."""
    general = (piece for piece in _pieces(strips) if WORDING["note.general"].search(piece.text))
    return scale_note(list(_on_scale(general)))


def shared_note(head: Head, *, first: bool) -> ScaleNote | None:
    """A scale for the tables below too: one that says so, or stands over a sheet's first title."""
    pieces = _pieces(head.caption)
    running = _pieces([strip for strip in head.caption if strip.line.running])
    for index, piece in enumerate(pieces):
        general = piece in running or WORDING["note.general"].search(piece.text)
        if not (general or (first and _is_note(piece))):
            continue
        note = scale_note(list(_on_scale([piece])))
        if note and (general or read_title([pieces[index + 1 : index + _NEAR]], ())):
            return note
    return None
