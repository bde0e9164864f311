"""The parts of a company that its filings name. What a draft says of one is not of the whole."""

import re
from collections.abc import Iterable

from tieout.evidence.document import Document
from tieout.finance.vocabulary import vocabulary
from tieout.finance.vocabulary.words import phrase

_PART = re.compile(r" (?:business |operating |reportable )?(?:segment|division)\b")
_NAME = re.compile(r"(?:(?:[A-Z][\w&-]*|and|&) )*[A-Z][\w&-]*(?=’s?\Z|\Z)")
_REACH = 60
_FEWEST = 2


class Segments:
    def __init__(self, documents: Iterable[Document]) -> None:
        seen: dict[tuple[str, ...], int] = {}
        for page in (page for document in documents for page in document.pages):
            for part in _PART.finditer(page) if "segment" in page or "division" in page else ():
                if name := _NAME.search(page[max(0, part.start() - _REACH) : part.start()]):
                    words = phrase(re.sub(r"\A(?:The|Our) ", "", name[0]))
                    seen[words] = seen.get(words, 0) + 1
        common = {(word,) for word in vocabulary().everyday}
        self._names = {words for words, count in seen.items() if count >= _FEWEST} - common

    def has(self, heading: str) -> bool:
        return phrase(heading) in self._names
