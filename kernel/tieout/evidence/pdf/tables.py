"""A grid, its headings and its labels, put together as a Table."""

from collections.abc import Sequence
from dataclasses import dataclass

from tieout.evidence import numbers
from tieout.evidence.document import Cell, Column, Row, Table
from tieout.evidence.headings import WORDING
from tieout.evidence.headings.bases import column_bases, row_bases
from tieout.evidence.headings.entities import same_entity
from tieout.evidence.headings.periods import read_period, read_periods, read_times
from tieout.evidence.headings.scales import read_scales
from tieout.evidence.headings.units import Look, read_units
from tieout.evidence.outline import sections
from tieout.evidence.pdf.captions import Caption, ScaleNote, read_caption
from tieout.evidence.pdf.columns import Head, percent_columns, read_head
from tieout.evidence.pdf.grids import Grid
from tieout.evidence.pdf.labels import Stub, read_stubs
from tieout.evidence.pdf.lines import Entry, Phrase
from tieout.ledger.figure import Basis, CellUnit


@dataclass(frozen=True)
class Draft:
    """All that has been made out of a grid."""

    id: str
    grid: Grid
    head: Head
    caption: Caption
    stubs: tuple[Stub, ...]
    continues: str | None = None
    earlier: tuple[Stub, ...] = ()
    """The rows of the table that this one continues, whose headings may still be open."""

    @classmethod
    def of(cls, table_id: str, grid: Grid) -> "Draft":
        head = read_head(grid)
        return cls(table_id, grid, head, read_caption(grid, head), tuple(read_stubs(grid, head)))


def build_table(draft: Draft, subject: str | None) -> Table:
    """Make the table. It is about the document's subject unless its caption names another."""
    caption = draft.caption
    title = " ".join(caption.title.split("\n"))
    columns = _columns(draft, title)
    percents = percent_columns(draft.grid) | {
        index
        for index, column in enumerate(columns)
        if WORDING["page.percent_column"].search(column.heading)
    }
    rows = _rows(draft, title, percents)
    kept = [index for index, column in enumerate(columns) if not _cites_notes(column)]
    named = caption.entity
    return Table(
        id=draft.id,
        page=draft.grid.body[0].page,
        title=title,
        entity=subject if named is None or (subject and same_entity(named, subject)) else named,
        currency=caption.currency,
        continues=draft.continues,
        columns=tuple(columns[index] for index in kept),
        rows=tuple(
            row.model_copy(update={"cells": cells})
            for row in rows
            if any(cells := tuple(row.cells[index] for index in kept))
        ),
    )


def _cites_notes(column: Column) -> bool:
    return any(WORDING["page.note_column"].match(mark.text) for mark in column.marks)


def _columns(draft: Draft, title: str) -> list[Column]:
    headings = [" ".join(phrase.text for phrase in column) for column in draft.head.columns]
    bases = column_bases(headings, title)
    caption = " ".join(phrase.text for phrase in draft.caption.time)
    columns = []
    periods = read_periods(headings, caption)
    for phrases, heading, basis, period in zip(
        draft.head.columns, headings, bases, periods, strict=True
    ):
        shared = draft.caption.time if period != read_period(heading) else ()
        marks = tuple(phrase.mark for phrase in (*shared, *phrases))
        # A caption that lists every year would make each column read as all of them.
        whole = f"{caption} {heading}" if shared and not read_times(caption).dated else heading
        columns.append(Column(heading=whole, marks=marks, period=period, basis=basis))
    return columns


def _rows(draft: Draft, title: str, percents: set[int]) -> list[Row]:
    everything = (*draft.earlier, *draft.stubs)
    headings = {stub.label: stub for stub in everything if not stub.entries}
    outline = sections([stub.item() for stub in everything])
    stubs = [stub for stub in everything if stub.entries]
    over = [section for stub, section in zip(everything, outline, strict=True) if stub.entries]
    bases = row_bases([stub.label for stub in stubs], title)
    units = read_units([_look(*row, percents) for row in zip(stubs, over, bases, strict=True)])
    rows = []
    for stub, section, basis, unit in zip(stubs, over, bases, units, strict=True):
        owners = (stub, *(headings[name] for name in reversed(section)))
        notes = [*map(_own_note, owners), draft.caption.note]
        cells = tuple(
            entry and _cell(entry, "percent" if index in percents else unit, notes)
            for index, entry in enumerate(stub.entries)
        )
        marks = tuple(phrase.mark for phrase in stub.phrases)
        rows.append(Row(label=stub.label, marks=marks, section=section, basis=basis, cells=cells))
    return rows[sum(bool(stub.entries) for stub in draft.earlier) :]


def _look(stub: Stub, section: tuple[str, ...], basis: Basis, percents: set[int]) -> Look:
    amounts = [entry for index, entry in enumerate(stub.entries) if entry and index not in percents]
    places = [numbers.places(entry.value) for entry in amounts if entry.value != "0"]
    signed = any(entry.sign for entry in amounts)
    return Look(stub.label, section, basis, max(places, default=None), signed)


def _own_note(stub: Stub) -> ScaleNote | None:
    """A scale that a label gives for its own row, or a heading for the rows under it."""
    for phrase in stub.phrases:
        for aside in WORDING["page.bracketed"].findall(phrase.text):
            if not any(map(str.isdigit, aside.replace("000", ""))) and (
                scales := read_scales(aside)
            ):
                return ScaleNote(scales, phrase, phrase)
        if (match := WORDING["note.trailing"].search(phrase.text)) and (
            scales := read_scales(match[0])
        ):
            return ScaleNote(scales, phrase, phrase)
    return None


def _cell(entry: Entry, unit: CellUnit, notes: Sequence[ScaleNote | None]) -> Cell:
    if "%" in entry.phrase.text:
        unit = "percent"
    scale, source = _scale(unit, notes)
    return Cell(
        mark=entry.phrase.mark,
        value=entry.value,
        unit=unit,
        scale=scale,
        scale_mark=source.mark if source else None,
    )


def _scale(unit: CellUnit, notes: Sequence[ScaleNote | None]) -> tuple[int, Phrase | None]:
    """The nearest note that speaks of this unit decides."""
    for note in filter(None, notes):
        if unit == "money" and note.scales.money is not None:
            return note.scales.money, note.money
        if unit == "shares" and note.scales.shares is not None:
            return note.scales.shares, note.shares
    return 0, None
