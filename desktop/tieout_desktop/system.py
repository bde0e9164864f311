"""The person's own desktop: her display and her browser."""

import os
import sys
import threading
from contextlib import suppress

_searching = threading.Lock()


def has_display() -> bool:
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform != "linux" or any(map(os.environ.get, names))


def open_in_browser(url: str) -> None:
    # With no display, Python would open a text browser in this very terminal.
    if has_display() or os.environ.get("BROWSER"):
        # Python waits for a browser that is named in BROWSER to end.
        threading.Thread(target=_open, args=(url,), daemon=True).start()


def _open(url: str) -> None:
    import webbrowser

    # While Python first looks for browsers, another thread would find none.
    with _searching, suppress(webbrowser.Error):
        webbrowser.get()
    webbrowser.open(url)


def hand_over(link: str) -> None:
    print(link, flush=True)
    open_in_browser(link)
