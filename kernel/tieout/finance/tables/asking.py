"""Every way to read a question as an operation on labels. Only a table can tell which is meant.

"Average price" may be an average of prices or a row's name, so both readings are made.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, islice, pairwise, product

from tieout.finance.question.formats import read_format
from tieout.finance.question.lexer import lex
from tieout.finance.question.syntax import Format
from tieout.finance.tables import WORDING
from tieout.finance.tables.labels import Words, content, tidied, words_of
from tieout.finance.tables.moments import Mention, Moment, link, mentions

LONGEST = 400
"""In characters. Readings multiply with a question's length, and a longer one is no look-up."""

_MOST_READINGS = 200
_MOST_LISTED = 8
# Each period is replaced by one character of a private block, so that no pattern can split it.
_FIRST_MARK = 0xE000
_MARK = re.compile("[\ue000-\ue0ff]")
_BASELINE = re.compile(f"(?:相?[比较与和到至] ?)?{_MARK.pattern}(?: ?相比)?")
_OPEN_ENDED = re.compile(rf"(?:\b(?:from|to|with|versus|vs\.?)|[比较从至到]) +{_MARK.pattern}")
_COUNTS = dict(
    zip(["two", "three", "four", "five", "six", *"两二三四五"], "2345622345", strict=True)
)


@dataclass(frozen=True)
class Span:
    """Periods that a question names together."""

    moments: tuple[Moment, ...] = ()
    ranged: bool = False
    """They are the two ends of a range."""
    count: int | None = None
    """How many it says that there are."""
    months: int = 12
    """The length of those that it runs over."""


@dataclass(frozen=True)
class Pick:
    """The cells that some words name."""

    words: Words
    when: Moment | None = None


@dataclass(frozen=True)
class Trend:
    """An operation over periods: one of the keys of [trend] in `wording.toml`."""

    operation: str
    of: "Node"
    span: Span
    leading: bool = False
    """Its period stands right before it, as in "2019 average"."""


@dataclass(frozen=True)
class Joined:
    """An operation on several operands: a sum, an average, or one of the [form]s."""

    operation: str
    parts: tuple["Node", ...]


Node = Pick | Trend | Joined


@dataclass(frozen=True)
class Across:
    """A sum or average of every row, which only a table can spell out."""

    operation: str
    of: Pick
    kind: str | None
    """What the question calls a row: "region"."""


@dataclass(frozen=True)
class Asked:
    readings: tuple[Node, ...]
    across: tuple[Across, ...]
    format: Format
    as_printed: bool
    """It says to keep the sign of a deduction."""
    relative: bool
    """It says that even a percentage's change is to be a rate."""
    adding: bool
    """It has a word for a sum other than "total"."""
    counting: bool


def read(question: str) -> Asked:
    text = tidied(_MARK.sub(" ", question))
    directives = [match[0] for match in WORDING["question.directive"].finditer(text)]
    asked = read_format(lex(", ".join(directives)))
    bare = WORDING["question.directive"].sub(" ", text)
    bare = re.sub(r", +,|\( +\)", " ", bare)
    bare, by_percent = WORDING["cue.by_percent"].subn(" ", bare)
    bare, as_printed = WORDING["question.as_printed"].subn(" ", bare)
    bare = " ".join(WORDING["question.courtesy"].sub(" ", bare).split()).strip("?.。, ")
    is_for_a_number = len(text) <= LONGEST and not WORDING["question.wordy"].search(text)
    reader = _Reader(bare if is_for_a_number else "")
    readings = list(islice(reader.readings(), _MOST_READINGS + 1))
    return Asked(
        readings=tuple(dict.fromkeys(readings)) if len(readings) <= _MOST_READINGS else (),
        across=tuple(reader.across()),
        format=replace(asked, unit="percent") if by_percent else asked,
        as_printed=bool(as_printed),
        adding=bool(WORDING["question.adding"].search(text)),
        counting=bool(WORDING["question.counting"].search(text)),
        relative=bool(WORDING["question.relative"].search(text)),
    )


