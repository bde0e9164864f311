"""A table as series: cells that differ only in their period, whichever way the periods run."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from tieout.evidence.document import Cell, Column, Row, Table
from tieout.evidence.numbers import places
from tieout.figures.request import CellRequest
from tieout.finance.filing import FiscalPeriod
from tieout.finance.tables import WORDING
from tieout.finance.tables.labels import Label, listed, read_label, tidied
from tieout.finance.tables.moments import Moment, dated, in_order

_FIRST_WEEK = 7
_HEADING_WORDS = 16


@dataclass(frozen=True)
class Setting:
    """What a file says of all its tables."""

    document: str
    has_pages: bool = False
    is_filing: bool = False
    """It has tables on many subjects, so a row's label alone does not say what its cells are."""
    is_scaled: bool = False
    """Its statements are in thousands or more."""
    calendar: Mapping[date, FiscalPeriod] = field(default_factory=dict)
    year_ends: frozenset[int] = frozenset()
    """The months in which a column that gives only its year may end."""
    day_first: bool | None = None
    year: int | None = None
    """That of a table which gives none."""
    company: frozenset[str] = frozenset()
    """The words of the question that name its company."""
    introduction: tuple[str, ...] = ()
    """What the files say of their table, where they have only one."""


class Entry(NamedTuple):
    row: int
    column: int
    cell: Cell
    moment: Moment | None

    @property
    def amount(self) -> Decimal:
        return Decimal(self.cell.value).scaleb(self.cell.scale)

    @property
    def step(self) -> Decimal:
        """The worth of its last printed digit."""
        return Decimal(1).scaleb(self.cell.scale - places(self.cell.value))


class _Heading(NamedTuple):
    """A row's or a column's."""

    text: str
    label: Label
    moment: Moment | None


@dataclass(frozen=True, eq=False)
class Series:
    layout: "Layout"
    row: Label
    column: Label
    sections: tuple[Label, ...]
    row_text: str
    column_text: str
    section_texts: tuple[str, ...]
    entries: list[Entry]

    @property
    def is_total(self) -> bool:
        named = WORDING["label.total"].search(self.row_text) or self.row.words == ("total",)
        return bool(named) or self.entries[0].row == self.layout.total_row

    @property
    def is_one_of_several(self) -> bool:
        """Whether its row has other columns, which are not other periods."""
        return (
            bool(self.column.words)
            and len(self.entries) < len(self.layout.table.columns)
            and not self.entries[0].moment
        )

    @property
    def is_in_percent(self) -> bool:
        return all(entry.cell.unit == "percent" for entry in self.entries)

    @property
    def is_a_comparison(self) -> bool:
        return bool(WORDING["time.comparison"].search(self.column_text))

    @property
    def is_a_list(self) -> bool:
        """Whether it runs down one column, and is not of balances, so that it has a total."""
        in_a_column = len({entry.column for entry in self.entries}) == 1
        return in_a_column and not WORDING["label.balance"].search(self.row_text)

    def prints_year(self, entry: Entry) -> bool:
        table = self.layout.table
        row, column = table.rows[entry.row], table.columns[entry.column]
        around = " ".join([row.label, *row.section, column.heading, table.title])
        return bool(column.period or not entry.moment or str(entry.moment.year or "") in around)

    def request(self, entry: Entry) -> CellRequest:
        table = self.layout.table
        return CellRequest(
            document=self.layout.setting.document,
            cell=table.address(entry.row, entry.column),
            period=table.columns[entry.column].period,
        )


