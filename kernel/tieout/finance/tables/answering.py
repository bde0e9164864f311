"""From a question and some files to one figure, or to the reason why there is none."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import islice, product
from typing import NamedTuple

from tieout.evidence.numbers import places
from tieout.figures.request import FigureRequest
from tieout.finance.analyst.phrasing import capitalised
from tieout.finance.question import UnansweredError
from tieout.finance.tables import WORDING
from tieout.finance.tables.asking import Asked, Joined, Node, Pick, Trend, picks, read
from tieout.finance.tables.finding import Source, TooManyPagesError, about, layouts
from tieout.finance.tables.labels import Words, content, is_chinese, listed, term_of
from tieout.finance.tables.matching import CLEAR, Match, matches
from tieout.finance.tables.outcome import Finding
from tieout.finance.tables.phrasing import Phrases
from tieout.finance.tables.series import Layout, Series
from tieout.finance.tables.working import DoubtError, UnfitError, Worked, Working

_SCALED = ("money", "shares", "number")
_MOST_PLACES = 12
_MOST_RIVALS = 16
_MOST_NAMED = 4
_MOST_ROWS = 12


class _Attempt(NamedTuple):
    """One reading of the question over one choice of series."""

    cost: int
    layout: Layout
    series: tuple[Series, ...]
    outcome: Worked | UnfitError


def find(question: str, sources: Sequence[Source]) -> Finding:
    say = Phrases(is_chinese(question))
    question, chosen = about(question, sources)
    try:
        asked = read(question)
        tables = layouts(asked, chosen)
    except UnansweredError as refusal:
        return Finding(missing=refusal.missing)
    except TooManyPagesError as crowded:
        return Finding(missing=say("too_many", document=crowded.args[0]))
    attempts = sorted(
        (
            each
            for table in tables
            for node in asked.readings
            for each in _attempts(asked, node, table, say)
        ),
        key=lambda each: each.cost,
    )
    try:
        return _finding(asked, _settled(attempts, say), say)
    except DoubtError as doubt:
        return Finding(missing=capitalised(str(doubt)), telling=True)
    except UnfitError as unfit:
        plain = [table for table in tables if not table.setting.is_filing]
        missing = capitalised(str(unfit)) or _unknown(asked, tables, say)
        found = tuple(_rows(table, say) for table in plain[:_MOST_NAMED])
        return Finding(
            missing=missing,
            found=found,
            telling=bool(plain) and not any(f.statements for _, f in sources),
        )


def _attempts(asked: Asked, node: Node, layout: Layout, say: Phrases) -> Iterator[_Attempt]:
    named = list(dict.fromkeys(picks(node)))
    if _is_for_the_statements(named, layout):
        return
    options: list[list[Match]] = []
    for pick in named:
        others = (word for other in named if other.words != pick.words for word in other.words)
        borrowed = (
            *others,
            *["average"] * (isinstance(node, Trend) and node.operation == "average"),
        )
        dated = bool(pick.when) or not isinstance(node, Pick | Joined)
        options.append(matches(layout, pick.words, borrowed, dated=dated))
        if not options[-1]:
            return
    for choice in islice(product(*options), _MOST_RIVALS):
        series = tuple(each.series for each in choice)
        outcome: Worked | UnfitError
        try:
            outcome = Working(asked, dict(zip(named, series, strict=True)), say).answer(node)
        except UnfitError as error:
            outcome = error
        cost = sum(each.cost for each in choice) + CLEAR * _operations(node)
        yield _Attempt(cost, layout, series, outcome)


def _operations(node: Node) -> int:
    """A label that has the very words "change in" is likelier meant than a subtraction."""
    match node:
        case Pick():
            return 0
        case Trend():
            return 1 + _operations(node.of)
        case Joined():
            return 1 + max(map(_operations, node.parts))


def _is_for_the_statements(named: Sequence[Pick], layout: Layout) -> bool:
    """In a filing's notes, a row that says "Revenue" may be a segment's or a subsidiary's."""
    setting = layout.setting
    if not setting.is_filing or WORDING["label.summary"].search(layout.table.title):
        return False
    idle = listed("slight") | listed("optional") | setting.company

    def is_term(words: Words) -> bool:
        kept = [at for at, word in enumerate(words) if word not in idle | listed("glue")]
        core = words[kept[0] : kept[-1] + 1] if kept else ()
        return not kept or any(term_of((*lead, *core)) for lead in ((), ("net",), ("total",)))

    return all(is_term(pick.words) for pick in named)


def _settled(attempts: Sequence[_Attempt], say: Phrases) -> Worked:
    """The best attempt, if all that come near it agree."""
    live = [each for each in attempts if isinstance(each.outcome, Worked | DoubtError)]
    if not live:
        raise UnfitError(next((str(each.outcome) for each in attempts if str(each.outcome)), ""))
    best = live[0]
    # A table's layout sways the cost, so another table has to be further behind.
    near = [
        each
        for each in live
        if each.cost - best.cost < (CLEAR if each.layout is best.layout else 2 * CLEAR + 1)
    ]
    worked = [each.outcome for each in near if isinstance(each.outcome, Worked)]
    if len({each.series for each in near}) > 1 and not all(
        _agree(worked[0], each) for each in worked[1:]
    ):
        raise DoubtError(say("rivals", rivals=_rivals(near, say)))
    for each in near:
        if isinstance(each.outcome, DoubtError):
            raise each.outcome
    if not all(_agree(worked[0], each) for each in worked):
        raise DoubtError(
            say("rivals", rivals=say.listed([each.subject for each in worked[:2]], "or"))
        )
    # A rival row that is blank for the period may still be the one meant.
    for each in attempts:
        blank = isinstance(each.outcome, UnfitError) and str(each.outcome)
        if blank and each.layout is best.layout and each.cost < best.cost:
            raise DoubtError(blank)
    return min(
        worked,
        key=lambda each: max(
            _step(used.entry.cell.value, used.entry.cell.scale) for used in each.cells
        ),
    )


