"""A sheet's blocks, with their headings, labels and captions, put together as Tables."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median_low
from typing import cast

from tieout.evidence import numbers
from tieout.evidence.assembly import Amount, Entry, Heading, Parts, assemble, is_large
from tieout.evidence.captions import Caption, ScaleNote, is_remark, scale_note
from tieout.evidence.document import Table
from tieout.evidence.headings import WORDING
from tieout.evidence.headings.periods import is_about_time, read_times
from tieout.evidence.headings.scales import Scales, read_currency
from tieout.evidence.sheets.blocks import Block, find_blocks
from tieout.evidence.sheets.captions import read_caption, shared_note
from tieout.evidence.sheets.currencies import by_currency
from tieout.evidence.sheets.heads import Head, assign, read_head
from tieout.evidence.sheets.notation import Notation
from tieout.evidence.sheets.rows import Piece, Strip, read_strips
from tieout.evidence.sheets.sheet import Sheet
from tieout.evidence.sheets.stubs import Stub, is_aside, read_stubs
from tieout.evidence.sheets.tags import as_tagged
from tieout.ledger.figure import CellUnit

_LEAST_AMOUNT = 10


@dataclass(frozen=True)
class _Draft:
    block: Block
    tiers: Sequence[Strip]
    caption: Caption
    columns: Sequence[Sequence[Piece]]
    stubs: list[Stub]


def find_tables(sheet: Sheet, page: int, notation: Notation, subject: str | None) -> list[Table]:
    tables: list[Table] = []
    for draft in _drafts(read_strips(sheet, page, notation)):
        caption = replace(draft.caption, title=draft.caption.title or _name(sheet))
        for parts in by_currency(_parts(draft, caption, page, notation)):
            table = assemble(replace(parts, id=f"p{page}t{len(tables) + 1}"), subject)
            if table.rows:
                tables.append(as_tagged(table))
    return tables


def _name(sheet: Sheet) -> str:
    return "" if WORDING["cell.unnamed_sheet"].fullmatch(sheet.name) else sheet.name


def _drafts(strips: Sequence[Strip]) -> list[_Draft]:
    drafts: list[_Draft] = []
    blocks = [block for block in find_blocks(strips) if block.spans]
    general = None
    for block in blocks:
        head = read_head(block)
        general = (
            shared_note(head, first=not drafts and block.body[0].line.table is None) or general
        )
        last = drafts[-1] if drafts and _adjoins(drafts[-1].block, block, head) else None
        draft = _draft(block, head, last, final=block is blocks[-1])
        if general and not draft.caption.note:
            currency = draft.caption.currency or read_currency(general.money.text)
            draft = replace(draft, caption=replace(draft.caption, note=general, currency=currency))
        if last and _texts(last.columns) == _texts(draft.columns) and last.caption == draft.caption:
            last.stubs.extend(draft.stubs)
            drafts[-1] = replace(last, block=block)
        else:
            drafts.append(draft)
    return drafts


def _adjoins(before: Block, block: Block, head: Head) -> bool:
    """Whether only new headings, and no title, part a block from the one above it."""
    below = before.body[-1].pieces[0].row < block.body[0].pieces[0].row
    return below and all(is_remark(p.text) for s in head.caption for p in s.pieces)


def _texts(columns: Sequence[Sequence[Piece]]) -> list[list[str]]:
    return [[piece.text for piece in column] for column in columns]


def _draft(block: Block, head: Head, last: _Draft | None, *, final: bool) -> _Draft:
    tiers = head.tiers
    if last and last.block.body[0].line.table == block.body[0].line.table:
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
    return _Draft(block, tiers, caption, columns[first:], read_stubs(block, lead, spare, first))


def _corners(draft: _Draft | None) -> list[str]:
    return [strip.pieces[0].text for strip in draft.tiers] if draft else []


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


def _parts(draft: _Draft, caption: Caption, page: int, notation: Notation) -> Parts:
    entries = [
        Entry(stub.item(), stub.pieces, [p and _amount(p, stub) for p in stub.numbers])
        for stub in draft.stubs
    ]
    columns = [
        [amount for entry in entries if entry.amounts and (amount := entry.amounts[index])]
        for index in range(len(draft.columns))
    ]
    usual = min((median_low(a.places for a in column) for column in columns if column), default=0)
    beside_amounts = any(column[0].unit != "percent" for column in columns if column)
    percents = [_is_percentages(column, beside_amounts=beside_amounts) for column in columns]
    headings = [
        Heading(
            pieces,
            "percent" if percent else _unit(pieces, amounts, usual),
            scale_note(pieces),
        )
        for pieces, amounts, percent in zip(draft.columns, columns, percents, strict=True)
    ]
    if any(read_currency(heading.text) for heading in headings):
        headings = [_counted(*column) for column in zip(headings, columns, strict=True)]
    dated = any(read_times(phrase.text).dated for phrase in caption.time)
    if dated and len(headings) == 1 and WORDING["time.neutral"].fullmatch(headings[0].text):
        headings = [headings[0]._replace(phrases=[*caption.time, *headings[0].phrases])]
        caption = replace(caption, time=())
    return Parts("", page, caption, headings, entries, day_first=notation.day_first)


def _counted(heading: Heading, amounts: Sequence[Amount]) -> Heading:
    """Beside "Revenue ($)", a column of whole numbers headed "Orders" is no money."""
    text = heading.text
    monetary = (
        read_currency(text)
        or _named_unit(text)
        or _is_amount(text)
        or read_times(text).dated
        or WORDING["time.comparison"].search(text)
        or any(amount.sign or amount.places for amount in amounts)
    )
    counts = text.endswith("s") and not (monetary or heading.unit or heading.note)
    return heading._replace(unit="number") if counts else heading


def _amount(piece: Piece, stub: Stub) -> Amount:
    assert piece.number
    value, sign, unit, scaled = piece.number
    slot, note = piece.slot, None
    if scaled:
        power = int(WORDING.first("scale_in_cell", piece.text) or 0)
        note = ScaleNote(Scales(power, power), piece, piece)
    elif stub.measure:
        note = scale_note([stub.measure])
        named = _named_unit(stub.measure.text)
        unit = unit or (None if named == "money" else named)
        sign = sign or (stub.measure.text if read_currency(stub.measure.text) else None)
    places = numbers.places(value) if slot.places is None else slot.places
    # A sheet's arithmetic leaves decimals that say nothing of what a number counts.
    if scaled or (places > 1 and abs(float(value)) >= _LEAST_AMOUNT and _is_amount(stub.label)):
        places = 0
    return Amount(piece, value, places, sign, unit, note, slot.tag, slot.abridged)


def _is_amount(label: str) -> bool:
    return bool(WORDING["row.amount"].search(label))


def _is_percentages(column: Sequence[Amount], *, beside_amounts: bool) -> bool:
    """A column of percentages may print the sign only at its top and foot."""
    if not column or column[0].unit != "percent":
        return False
    if not (beside_amounts or column[-1].unit == "percent"):
        return False
    return not any(a.sign or is_large(a) for a in column if a.unit != "percent") and not any(
        isinstance(a.printed, Piece) and a.printed.slot.typed for a in column
    )


def _named_unit(text: str) -> CellUnit | None:
    return cast("CellUnit | None", WORDING.first("column_unit", text))


def _unit(pieces: Sequence[Piece], amounts: Sequence[Amount], usual: int) -> CellUnit | None:
    """What a column counts, if its heading or the look of its numbers sets it apart."""
    heading = " ".join(WORDING["cell.exception"].sub("", piece.text) for piece in pieces)
    unit = _named_unit(heading)
    if unit == "money":
        return None
    if unit in ("shares", "number") and any(amount.sign for amount in amounts):
        return None
    if unit or not amounts or read_times(heading).dated or any(map(is_large, amounts)):
        return unit
    # Whatever is so finely printed, the table's scale is not meant for it.
    fine = min(amount.places for amount in amounts) > max(1, usual)
    return "number" if fine and not scale_note(pieces) else None
