"""What a window and the console behind it ask of each other.

Arguments and results are plain JSON, because the two may be in different processes.
"""

from typing import Protocol

from tieout.errors import TieoutError


class NoWindowError(TieoutError):
    """The window could not show the page, and the message says why."""


class Host(Protocol):
    def serve(self) -> None: ...

    def address(self) -> str: ...

    def busy(self) -> bool: ...

    def open_outside(self, url: str) -> None: ...


class NativeWindow(Protocol):
    def run(self, host: Host) -> None:
        """Have the host serve, and show its page until the window is closed."""

    def pick_files(self) -> list[str]: ...

    def pick_folder(self) -> list[str]:
        """One path, or none if she cancels."""

    def pick_destination(self, name: str) -> list[str]:
        """One path, or none if she cancels."""

    def set_title(self, title: str) -> None: ...

    def come_forward(self) -> None: ...