def picks(node: Node) -> Iterator[Pick]:
    match node:
        case Pick():
            yield node
        case Trend():
            yield from picks(node.of)
        case Joined():
            for part in node.parts:
                yield from picks(part)


class _Reader:
    def __init__(self, text: str) -> None:
        # A day with no year is part of a name: "Outstanding at 31 March".
        found = [each for each in mentions(text) if each.moment.year or not each.moment.day]
        groups = [[each] for each in found[:1]]
        for before, after in pairwise(found):
            if link(text, before, after) and not _starts_a_range(text, found, after):
                groups[-1].append(after)
            else:
                groups.append([after])
        self._spans = [
            Span(
                tuple(each.moment for each in group),
                ranged=len(group) == 2 and link(text, *group) == "range",
            )
            for group in groups
        ]
        for index, group in reversed(list(enumerate(groups))):
            end = WORDING["time.year_end"].match(text, group[-1].end)
            rest = text[end.end() if end else group[-1].end :]
            text = f"{text[: group[0].start]} {chr(_FIRST_MARK + index)} {rest}"
        self._text = " ".join(text.split())

    def readings(self) -> Iterator[Node]:
        if not self._text:
            return
        yield from self._operands(self._text)
        yield from self._pairs(self._text)
        yield from self._trends(self._text, WORDING.keys("trend"), nested=True)

    def across(self) -> Iterator[Across]:
        for operation in ("average", "sum"):
            for rest, _ in _cued(operation, self._text):
                every = WORDING["cue.every"].search(rest)
                for pick in self._picks(rest.replace(every[0], " ") if every else rest):
                    yield Across(operation, pick, every and every[1])

    def _operands(self, text: str) -> Iterator[Node]:
        """What may stand on one side of a form."""
        yield from self._picks(text)
        yield from self._trends(text, ("average", "sum"), nested=False)
        for operation in ("average", "sum"):
            for rest, _ in _cued(operation, text):
                yield from self._lists(operation, rest)

    def _picks(self, text: str) -> Iterator[Pick]:
        moments = {moment for span in self._spans_in(text) for moment in span.moments}
        if len(moments) < 2:
            yield Pick(words_of(_MARK.sub(" ", text)), next(iter(moments), None))

    def _lists(self, operation: str, text: str) -> Iterator[Node]:
        """Split at every joint, or else at any one: a label may have an "and" of its own."""
        joints = list(WORDING["cue.joint"].finditer(text))[:_MOST_LISTED]
        splits = [[text[: each.start()], text[each.end() :]] for each in joints]
        if len(joints) > 1:
            splits.append(WORDING["cue.joint"].split(text))
        for pieces in splits:
            for parts in product(*map(self._picks, pieces)):
                if all(any(content(part.words)) for part in parts):
                    yield Joined(operation, _sharing(parts))

    def _trends(self, text: str, operations: Sequence[str], *, nested: bool) -> Iterator[Node]:
        for operation in operations:
            for rest, leading in _cued(operation, text):
                spans = self._spans_in(rest)
                if nested and len(spans) == 2 and operation in ("change", "difference"):
                    yield from self._between_averages(rest, spans)
                moments = tuple(dict.fromkeys(each for span in spans for each in span.moments))
                if len(moments) == 1 and _OPEN_ENDED.search(rest):
                    continue
                span = Span(moments, ranged=len(spans) == 1 and spans[0].ranged)
                for bare, counted in _counted(_BASELINE.sub(" ", rest), span):
                    for each in chain(self._picks(bare), self._pairs(bare) if nested else ()):
                        yield Trend(operation, each, counted, leading)

    def _between_averages(self, text: str, spans: Sequence[Span]) -> Iterator[Node]:
        """As in "the change in average sales between 2017-2018 and 2018-2019"."""
        if all(len(span.moments) > 1 for span in spans):
            ordered = sorted(spans, key=lambda span: max(each.order for each in span.moments))
            for rest, _ in _cued("average", _MARK.sub(" ", text)):
                pick = Pick(words_of(rest))
                yield Joined("step", tuple(Trend("average", pick, span) for span in ordered))

    def _pairs(self, text: str) -> Iterator[Node]:
        for key in WORDING.keys("form"):
            operation = key.partition("_")[0]
            for slots in _filled(_pieces(key), text):
                shared = " ".join(words for slot, words in slots if slot == "C")
                one, other = (dict(slots)[slot] for slot in "AB")
                # In "2024 sales less 2023" a period alone is an operand. In "sales in 2023", not.
                dated = key != "step_from" and all(map(_MARK.search, (one, other)))
                if not (dated or all(any(content(words_of(each))) for each in (one, other))):
                    continue
                first = [*self._operands(f"{shared} {one}")]
                if operation in ("share", "ratio"):
                    first += self._lists("sum", f"{shared} {one}")
                for parts in product(first, self._operands(f"{shared} {other}")):
                    sides = _sharing(parts)
                    if all(each.span.moments for each in sides if isinstance(each, Trend)):
                        yield Joined(operation, sides)

    def _spans_in(self, text: str) -> list[Span]:
        return [self._spans[ord(mark) - _FIRST_MARK] for mark in _MARK.findall(text)]


