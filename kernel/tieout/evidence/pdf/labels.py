"""A grid's lines, joined into labelled rows and the headings that they stand under."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from tieout.evidence.headings import WORDING
from tieout.evidence.outline import Item
from tieout.evidence.pdf.captions import is_remark
from tieout.evidence.pdf.columns import Head
from tieout.evidence.pdf.grids import Grid, Span
from tieout.evidence.pdf.lines import Entry, Line, Phrase


@dataclass
class Stub:
    """A row, or a heading if it has no entries."""

    phrases: list[Phrase]
    """One for each line of the label."""
    entries: list[Entry | None] = field(default_factory=list)

    @property
    def printed(self) -> str:
        return " ".join(phrase.text for phrase in self.phrases)

    @property
    def label(self) -> str:
        return WORDING["row.reference"].sub("", self.printed).strip(" :：")

    def item(self) -> Item:
        indent = self.phrases[0].left / self.phrases[0].words[0].size if self.phrases else None
        return Item(self.label, indent, heading=not self.entries)


def read_stubs(grid: Grid, head: Head) -> list[Stub]:
    lines = [*_lead(grid, head), *grid.body, *grid.below[:1]]
    labels = [_label(line, head.notes) for line in lines]
    margin = _margin(
        [label for label in labels[: len(lines) - len(grid.below[:1])] if label], grid.spans[0]
    )
    stubs: list[Stub] = []
    for index, (line, label) in enumerate(zip(lines, labels, strict=True)):
        entries = grid.entries(line) if line.entries else []
        last = stubs[-1] if stubs else None
        if last and _joins(last, label, line, lines[index - 1], margin):
            last.phrases += [label] if label else []
            last.entries = last.entries or entries
        elif label or entries:
            stubs.append(Stub([label] if label else [], entries))
    return stubs


def _lead(grid: Grid, head: Head) -> list[Line]:
    """The lines before the first numbers that belong to the rows, even beside the headings."""
    if not any(head.columns):
        return [
            line for line in grid.above[-2:] if line.text.endswith(":") and len(line.words) < 12
        ]
    beside = [
        Line(
            phrase.page,
            phrase.words,
            phrase.words,
            (),
            phrase.words[0].baseline,
            phrase.words[0].size,
        )
        for phrase in head.stub[-1:]
        if head.caption
        and not is_remark(phrase.text)
        and not WORDING["page.note_column"].match(phrase.text)
    ]
    return [*beside, *head.lead]


def _label(line: Line, notes: Span | None) -> Phrase | None:
    words = line.label
    if not line.entries:
        phrases = [phrase for phrase in line.phrases if not _is_aside(phrase.text)]
        words = tuple(word for phrase in phrases for word in phrase.words)
    if notes and len(line.phrases) > 1:
        cited = [p for p in line.phrases[1:] if notes.overlap(p.left, p.right) > 0]
        words = tuple(word for word in words if not cited or word.left < cited[0].left)
    return Phrase(line.page, words) if words else None


def _is_aside(text: str) -> bool:
    """A date on a line of its own may be the end of a label, so it stays."""
    return is_remark(text) and not re.search(r"\d", text)


def _margin(labels: Sequence[Phrase], first: Span) -> float:
    """Where labels wrap: at the longest of them, if that comes near the numbers."""
    within = [label for label in labels if label.right < first.left]
    if not within:
        return first.left
    left, right = min(label.left for label in within), max(label.right for label in within)
    return right if right - left > 0.75 * (first.left - left) else first.left


def _joins(last: Stub, label: Phrase | None, line: Line, previous: Line, margin: float) -> bool:
    """Whether a line goes on with the row or heading before it."""
    drop = (line.baseline - previous.baseline) / line.size
    if not last.phrases or drop > 1.75 or (last.entries and line.entries):
        return False
    before = last.phrases[-1]
    if label is None:
        # Numbers may be centred on a label of two lines, or set on the line after it.
        return bool(line.entries) and not before.text.endswith(":")
    unfinished = bool(WORDING["row.unfinished"].search(before.text)) or last.printed.count(
        "("
    ) > last.printed.count(")")
    lower = label.text[0].islower() and label.words[0].text.islower()
    if last.entries:
        return drop < 0.8 or (not label.text.endswith(":") and (unfinished or lower))
    if before.text.endswith((":", "：")):
        return label.text[0] in "$0123456789" and before.right > margin - 10 * line.size
    if unfinished or lower or label.text[0] in "$0123456789":
        return True
    first = label.words[0]
    full = before.right + first.right - first.left + 0.3 * line.size > margin
    return (
        full and label.left >= before.left - 1 and not WORDING["row.starts_anew"].match(label.text)
    )
