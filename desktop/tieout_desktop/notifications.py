"""The system's notifications. Where it has none, nothing is shown and nothing fails."""

import asyncio
import html
import logging
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

from desktop_notifier import DesktopNotifier, Icon

from tieout_desktop.preferences import ICON

_WAIT_SECONDS = 2
"""macOS holds the first one until the person allows it."""


class Notifier:
    def __init__(self) -> None:
        logging.getLogger("desktop_notifier").setLevel(logging.ERROR)
        self._notifier = DesktopNotifier("Tieout", Icon(path=ICON))
        self._loop = asyncio.new_event_loop()  # It runs on, to hear of a click.
        threading.Thread(target=self._loop.run_forever, name="notifications", daemon=True).start()

    def send(self, title: str, text: str, on_click: Callable[[], None] | None = None) -> None:
        if sys.platform == "linux":  # There the text is markup, and it may quote a document.
            text = html.escape(text, quote=False)
        sending = self._notifier.send(title, text, on_clicked=on_click)
        with suppress(TimeoutError):
            asyncio.run_coroutine_threadsafe(sending, self._loop).result(_WAIT_SECONDS)