def _agree(one: Worked, other: Worked) -> bool:
    """Whether they are one figure, though their tables may round it differently."""
    if one.unit == other.unit and one.value == other.value:
        return True
    shapes = {WORDING["label.address"].sub("x", each.formula) for each in (one, other)}
    if (
        one.unit != other.unit
        or len(shapes) > 1
        or one.cells[0].series.layout is other.cells[0].series.layout
    ):
        return False
    pairs = ((a.entry, b.entry) for a, b in zip(one.cells, other.cells, strict=True))
    return all(
        2 * abs(a.amount - b.amount)
        <= max(_step(each.cell.value, each.cell.scale) for each in (a, b))
        for a, b in pairs
    )


def _step(value: str, scale: int) -> Decimal:
    return Decimal(1).scaleb(scale - places(value))


def _rivals(attempts: Sequence[_Attempt], say: Phrases) -> str:
    common = set.intersection(*(set(each.series) for each in attempts))
    several = len({each.layout for each in attempts}) > 1
    named = (
        say.listed([say.series(series) for series in each.series if series not in common])
        + (f" ({say.place(each.layout)})" if several else "")
        for each in attempts
    )
    return say.listed([*dict.fromkeys(named)][:_MOST_NAMED], "or")


def _finding(asked: Asked, worked: Worked, say: Phrases) -> Finding:
    layout, cells = worked.cells[0].series.layout, [used.entry.cell for used in worked.cells]
    _check_unit(asked, worked, layout, say)
    scale = asked.format.scale
    if scale is None:
        scale = max(cell.scale for cell in cells) if worked.unit in _SCALED else 0
        # English has no word for ten thousands.
        scale -= 0 if say.chinese else scale % 3
    shift = scale if worked.unit in _SCALED else 0
    printed = max(places(cell.value) + shift - cell.scale for cell in cells)
    usual = (
        printed if worked.exact else 2 if worked.unit in ("percent", "ratio") else max(2, printed)
    )
    # The host takes a year in a figure's name only from what is printed over or beside its cells.
    is_dated = worked.period and all(used.series.prints_year(used.entry) for used in worked.cells)
    name = say("named", what=worked.subject, period=worked.period) if is_dated else worked.subject
    figure = FigureRequest(
        name=capitalised(name)[:300],
        formula=worked.formula,
        inputs={used.name: used.series.request(used.entry) for used in worked.cells},
        unit=worked.unit,
        scale=scale,
        places=min(max(usual, 0), _MOST_PLACES)
        if asked.format.places is None
        else asked.format.places,
    )
    notes = [say("source", place=say.place(layout))] if layout.setting.is_filing else []
    notes += [say("assumed")] if layout.is_undated and worked.period else []
    lead = say.dated(worked.subject, worked.period)
    return Finding(
        figure=figure,
        lead=lead if say.chinese or lead[0] == "“" else f"The {lead.removeprefix('the ')}",
        cells=tuple(
            f"- {used.name}: {say.dated(say.series(used.series), say.moment(used.entry.moment))}, {say.place(layout)}"
            for used in worked.cells
        ),
        notes=tuple(notes),
    )


def _check_unit(asked: Asked, worked: Worked, layout: Layout, say: Phrases) -> None:
    wanted, printed = asked.format, layout.table.currency
    is_money = worked.unit == "money"
    fits = {"quotient": "ratio", None: worked.unit}.get(wanted.unit, wanted.unit) == worked.unit
    if not fits or (wanted.scale and worked.unit not in _SCALED):
        raise DoubtError(say("not_an_amount", what=worked.subject))
    if is_money and wanted.currency and printed and wanted.currency != printed:
        raise DoubtError(say("currency", asked=wanted.currency, printed=printed))
    if is_money and asked.counting and printed:
        raise DoubtError(say("not_a_count", what=worked.subject))
    unscaled = any(
        not used.entry.cell.scale_mark and not used.entry.cell.tag for used in worked.cells
    )
    if is_money and layout.setting.is_filing and layout.setting.is_scaled and unscaled:
        raise DoubtError(say("no_scale", what=worked.subject))


def _unknown(asked: Asked, tables: Sequence[Layout], say: Phrases) -> str:
    """Name the words that no table has, going by the reading that leaves the fewest."""
    labels = [
        label
        for table in tables
        for each in table.series
        for label in (each.row, each.column, *each.sections)
    ]
    known = {
        word
        for label in (*labels, *(c for table in tables for c in table.captions))
        for word in label.words
    }
    known |= listed("slight") | listed("optional")
    strange = (
        [
            *dict.fromkeys(
                word for pick in picks(node) for word in content(pick.words) if word not in known
            )
        ]
        for node in asked.readings
    )
    words = min(strange, key=len, default=[])
    quoted = [f"“{word}”" for word in (["".join(words)] if say.chinese else words)]
    return say("unknown", words=say.listed(quoted, "or")) if words else say("no_row")


def _rows(layout: Layout, say: Phrases) -> str:
    labels = [*dict.fromkeys(f"“{row.label}”" for row in layout.table.rows if row.label)]
    shown = labels if len(labels) <= _MOST_ROWS else [*labels[:_MOST_ROWS], "…"]
    return capitalised(say("rows", place=say.place(layout), rows=say("comma").join(shown)))
