"""Runs as the page sees them. A run is checked and folded once, and then only as it grows."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from tieout.errors import TieoutError
from tieout.language import translator
from tieout.ledger.home import Home
from tieout.ledger.index import ERASED, Listing
from tieout.runtime.narration import narrate
from tieout.runtime.overview import Overview, kept_overview, overview_of
from tieout.runtime.run import History, read_run
from tieout_console.web.drivers import Drivers

_MAX_EVENTS = 50_000
"""Across the folds that are kept, beside the latest one."""
_MAX_TASK = 500


@dataclass
class _Fold:
    lock: threading.Lock = field(default_factory=threading.Lock)
    history: History | None = None


class Views:
    def __init__(self, drivers: Drivers) -> None:
        self._drivers = drivers
        self._lock = threading.Lock()
        self._folds: dict[str, _Fold] = {}

    def listings(self, home: Home, run: str = "", *, clarifications: bool = False) -> list[Listing]:
        """The unerased runs that a person gave, or else the clarifications, newest first."""
        return [
            replace(each, task=each.task[:_MAX_TASK], status=self._status(home, each))
            for each in home.index.listings(run)
            if each.status != ERASED and (each.kind == "clarification") == clarifications
        ]

    def overview(self, home: Home, run: str) -> Overview:
        if kept := kept_overview(home, run):
            return kept
        driven = self._is_driven(home, run)  # First, or a run that ends now would seem interrupted.
        language = home.settings.language
        with self.history(home, run) as history:
            overview = overview_of(history.state, history.head, language, driven=driven)
        inbox = () if overview.result.ended else home.store.inbox(run).values()
        queued = tuple(narrate(control, translator(language)) for control in inbox)
        return overview.model_copy(update={"queued": queued})

    @contextmanager
    def history(self, home: Home, run: str) -> Iterator[History]:
        """Hold a run's history, brought up to date."""
        fold = self._fold(run)
        with fold.lock:
            try:
                if fold.history is None:
                    fold.history = read_run(home, run)
                else:
                    fold.history.extend(home.read(run, after=fold.history.head))
            except TieoutError:
                self.forget(run)
                raise
            yield fold.history

    def forget(self, run: str) -> None:
        with self._lock:
            self._folds.pop(run, None)

    def _fold(self, run: str) -> _Fold:
        with self._lock:
            fold, held = self._folds.pop(run, None) or _Fold(), 0
            for other, each in reversed(list(self._folds.items())):
                held += len(each.history.entries) if each.history else 0
                if held > _MAX_EVENTS:
                    del self._folds[other]
            self._folds[run] = fold
            return fold

    def _status(self, home: Home, listing: Listing) -> str:
        if listing.status != "running" or self._is_driven(home, listing.run):
            return listing.status
        [again] = home.index.listings(listing.run)  # It may have ended since it was listed.
        return "interrupted" if again.status == "running" else again.status

    def _is_driven(self, home: Home, run: str) -> bool:
        return run in self._drivers.busy() or home.is_owned(run)
