"""The person at the terminal: she sees each round, answers approvals, and may press Ctrl-C."""

import os
import queue
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress

import typer

from tieout.ledger.chain import Entry
from tieout.runtime.attendant import Attendant, Verdict
from tieout.runtime.result import waiting_call
from tieout.runtime.state import RunState
from tieout_console.cli.narrator import Narrator
from tieout_console.cli.output import say

_ANSWERS: dict[str, Verdict] = {
    **dict.fromkeys(("y", "yes"), "approved"),
    **dict.fromkeys(("a", "allow"), "allowed_for_run"),
    **dict.fromkeys(("n", "no"), "rejected"),
}


class Terminal(Attendant):
    def __init__(self, patience: float | None) -> None:
        self.patience = patience if os.isatty(0) and os.isatty(2) else None
        self.narrator = Narrator()
        self._asked: str | None = None
        self._lines: queue.Queue[bytes] = queue.Queue()
        self._listener: threading.Thread | None = None

    def join(self, entries: Sequence[Entry]) -> None:
        self.narrator.tell(entries)

    def observe(self, entries: Sequence[Entry]) -> None:
        told = self.narrator.tell(entries)
        with suppress(OSError):  # A closed pipe must not come between an intent and its call.
            typer.echo(told, nl=False, err=True)

    def ask(self, state: RunState, seconds: float) -> Verdict | None:
        assert state.approval is not None
        if self._asked != state.approval.approval:
            self._asked = state.approval.approval
            self._discard_typing()
            _show_call(state)
            self._prompt()
        try:
            line = self._lines.get(timeout=seconds)
        except queue.Empty:
            return None
        self._listener = None
        answer = line.decode(errors="replace").strip().lower()
        self.leaving = not line or answer in ("l", "later")
        if answer not in _ANSWERS and not self.leaving:
            self._prompt()
        return _ANSWERS.get(answer)

    def _prompt(self) -> None:
        say("[y]es, [a]llow for this run, [n]o, or [l]ater? ", err=True, nl=False, bold=True)
        if self._listener is None:
            # A thread waits for the line, so that the run can heed its inbox and the clock.
            self._listener = threading.Thread(
                target=lambda: self._lines.put(os.read(0, 1024)), daemon=True
            )
            self._listener.start()

    def _discard_typing(self) -> None:
        """What was typed before a call was shown is no answer to it."""
        if not self._lines.empty():
            self._lines.get()
            self._listener = None
        if sys.platform != "win32":
            import termios

            termios.tcflush(0, termios.TCIFLUSH)


def _show_call(state: RunState) -> None:
    call = waiting_call(state)
    assert call is not None
    say(f"\n{call.tool} ({call.effect}) would run with exactly these arguments:", err=True)
    say(f"  {call.arguments}", err=True, bold=True)
    if call.defaults != "{}":
        say(f"  and by default {call.defaults}", err=True, bold=True)
    say(f"Allowing it for this run covers {call.tool} on {call.target} only.", err=True)
