"""What the text around a grid says of all its numbers: title, entity, time, scale, currency."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tieout.evidence.headings import WORDING
from tieout.evidence.headings.entities import read_entity
from tieout.evidence.headings.periods import is_about_time
from tieout.evidence.headings.scales import Scales, read_currency, read_scales
from tieout.evidence.pdf.columns import Head
from tieout.evidence.pdf.grids import Grid
from tieout.evidence.pdf.lines import Line, Phrase

_TALLEST = 8
"""Lines in a caption."""
_LONGEST_TITLE = 3
_LINES_BELOW = 4


@dataclass(frozen=True)
class ScaleNote:
    scales: Scales
    money: Phrase
    """Where the scale of money is printed."""
    shares: Phrase


@dataclass(frozen=True)
class Caption:
    title: str
    entity: str | None
    time: tuple[Phrase, ...]
    """What is said of the period of every column, such as "Years ended December 31"."""
    note: ScaleNote | None
    currency: str | None


def read_caption(grid: Grid, head: Head) -> Caption:
    block = _block(head.caption)
    beside = [*head.stub, *(phrase for line in head.lead for phrase in line.phrases)]
    phrases = [*(phrase for line in block for phrase in line.phrases), *beside]
    entities = [
        name
        for phrase in phrases[: len(phrases) - len(beside) + len(head.stub)]
        if (name := read_entity(phrase.text))
    ]
    time = [part for phrase in phrases if (part := _time_in(phrase))]
    note = _note(phrases) or _note_elsewhere(grid, head)
    remarks = [phrase.text for phrase in phrases if is_remark(phrase.text)]
    headings = [phrase.text for column in head.columns for phrase in column]
    signs = [entry.sign for line in grid.body for entry in line.entries if entry.sign]
    currency = read_currency(
        " ".join([*remarks, note.money.text if note else ""])
    ) or read_currency(" ".join([*headings, *signs]))
    return Caption(_title(block, head), next(reversed(entities), None), tuple(time), note, currency)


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


def _block(lines: Sequence[Line]) -> Sequence[Line]:
    """The lines above the headings, back to the sentence before them."""
    lines = lines[-_TALLEST:]
    titled = False
    for index in reversed(range(len(lines))):
        if _is_sentence(lines[index]):
            return lines[index + 1 :] if titled else lines[max(0, index - 2) :]
        titled = titled or bool(_title_words(lines[index]))
    return lines


def _is_sentence(line: Line) -> bool:
    words = _title_words(line).split()
    if WORDING["page.footnote"].search(line.text):
        return True
    lower = sum(word.islower() for word in words)
    return lower > 9 or (
        lower > 0 and words[-1].endswith((".", ":")) and not read_entity(line.text)
    )


def _title_words(line: Line) -> str:
    texts = (phrase.text for phrase in line.phrases)
    return " ".join(
        text
        for text in texts
        if not (is_remark(text) or read_entity(text) or WORDING["page.furniture"].search(text))
    )


def _title(block: Sequence[Line], head: Head) -> str:
    titles = [words for line in block if (words := _title_words(line))]
    if not titles:
        titles = [
            phrase.text
            for phrase in head.stub
            if not is_remark(phrase.text) and not WORDING["page.note_column"].match(phrase.text)
        ]
    return "\n".join(titles[-_LONGEST_TITLE - 1 :])


def _time_in(phrase: Phrase) -> Phrase | None:
    """The part of a phrase that gives the time, between any title and any scale."""
    words = phrase.words
    for start, word in enumerate(words):
        if start and not WORDING["time.opening"].match(word.text):
            continue
        stop = next(
            (i for i in range(start + 1, len(words)) if words[i].text.startswith("(")), len(words)
        )
        part = Phrase(phrase.page, words[start:stop])
        if is_about_time(part.text) and not part.text.isdigit():
            return part
    return None


def _note(phrases: Sequence[Phrase]) -> ScaleNote | None:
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


def _notes(phrases: Sequence[Phrase]) -> Iterator[ScaleNote]:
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


def _note_elsewhere(grid: Grid, head: Head) -> ScaleNote | None:
    """A scale printed over the columns, just below the table, or higher up the page."""
    places = (
        [phrase for column in head.columns for phrase in column],
        [p for line in grid.below[:_LINES_BELOW] for p in line.phrases if _is_note_below(p.text)],
        [p for line in head.caption for p in line.phrases if is_remark(p.text)],
    )
    return next(filter(None, map(_note, places)), None)


def _is_note_below(text: str) -> bool:
    return is_remark(text) or bool(WORDING["note.sentence"].search(text))