@dataclass(frozen=True, eq=False)
class Layout:
    table: Table
    setting: Setting

    @cached_property
    def title(self) -> str:
        """The sentence that leads into the table, without the paragraph before it."""
        return next(reversed([*leading(self.table.title)]), "")

    @cached_property
    def series(self) -> list[Series]:
        found: dict[Hashable, Series] = {}
        for at, (row, heading, sections) in enumerate(self._rows):
            for index, (cell, column) in enumerate(zip(row.cells, self._columns, strict=True)):
                if cell is None or heading is None or self._is_unread(index):
                    continue
                # "Owed by" and "owed to" differ only in their idle words.
                name = heading.label.name if column.moment else ()
                key = name, tuple(each.label.key for each in (heading, column, *sections))
                if key not in found:
                    labels = tuple(each.label for each in sections)
                    texts = heading.text, column.text, tuple(each.text for each in sections)
                    found[key] = Series(self, heading.label, column.label, labels, *texts, [])
                moment = self._moment(heading, column, *reversed(sections))
                found[key].entries.append(Entry(at, index, cell, moment))
        return list(found.values())

    @cached_property
    def total_row(self) -> int | None:
        """The last row, if it adds up all the others, whatever it is called."""
        *above, last = (row.cells[0] for row in self.table.rows)
        total = sum(Decimal(cell.value) for cell in above if cell)
        return len(above) if last and len(above) > 1 and Decimal(last.value) == total else None

    @cached_property
    def captions(self) -> list[Label]:
        """What speaks for the whole table: its title, its totals, and what its columns share."""
        totals = [each.row_text for each in self.series if each.is_total]
        texts = (self.title, *self.setting.introduction, *totals[-1:])
        return [*map(read_label, texts), *self._shared]

    @property
    def words(self) -> set[str]:
        own = (label for each in self.series for label in (each.row, each.column, *each.sections))
        return {word for label in (*own, *self.captions) for word in label.words}

    @cached_property
    def telling(self) -> frozenset[str]:
        """The words that tell one series from another, which no caption can stand in for."""
        parts = [each for each in self.series if not each.is_total]
        labels = (label for each in parts for label in (each.row, each.column, *each.sections))
        totals = [each.row.words for each in self.series if each.is_total]
        whole = totals[-1] if len(set(totals)) == 1 else ()
        return frozenset(word for label in labels for word in label.key).difference(whole)

    @property
    def is_undated(self) -> bool:
        """Whether its period is only that of its file."""
        headings = (each for _, row, sections in self._rows for each in (row, *sections))
        years = (each and each.moment and each.moment.year for each in (*headings, *self._columns))
        return not any(years) and not WORDING["time.digits"].search(self.title)

    def _is_unread(self, column: int) -> bool:
        """Nothing says what a column counts if it is one of several and has no heading."""
        return len(self.table.columns) > 1 and not self.table.columns[column].heading

    def _moment(self, *headings: _Heading) -> Moment | None:
        found = [each.moment for each in headings if each.moment]
        if not any(each.year for each in found) and (whole := self._whole_table):
            found.append(whole)
        if not found:
            return None
        *_, moment = accumulate(found, Moment.within)
        return _in_calendar(moment, self.setting.calendar)

    @cached_property
    def _whole_table(self) -> Moment | None:
        if any(column.moment and column.moment.year for column in self._columns):
            return None
        moment, _ = dated(tidied(self.title))
        if moment and moment.year:
            return moment
        other_years = WORDING["time.digits"].search(self.title)
        return Moment(self.setting.year) if self.setting.year and not other_years else None

    @cached_property
    def _printed_columns(self) -> list[_Heading]:
        return [_column(column, self.setting.year) for column in self.table.columns]

    @cached_property
    def _shared(self) -> list[Label]:
        """Where each period has one column, the columns' other words are of them all."""
        columns = [each for each in self._printed_columns if each.moment]
        if len({each.moment for each in columns}) == len(columns) > 1:
            return [each.label for each in columns]
        labels = [each.label for each in self._printed_columns]
        if len(labels) == 1 and self.setting.is_filing:
            return []
        words = [word for word in labels[0].words if all(word in each.words for each in labels)]
        return [Label(tuple(words))]

    @cached_property
    def _columns(self) -> list[_Heading]:
        shared = {word for label in self._shared for word in label.words} - listed("unreal")

        def own(heading: _Heading, column: Column) -> _Heading:
            label = heading.label
            if column.plan:
                return heading
            if heading.moment and set(label.words) <= shared:
                return heading._replace(text="", label=Label())
            kept = label.needed - shared if heading.moment or len(self._shared) == 1 else None
            return heading if kept is None else heading._replace(label=replace(label, needed=kept))

        return list(map(own, self._printed_columns, self.table.columns))

    @cached_property
    def _rows(self) -> list[tuple[Row, _Heading | None, list[_Heading]]]:
        across = any(column.moment and column.moment.year for column in self._columns)
        rows = self.table.rows
        labels = (in_order(row.label, self.setting.day_first) for row in rows)
        headings = _rolled_forward([_row(label, across=across) for label in labels])
        total = _Heading("", read_label("total"), None)
        return [
            (
                row,
                heading if row.label else total if _is_a_sum(rows, at) else None,
                [_section(text, across=across) for text in row.section],
            )
            for at, (row, heading) in enumerate(zip(rows, headings, strict=True))
        ]


