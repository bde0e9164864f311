"""Plain text, such as a web page's, as a Document: lines to search and quote, and no tables."""

from collections.abc import Sequence
from dataclasses import dataclass

from tieout.evidence.document import Table


@dataclass(frozen=True)
class PlainDocument:
    name: str
    sha256: str
    pages: Sequence[str]
    entity: None = None

    def tables(self, page: int) -> Sequence[Table]:
        return ()
