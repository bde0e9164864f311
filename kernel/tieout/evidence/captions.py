"""What the text around a table says of all its numbers: title, entity, time, scale, currency."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from tieout.evidence.headings import WORDING
from tieout.evidence.headings.entities import read_entity
from tieout.evidence.headings.periods import is_about_time
from tieout.evidence.headings.scales import Scales, read_currency, read_scales
from tieout.ledger.figure import CellUnit, Mark

_TALLEST = 8
"""Lines in a caption."""
_LONGEST_TITLE = 4


class Printed(Protocol):
    """A phrase on a page, or the text of a cell."""

    @property
    def text(self) -> str: ...

    @property
    def mark(self) -> Mark: ...


@dataclass(frozen=True)
class ScaleNote:
    scales: Scales
    money: Printed
    """Where the scale of money is printed."""
    shares: Printed

    @cached_property
    def marks(self) -> dict[CellUnit, tuple[int, Mark]]:
        """The power of ten for each unit that it speaks of, and where that is printed."""
        stated: dict[CellUnit, tuple[int | None, Printed]] = {
            "money": (self.scales.money, self.money),
            "shares": (self.scales.shares, self.shares),
        }
        return {unit: (n, printed.mark) for unit, (n, printed) in stated.items() if n is not None}


@dataclass(frozen=True)
class Caption:
    title: str
    entity: str | None
    time: tuple[Printed, ...]
    """What is said of the period of every column, such as "Years ended December 31"."""
    note: ScaleNote | None
    currency: str | None


def is_remark(text: str) -> bool:
    """Whether the text is about a table's scale, time or audit, and is no title or label."""
    plain = WORDING["page.bracketed"].sub("", text).strip()
    if not plain:
        return bool(
            read_scales(text)
            or WORDING["page.aside"].match(text)
            or WORDING["note.remark"].search(text)
            or read_currency(text)
        )
    return is_about_time(plain) or bool(
        WORDING["page.aside"].match(plain)
        or (
            WORDING["note.opening"].match(plain)
            and (read_scales(plain) or WORDING["note.remark"].search(plain))
        )
    )


def is_note_below(text: str) -> bool:
    return is_remark(text) or bool(WORDING["note.sentence"].search(text))


def caption_start(lines: Sequence[Sequence[Printed]]) -> int:
    """Where the caption starts among the lines above the headings: after the last sentence."""
    first = max(0, len(lines) - _TALLEST)
    titled = False
    for index in reversed(range(first, len(lines))):
        if is_sentence(lines[index]):
            return index + 1 if titled else max(first, index - 2)
        titled = titled or bool(_title_words(lines[index]))
    return first


def is_sentence(line: Sequence[Printed]) -> bool:
    text = " ".join(phrase.text for phrase in line)
    if WORDING["page.footnote"].search(text):
        return True
    words = _title_words(line).split()
    lower = sum(word.islower() for word in words)
    return lower > 9 or (lower > 0 and words[-1].endswith((".", ":")) and not read_entity(text))


def _title_words(line: Sequence[Printed]) -> str:
    texts = (phrase.text for phrase in line)
    return " ".join(
        text
        for text in texts
        if not (is_remark(text) or read_entity(text) or WORDING["page.furniture"].search(text))
    )


def read_title(caption: Sequence[Sequence[Printed]], stub: Sequence[Printed]) -> str:
    """The caption's title, or else what is printed beside the column headings."""
    titles = [words for line in caption if (words := _title_words(line))] or [
        phrase.text
        for phrase in stub
        if not is_remark(phrase.text) and not WORDING["page.note_column"].match(phrase.text)
    ]
    return "\n".join(titles[-_LONGEST_TITLE:])


def last_entity(phrases: Sequence[Printed]) -> str | None:
    return next(filter(None, (read_entity(phrase.text) for phrase in reversed(phrases))), None)


def stated_currency(phrases: Sequence[Printed], note: ScaleNote | None) -> str | None:
    """The currency that the caption's remarks give, which outranks any sign in the table."""
    remarks = [phrase.text for phrase in phrases if is_remark(phrase.text)]
    return read_currency(" ".join([*remarks, note.money.text if note else ""]))


def scale_note(phrases: Sequence[Printed]) -> ScaleNote | None:
    """The note on scale nearest the numbers, with any more of it on the lines next to it."""
    notes = list(_notes(phrases))
    of_money = [note for note in notes if note.scales.money is not None]
    if not of_money:
        return next(reversed(notes), None)
    last = of_money[-1]
    for note in notes:
        if note.scales.money is None:
            return ScaleNote(Scales(last.scales.money, note.scales.shares), last.money, note.shares)
    return last


def _notes(phrases: Sequence[Printed]) -> Iterator[ScaleNote]:
    taken = None
    for index, phrase in enumerate(phrases):
        if phrase is taken or (scales := read_scales(phrase.text)) is None:
            continue
        shares = phrase
        rest = (later for later in phrases[index + 1 : index + 4] if not is_about_time(later.text))
        more = next(rest, None)
        unclosed = phrase.text.count("(") > phrase.text.count(")")
        if more and (unclosed or WORDING["note.goes_on"].match(more.text)):
            taken, scales = more, read_scales(f"{phrase.text} {more.text}") or scales
            shares = more if read_scales(more.text) else phrase
        yield ScaleNote(scales, phrase, shares)


def scale_asides(text: str) -> Iterator[str]:
    """The parts of a label or a sentence that give a scale, and are not amounts."""
    for aside in WORDING["page.bracketed"].findall(text):
        if not any(map(str.isdigit, aside.replace("000", ""))) and read_scales(aside):
            yield aside
    if (match := WORDING["note.trailing"].search(text)) and read_scales(match[0]):
        yield match[0]


def label_note(phrases: Sequence[Printed]) -> ScaleNote | None:
    """A scale that a label gives for its own row, or a heading for the rows under it."""
    for phrase in phrases:
        for aside in scale_asides(phrase.text):
            if scales := read_scales(aside):
                return ScaleNote(scales, phrase, phrase)
    return None
