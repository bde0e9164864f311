"""Asking the model what it makes of a request, for as long as the page waits for the answer."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress

from tieout.errors import InputError, TieoutError
from tieout.host.clarifying import clarify
from tieout.host.job import Offer
from tieout.ledger.chain import Entry
from tieout.ledger.events import StopRequested
from tieout.ledger.home import Home
from tieout.runtime.attendant import Attendant
from tieout.runtime.result import Result
from tieout_console.web.console import Console

_POLL_SECONDS = 0.1


class _Witness(Attendant):
    run: str | None = None

    def observe(self, entries: Sequence[Entry]) -> None:
        self.run = entries[0].header.run


def clarify_while_wanted(
    console: Console, home: Home, offered: Offer, gone: Callable[[], bool]
) -> Result:
    """Once the person has gone on, it is stopped, or her task would queue behind it."""
    route = offered.terms.route
    if route is None or route.provider == "oracle":
        raise InputError("Only a language model can be asked what it makes of a request.")
    if route.host and not offered.job.send_to:
        raise InputError(f"The model is at {route.host}. Name that host to send it the request.")
    witness, done = _Witness(), threading.Event()

    def watch() -> None:
        while not done.wait(_POLL_SECONDS):
            if witness.run and (gone() or console.signals.closed):
                with suppress(TieoutError), console.home() as own:
                    own.store.post(witness.run, StopRequested(by=own.person))
                return

    threading.Thread(target=watch, daemon=True).start()
    try:
        return clarify(home, offered.job, witness)
    finally:
        done.set()
