"""Where a quotation is printed on its page. It only guides the eye, and is no part of a check."""

from itertools import groupby

from tieout.evidence.pdf.opening import loaded, opened
from tieout.evidence.pdf.words import read_words
from tieout.ledger.figure import Box, Citation
from tieout.report.quoted import quoted


def boxes_of(citation: Citation, data: bytes) -> list[Box]:
    """One for each line, or none if the page draws the words in another order."""
    with opened(data, citation.document) as pdf, loaded(pdf, citation.page) as sheet:
        words = read_words(sheet)
    found = (words[at] for at in quoted(citation, [word.text for word in words]))
    lines = (list(line) for _, line in groupby(found, lambda word: round(word.baseline)))
    return [
        Box(
            *(round(100 * at) for at in (line[0].left, line[0].top, line[-1].right, line[0].bottom))
        )
        for line in lines
    ]
