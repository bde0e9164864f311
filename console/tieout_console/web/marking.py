"""Where a quotation is printed on its page. It only guides the eye, and is no part of a check."""

import unicodedata
from itertools import accumulate, groupby

from tieout.evidence.pdf.opening import loaded, opened
from tieout.evidence.pdf.words import read_words
from tieout.ledger.figure import Box, Citation


def boxes_of(citation: Citation, data: bytes) -> list[Box]:
    """One for each line, or none if the page draws the words in another order."""
    with opened(data, citation.document) as pdf, loaded(pdf, citation.page) as sheet:
        words = read_words(sheet)
    spellings = [_letters(word.text) for word in words]
    text, before, quote = "".join(spellings), _letters(citation.before), _letters(citation.quote)
    passage = text.find(_letters(citation.passage))
    start = text.find(quote) if passage < 0 else passage + len(before)
    if start < 0:
        return []
    ends = accumulate(map(len, spellings))
    quoted = (
        word
        for word, spelling, end in zip(words, spellings, ends, strict=True)
        if start < end and end - len(spelling) < start + len(quote)
    )
    lines = (list(line) for _, line in groupby(quoted, lambda word: round(word.baseline)))
    return [
        Box(
            *(round(100 * at) for at in (line[0].left, line[0].top, line[-1].right, line[0].bottom))
        )
        for line in lines
    ]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text)))
