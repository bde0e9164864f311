"""Which of the text around a grid is its caption."""

from tieout.evidence.captions import (
    Caption,
    ScaleNote,
    caption_start,
    is_note_below,
    is_remark,
    last_entity,
    read_title,
    scale_note,
    stated_currency,
)
from tieout.evidence.headings import WORDING
from tieout.evidence.headings.periods import is_about_time
from tieout.evidence.headings.scales import read_currency
from tieout.evidence.pdf.columns import Head
from tieout.evidence.pdf.grids import Grid
from tieout.evidence.pdf.lines import Phrase

_LINES_BELOW = 4


def read_caption(grid: Grid, head: Head) -> Caption:
    above = [line.phrases for line in head.caption]
    block = above[caption_start(above) :]
    named = [*(phrase for line in block for phrase in line), *head.stub]
    phrases = [*named, *(phrase for line in head.lead for phrase in line.phrases)]
    time = [part for phrase in phrases if (part := _time_in(phrase))]
    title = read_title(block, head.stub)
    # A third quarter's report may give the quarter alone, beside the year to date.
    if not time and grid.running and not WORDING["time.quarter_alone"].search(title):
        relative = (WORDING.first("relative", p.text) for column in head.columns for p in column)
        time = [grid.running] * any(relative)
    note = scale_note(phrases) or _note_elsewhere(grid, head)
    headings = [phrase.text for column in head.columns for phrase in column]
    signs = [entry.sign for line in grid.body for entry in line.entries if entry.sign]
    currency = stated_currency(phrases, note) or read_currency(" ".join([*headings, *signs]))
    return Caption(title, last_entity(named), tuple(time), note, currency)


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


def _note_elsewhere(grid: Grid, head: Head) -> ScaleNote | None:
    """A scale printed over the columns, just below the table, or higher up the page."""
    places = (
        [phrase for column in head.columns for phrase in column],
        [p for line in grid.below[:_LINES_BELOW] for p in line.phrases if is_note_below(p.text)],
        [p for line in head.caption for p in line.phrases if is_remark(p.text)],
    )
    return next(filter(None, map(scale_note, places)), None)
