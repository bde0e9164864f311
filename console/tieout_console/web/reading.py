"""The source that a person is looking at, kept so that moving through it does not read it again."""

import threading

from tieout.evidence.document import Document
from tieout.evidence.library import Library
from tieout.ledger.home import Home
from tieout.ledger.media import PDF
from tieout.ledger.terms import Source


class Reading:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last: tuple[Source, Document] | None = None

    def open(self, home: Home, source: Source) -> Document:
        library = Library(home, {source.name: source})
        if source.media_type == PDF:  # Its reading is kept on disk.
            return library.open(source.name)
        with self._lock:
            if self._last is None or self._last[0] != source:
                self._last = source, library.open(source.name)
            return self._last[1]

    def forget(self) -> None:
        with self._lock:
            self._last = None