def leading(text: str) -> Iterator[str]:
    """The sentences of a paragraph that lead into a table, and a heading that ends it."""
    *sentences, last = WORDING["label.sentence_end"].split(text.strip())
    yield from filter(WORDING["label.introduces"].search, sentences)
    is_heading = len(last.split()) <= _HEADING_WORDS and not last.endswith(".")
    if last and (is_heading or WORDING["label.introduces"].search(last)):
        yield last


def adds_up(total: Decimal, above: Sequence[Decimal]) -> bool:
    """Whether it is the sum of the last two or more, give or take their rounding."""
    step = Decimal(1).scaleb(int(total.as_tuple().exponent))
    return any(abs(total - each) <= step for each in list(accumulate(reversed(above)))[1:])


def _column(column: Column, report_year: int | None) -> _Heading:
    unsaid = column.plan if column.plan and column.plan not in column.heading else ""
    text = tidied(f"{unsaid} {column.heading}".strip())
    moment, rest = dated(text)
    if period := column.period:
        printed = Moment.on(period.end, period.months) if period.end else Moment(period.year)
        quarter = moment.quarter if moment else None
        months = period.months or (moment.months if moment else None)
        named = period.year if period.year != printed.year else None
        if period.end or moment is None:
            moment = replace(printed, quarter=quarter, fiscal=named)
        moment = replace(moment, months=moment.months or months)
    elif WORDING["time.comparison"].search(text):
        moment, rest = None, text
    for key, back in (("last_year", 1), ("this_year", 0)):
        rest, found = WORDING[f"time.{key}"].subn(" ", rest)
        if found and report_year and not moment:
            moment = Moment(report_year - back)
    label = read_label(WORDING["label.measure"].sub(" ", rest))
    if not (label.words or moment) and rest.isalpha():  # "EUR" may head a column of its own.
        label = read_label(rest)
    if "percent" in label.words and not label.needed:
        label = replace(label, needed=frozenset({"percent"}))
    return _Heading(" ".join(rest.split()) if moment else column.heading, label, moment)


def _row(text: str, *, across: bool) -> _Heading:
    """Under columns that have years, a date in a label is part of a name."""
    moment, rest = dated(tidied(text))
    if moment is None or (across and moment.year) or (moment.day and not moment.year):
        return _Heading(text, read_label(text), None)
    return _Heading(" ".join(rest.split()).strip(" ,"), read_label(rest), moment)


def _section(text: str, *, across: bool) -> _Heading:
    heading = _row(text, across=across)
    label = read_label(WORDING["label.measure"].sub(" ", heading.text))
    if WORDING["label.grouping"].match(text):
        label = replace(label, needed=frozenset())
    return heading._replace(label=label)


def _rolled_forward(headings: Sequence[_Heading]) -> list[_Heading]:
    """The movements between two balances a year apart are of the later one's year."""
    rolled = list(headings)
    balances = [(at, each.moment) for at, each in enumerate(headings) if each.moment]
    for (start, opening), (stop, closing) in pairwise(balances):
        if not (opening.year and closing.year and opening.month and closing.month):
            continue
        months = 12 * (closing.year - opening.year) + closing.month - opening.month
        if months in (11, 12, 13) and WORDING["label.balance"].search(headings[stop].text):
            for at in range(start + 1, stop):
                rolled[at] = headings[at]._replace(moment=replace(closing, months=12))
    return rolled


def _is_a_sum(rows: Sequence[Row], at: int) -> bool:
    """Whether a row with no label adds up the rows just above it."""
    column, cell = next((index, cell) for index, cell in enumerate(rows[at].cells) if cell)
    above = [Decimal(each.value) for row in rows[:at] if (each := row.cells[column])]
    return adds_up(Decimal(cell.value), above)


def _in_calendar(moment: Moment, calendar: Mapping[date, FiscalPeriod]) -> Moment:
    """With the fiscal year and quarter that the statements give its last day."""
    if not (moment.year and moment.month and moment.day):
        return moment
    for end, period in calendar.items():
        if (end.year, end.month, end.day) == (moment.year, moment.month, moment.day):
            return replace(moment, fiscal=period.year, quarter=period.quarter)
    # A year of 52 or 53 weeks may end just after New Year.
    if (moment.month, moment.day) <= (1, _FIRST_WEEK) and moment.day > 1 and not moment.fiscal:
        return replace(moment, fiscal=moment.year - 1)
    return moment
