"""A caption, headings and labelled rows of numbers, in any format, put together as a Table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tieout.evidence.captions import Caption, Printed, ScaleNote, label_note, scale_asides
from tieout.evidence.document import Cell, Column, Row, Table
from tieout.evidence.headings import WORDING
from tieout.evidence.headings.bases import column_bases, row_bases
from tieout.evidence.headings.entities import same_entity
from tieout.evidence.headings.periods import read_period, read_periods, read_times
from tieout.evidence.headings.plans import column_plans
from tieout.evidence.headings.scales import read_currency
from tieout.evidence.headings.units import Look, read_units
from tieout.evidence.outline import Item, sections
from tieout.ledger.figure import Basis, CellUnit, Tag

_LARGE = 4
"""Digits before the point, in a number that is no amount per share however finely printed."""


class Amount(NamedTuple):
    printed: Printed
    value: str
    places: int
    """As shown."""
    sign: str | None = None
    """Its currency sign."""
    unit: CellUnit | None = None
    """What its own text says, as "%" does."""
    note: ScaleNote | None = None
    """A scale in its own cell, or beside it."""
    tag: Tag | None = None
    in_full: bool = False
    """The file stores it whole, and the notes on scale speak only of how it is shown."""
    shown_scale: int | None = None
    """A scale that it is shown with, in words that have no address to be reread at."""


class Entry(NamedTuple):
    """A row, or a heading if it has no amounts."""

    item: Item
    phrases: Sequence[Printed]
    amounts: Sequence[Amount | None]


class Heading(NamedTuple):
    """What stands over one column."""

    phrases: Sequence[Printed]
    unit: CellUnit | None = None
    """What the column counts, where it decides that and not the rows."""
    note: ScaleNote | None = None

    @property
    def text(self) -> str:
        return " ".join(phrase.text for phrase in self.phrases)


@dataclass(frozen=True)
class Parts:
    id: str
    page: int
    caption: Caption
    headings: Sequence[Heading]
    entries: Sequence[Entry]
    earlier: Sequence[Entry] = ()
    """The rows of the table that this one continues, whose headings may still be open."""
    continues: str | None = None
    day_first: bool | None = False
    """How to read 01/02/2024, or None if nothing says."""


def assemble(parts: Parts, subject: str | None) -> Table:
    """Make the table. It is about the document's subject unless its caption names another."""
    caption = parts.caption
    title = " ".join(caption.title.split("\n"))
    columns = _columns(parts, title)
    kept = [index for index, column in enumerate(columns) if not _cites_notes(column)]
    named = caption.entity
    return Table(
        id=parts.id,
        page=parts.page,
        title=title,
        entity=subject if named is None or (subject and same_entity(named, subject)) else named,
        currency=caption.currency or _currency_of_labels(parts.entries),
        continues=parts.continues,
        columns=tuple(columns[index] for index in kept),
        rows=tuple(row for row in _rows(parts, title, kept) if any(row.cells)),
    )


def _currency_of_labels(entries: Sequence[Entry]) -> str | None:
    """The one currency that the rows name for themselves, as 营业收入（元） does."""
    asides = (aside for entry in entries for aside in scale_asides(entry.item.label))
    named = set(filter(None, map(read_currency, asides)))
    return named.pop() if len(named) == 1 else None


def _cites_notes(column: Column) -> bool:
    return any(WORDING["page.note_column"].match(mark.text) for mark in column.marks)


def _columns(parts: Parts, title: str) -> list[Column]:
    texts = [heading.text for heading in parts.headings]
    bases = column_bases(texts, title)
    caption = " ".join(phrase.text for phrase in parts.caption.time)
    periods = read_periods(texts, caption, parts.day_first)
    plans = column_plans(texts, parts.caption.title)
    columns = []
    for heading, basis, dated, plan in zip(parts.headings, bases, periods, plans, strict=True):
        text, period = heading.text, None if plan else dated
        shared = parts.caption.time if dated != read_period(text, "", parts.day_first) else ()
        marks = tuple(phrase.mark for phrase in (*shared, *heading.phrases))
        # A caption that lists every year would make each column read as all of them.
        whole = f"{caption} {text}" if shared and not read_times(caption).dated else text
        columns.append(Column(heading=whole, marks=marks, period=period, basis=basis, plan=plan))
    return columns


def _rows(parts: Parts, title: str, kept: Sequence[int]) -> list[Row]:
    everything = (*parts.earlier, *parts.entries)
    outline = sections([entry.item for entry in everything])
    entries = [entry for entry in everything if entry.amounts]
    over = [section for entry, section in zip(everything, outline, strict=True) if entry.amounts]
    bases = row_bases([entry.item.label for entry in entries], title)
    fixed = _column_units(parts.headings)
    units = read_units([_look(*row, fixed) for row in zip(entries, over, bases, strict=True)])
    meanings = zip(over, bases, units, strict=True)
    heading_notes: dict[str, ScaleNote | None] = {}
    rows = []
    for entry in everything:
        own = label_note(entry.phrases)
        if not entry.amounts:
            heading_notes[entry.item.label] = own
            continue
        section, basis, unit = next(meanings)
        above = [heading_notes[name] for name in reversed(section)]
        cells = tuple(
            (amount := entry.amounts[index])
            and _cell(
                amount,
                fixed.get(index, unit),
                (amount.note, own, *above, parts.headings[index].note, parts.caption.note),
            )
            for index in kept
        )
        marks = tuple(phrase.mark for phrase in entry.phrases)
        label = entry.item.label
        rows.append(Row(label=label, marks=marks, section=section, basis=basis, cells=cells))
    return rows[sum(bool(entry.amounts) for entry in parts.earlier) :]


def _column_units(headings: Sequence[Heading]) -> dict[int, CellUnit]:
    units: dict[int, CellUnit] = {}
    for index, heading in enumerate(headings):
        if heading.unit:
            units[index] = heading.unit
        elif WORDING["page.percent_column"].search(heading.text):
            units[index] = "percent"
    return units


def _look(
    entry: Entry, section: tuple[str, ...], basis: Basis, fixed: Mapping[int, CellUnit]
) -> Look:
    amounts = [each for index, each in enumerate(entry.amounts) if each and index not in fixed]
    places = max((amount.places for amount in amounts if amount.value != "0"), default=None)
    signed = any(amount.sign for amount in amounts)
    return Look(entry.item.label, section, basis, places, signed, any(map(is_large, amounts)))


def is_large(amount: Amount) -> bool:
    return len(amount.value.lstrip("-").partition(".")[0]) >= _LARGE


def _cell(amount: Amount, unit: CellUnit, notes: Sequence[ScaleNote | None]) -> Cell:
    """A tag decides the scale, or else the nearest note that speaks of the unit."""
    unit = amount.tag.unit if amount.tag else amount.unit or unit
    if amount.tag or amount.in_full:
        scale, source = amount.tag.scale if amount.tag else 0, None
    else:
        stated = (note.marks[unit] for note in notes if note and unit in note.marks)
        scale, source = next(stated, (0, None))
        if unit in ("money", "shares") and amount.shown_scale not in (None, scale):
            scale, source = amount.shown_scale or 0, None
    return Cell(
        mark=amount.printed.mark,
        value=amount.value,
        unit=unit,
        scale=scale,
        scale_mark=source,
        tag=amount.tag,
    )