def _starts_a_range(text: str, found: Sequence[Mention], mention: Mention) -> bool:
    """Whether this is the second "2018" of "2017-2018 and 2018-2019"."""
    at = found.index(mention)
    near = found[max(at - 2, 0) : at + 2]
    links = (text[one.end : other.start] for one, other in pairwise(near))
    return [bool(WORDING["time.range"].fullmatch(each)) for each in links] == [True, False, True]


def _cued(operation: str, text: str) -> Iterator[tuple[str, bool]]:
    """The text without each cue for an operation, and whether a period stood right before it."""
    for cue in WORDING[f"trend.{operation}"].finditer(text):
        before = text[: cue.start()]
        yield f"{before} {text[cue.end() :]}", bool(_MARK.fullmatch(before.rstrip()[-1:]))


def _counted(text: str, span: Span) -> Iterator[tuple[str, Span]]:
    """With and without "quarterly" and "over the 3 years", which a label may also say."""
    yield text, span
    for key, months in (("quarterly", 3), ("monthly", 1)):
        if cue := WORDING[f"cue.{key}"].search(text):
            yield text.replace(cue[0], " "), replace(span, months=months)
    if cue := WORDING["cue.count"].search(text):
        count = (cue[1] or cue[2]).lower()
        yield text.replace(cue[0], " "), replace(span, count=int(_COUNTS.get(count, count)))


def _sharing(parts: Sequence[Node]) -> tuple[Node, ...]:
    """An operand with no period takes another's, and one that is only a period takes its words."""
    spans = [part.span for part in parts if isinstance(part, Trend) and part.span.moments]
    named = [pick for part in parts for pick in picks(part)]
    when = next((pick.when for pick in named if pick.when), None)
    words = next((pick.words for pick in named if any(content(pick.words))), ())

    def completed(part: Node) -> Node:
        match part:
            case Pick():
                return Pick(part.words if any(content(part.words)) else words, part.when or when)
            case Trend():
                return part if part.span.moments or not spans else replace(part, span=spans[0])
            case Joined():
                return replace(part, parts=tuple(map(completed, part.parts)))

    return tuple(map(completed, parts))


@cache
def _pieces(key: str) -> tuple[tuple[str, re.Pattern[str]], ...]:
    """A form as its slots, each with the pattern that ends it."""
    _, *rest = re.split("<([ABC])>", WORDING[f"form.{key}"].pattern)
    ends = [*rest[1:-1:2], rf"{rest[-1]}[ ,.?]*$"]
    return tuple(zip(rest[::2], (re.compile(end, re.IGNORECASE) for end in ends), strict=True))


def _filled(
    pieces: Sequence[tuple[str, re.Pattern[str]]], text: str, start: int = 0
) -> Iterator[tuple[tuple[str, str], ...]]:
    """Every way to share out the text among a form's slots."""
    (slot, end), *rest = pieces
    for match in end.finditer(text, start):
        here = (slot, text[start : match.start()])
        if not rest:
            yield (here,)
            return
        yield from ((here, *more) for more in _filled(rest, text, match.end()))
