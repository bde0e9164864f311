"""The console's server, joined to a window: the window's host, and the server's shell."""

from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from tieout_console.web.server import Server
from tieout_desktop.roles import NativeWindow
from tieout_desktop.system import open_in_browser

if TYPE_CHECKING:
    from tieout_desktop.notifications import Notifier

_LINKS = ("http", "https", "mailto")
"""Any other scheme could have the system open a file or start a program."""


class ConsoleHost:
    def __init__(self, window: NativeWindow) -> None:
        self._server = Server(shell=WindowShell(window))

    def serve(self) -> None:
        self._server.start()

    def address(self) -> str:
        return self._server.url

    def busy(self) -> bool:
        return self._server.busy()

    def open_outside(self, url: str) -> None:
        link = urlsplit(url)
        if link.scheme in _LINKS and link.netloc != urlsplit(self.address()).netloc:
            open_in_browser(url)

    def close(self) -> None:
        self._server.close()


class WindowShell:
    def __init__(self, window: NativeWindow) -> None:
        self._window = window
        self._notifier: Notifier | None = None

    def pick_files(self) -> list[Path]:
        return [Path(each) for each in self._window.pick_files()]

    def pick_folder(self) -> Path | None:
        return next(map(Path, self._window.pick_folder()), None)

    def pick_destination(self, name: str) -> Path | None:
        return next(map(Path, self._window.pick_destination(name)), None)

    def notify(self, title: str, text: str) -> None:
        from tieout_desktop.notifications import Notifier

        self._notifier = self._notifier or Notifier()
        self._notifier.send(title, text, on_click=self.come_forward)

    def set_title(self, title: str) -> None:
        self._window.set_title(title)

    def come_forward(self) -> None:
        self._window.come_forward()
