"""Reading a table's number by its row label, its column heading and what stands around them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from tieout.figures.drafts.claims import Stated
from tieout.figures.drafts.layout import Row
from tieout.finance.drafts.clauses import with_times
from tieout.finance.drafts.measures import (
    Measure,
    bars,
    measure_of,
    named_by,
    not_known,
    refuse_strangers,
)
from tieout.finance.drafts.phrasing import refusal
from tieout.finance.drafts.readings import Reading, Setting, Sort
from tieout.finance.drafts.times import Time
from tieout.finance.drafts.tokens import Kind, Lexer, Token, has, mentions_any, only
from tieout.finance.question import UnansweredError
from tieout.finance.question.syntax import When

_CHANGES = (Kind.MOVE, Kind.YEARLY, Kind.CAGR, Kind.BASELINE)
_NAMING = (Kind.TERM, Kind.UNKNOWN, Kind.QUALIFIER)
_NOISE = (Kind.OPEN, Kind.CLOSE, Kind.COMMA, Kind.COLON, Kind.BREAK, Kind.DASH)


class TableReader:
    """Reads one table from top to bottom, since "growth" may mean that of the row above."""

    def __init__(self, lexer: Lexer, setting: Setting) -> None:
        self._lexer = lexer
        self.setting = setting
        self._above: Measure | UnansweredError | None = None
        self._lexed: dict[str, list[Token]] = {}

    def note_row(self, row: Row) -> None:
        """Remember what a row is of, once its claims have been read."""
        label = self._label(row, len(row.cells))
        if has(label, Kind.TERM, Kind.UNKNOWN) and not self._leans(label):
            try:
                self._above = named_by(label)
            except UnansweredError as fault:
                self._above = fault

    def row_subject(self, row: Row) -> Measure | UnansweredError | None:
        self.note_row(row)
        return self._above

    def read(self, claim: Stated, row: Row) -> Reading:
        label, heading = self._label(row, claim.cell), self._heading(row.headings[claim.cell])
        section, corner = self._tokens(row.section), self._tokens(row.headings[0])
        titles = [text for text in row.captions[:1] if not text.endswith((".", "。"))]
        caption = [each for text in titles for each in self._tokens(text)]
        by_place = has([*label, *heading], Kind.UNKNOWN, Kind.QUALIFIER) or self.setting.segment
        around_it = [*section, *corner, *caption]
        if barred := bars(around_it) if by_place else only(around_it, Kind.QUALIFIER):
            raise not_known(barred)
        around = [label, heading, section, corner, caption]
        named = (each.value for tokens in around for each in only(tokens, Kind.COMPANY))
        company = self.setting.company_or_only(next(named, None))
        measure = self._measure(claim, *around)
        if self.setting.segment:
            measure = measure.of_segment(self.setting.segment)
        sort = _sort(claim, measure, label, heading, [] if has(section, Kind.TERM) else section)
        when, since = self._periods(claim, row, company, around, sort)
        of_parent = any(has(tokens, Kind.PARENT) for tokens in around)
        reading = Reading(measure, company, when, sort, of_parent=of_parent)
        if sort == "level":
            moved = replace(reading, since=measure.before(when), moved_to=when)
            return moved if claim.trends else reading
        return replace(reading, since=since or measure.before(when))

    def _tokens(self, text: str) -> list[Token]:
        if text not in self._lexed:
            self._lexed[text] = with_times(self._lexer.lex(text))
        return self._lexed[text]

    def _heading(self, text: str) -> list[Token]:
        tokens = self._tokens(text)
        if not has(tokens, Kind.TIME, *_CHANGES) and mentions_any(text, "current"):
            return [*tokens, Token(Kind.TIME, times=(Time(),))]
        return tokens

    def _label(self, row: Row, cell: int) -> list[Token]:
        """A label may make one name with its section, as "Diluted" does with "EPS"."""
        label = " ".join(row.labels(cell))
        both = self._tokens(f"{row.section} {label}")
        tokens = self._tokens(label)
        joint = [each for each in both if each.kind not in _NOISE]
        in_section = has(self._tokens(row.section), Kind.TERM)
        if in_section and (len(joint) == 1 or has(tokens[:1], Kind.BASIC, Kind.DILUTED)):
            tokens = both if len(only(both, Kind.TERM)) == 1 else tokens
        return [each for each in tokens if each.kind not in _NOISE]

    @staticmethod
    def _leans(label: Sequence[Token]) -> bool:
        """Whether it needs the row above, as "% of sales" does."""
        first = next((each for each in label if each.kind in (*_NAMING, Kind.SHARE)), None)
        return first is None or first.kind is Kind.SHARE

    def _measure(
        self,
        claim: Stated,
        label: Sequence[Token],
        heading: Sequence[Token],
        section: Sequence[Token],
        corner: Sequence[Token],
        caption: Sequence[Token],
    ) -> Measure:
        heading = [each for each in heading if each.kind not in _NOISE]
        wholes: Sequence[Sequence[Token]]
        named, other = (heading, label) if self._leans(label) else (label, heading)
        if self._leans(named):
            refuse_strangers([*label, *heading])
            measure, wholes = self._leant_on(label, section, caption), (label, heading)
        elif has(named, Kind.TERM) or has(other, Kind.TERM):
            crossed = not self._leans(other) and not (
                has(named, Kind.TERM) and has(other, Kind.TERM)
            )
            if not crossed:
                refuse_strangers(other)
            if not crossed and not self._leans(other):
                raise refusal("several_items")
            words = only(other, *_NAMING) if crossed else only(other, Kind.BASIS)
            measure, wholes = named_by([*named, *words]), (other, section)
        else:
            # "iPhone" under "Net sales" is one name.
            refuse_strangers(other)
            titles = (only(each, Kind.TERM) for each in (section, corner, caption))
            measure, wholes = named_by([*named, *next(filter(None, titles), [])[:1]]), (other,)
        if measure is None:
            raise refusal("no_item")
        for tokens in wholes:
            if has(tokens, Kind.SHARE) and self._leans(tokens):
                return measure.share_of(measure_of(only(tokens, Kind.TERM)))
            if has(tokens, Kind.MARGIN) and not has(tokens, Kind.TERM) and not measure.is_rate:
                return measure.share_of(None)
        return measure.per_share(label) if claim.numeral.kind == "money_per_share" else measure

    def _leant_on(
        self, label: Sequence[Token], section: Sequence[Token], caption: Sequence[Token]
    ) -> Measure | None:
        """The row above, for a row that modifies it; else what the table says that it is of."""
        if has(label, *_CHANGES, Kind.SHARE, Kind.MARGIN) and self._above:
            if isinstance(self._above, UnansweredError):
                raise self._above
            return self._above
        titled = section if has(section, Kind.TERM) else caption
        refuse_strangers(titled if has(titled, Kind.TERM) else ())
        return measure_of(only(titled, Kind.TERM, Kind.MARGIN))

    def _periods(
        self, claim: Stated, row: Row, company: str, around: Sequence[Sequence[Token]], sort: Sort
    ) -> tuple[When, When | None]:
        filings, about = self.setting.companies[company], self.setting.about(company)
        label, heading, *outer = around
        for tokens in reversed(outer):
            times = [time for each in only(tokens, Kind.TIME) for time in each.times]
            if times and (time := Time.together(times)):
                about = time.as_subject(about, filings)
        parts = [time for each in outer for t in only(each, Kind.TIME) for time in t.times]
        in_part = any(each.part for each in parts)
        titles = (row.headings[0], row.section, *row.captions[:1])
        of_years = not in_part and any(mentions_any(each, "year_ends") for each in titles)

        def placed(tokens: Sequence[Token]) -> When | None:
            times = [time for each in only(tokens, Kind.TIME) for time in each.times]
            time = Time.together(times)
            if time is None:
                raise refusal("no_period")
            if of_years:
                time = replace(time, is_a_month=None)
            if in_part and time.when and time.is_only_a_year:
                return time.as_baseline(about, filings)
            return time.as_subject(about, filings) if times else None

        when = placed([*label, *heading])
        since = None
        if not has(heading, Kind.TIME) or (sort != "level" and not _names_a_year(heading)):
            columns = [self._heading(each) for each in row.headings]
            when, since = _of_neighbours(claim.cell, columns, placed, sort) or (when, None)
        when = when or about
        if baselines := only([*label, *heading], Kind.BASELINE):
            since = baselines[0].times[0].as_baseline(when, filings)
        return when, since


def _names_a_year(tokens: Sequence[Token]) -> bool:
    return any(time.when for each in only(tokens, Kind.TIME) for time in each.times)


def _sort(
    claim: Stated,
    measure: Measure,
    label: Sequence[Token],
    heading: Sequence[Token],
    section: Sequence[Token],
) -> Sort:
    words = [*label, *heading, *section]
    if has(words, Kind.CAGR):
        return "cagr"
    changes = only(words, *_CHANGES)
    only_a_sign = len(heading) == 1 and has(heading, Kind.PERCENT)
    bare_percent = only_a_sign and claim.numeral.kind == "percent"
    if not changes and not (bare_percent and measure.is_amount):
        return "level"
    rates = any(each.among("rates") for each in changes)
    plain = claim.numeral.kind == "plain" and (rates or has(words, Kind.PERCENT))
    in_percent = plain or claim.numeral.kind in ("percent", "points")
    return "growth" if in_percent and not measure.is_rate else "change"


def _of_neighbours(
    cell: int,
    columns: Sequence[Sequence[Token]],
    placed: Callable[[Sequence[Token]], When | None],
    sort: Sort,
) -> tuple[When, When | None] | None:
    """The periods of a column that names none, from the dated columns to its left."""
    dated = [
        (at, when)
        for at, tokens in enumerate(columns)
        if at and not has(tokens, *_CHANGES) and (when := placed(tokens))
    ]
    own = [each.kind for each in columns[cell]]
    twins = [at for at, tokens in enumerate(columns) if [each.kind for each in tokens] == own]
    start = max((at for at in twins if at < cell), default=0)
    near = [when for at, when in dated if start < at < cell] or [when for _, when in dated]
    if not near:
        return None
    if sort == "level" or has(columns[cell], Kind.SHARE):
        is_share = has(columns[cell], Kind.SHARE, Kind.MARGIN, Kind.PERCENT)
        if not is_share and len(set(near)) > 1:
            raise refusal("no_period")
        return near[-1], None
    alike = [when for when in near if when.months == near[-1].months or not when.months]
    ordered = sorted(set(alike), key=lambda when: when.order)
    if len(ordered) == 1:
        return ordered[0], None
    return ordered[-1], ordered[0] if sort == "cagr" else ordered[-2]
