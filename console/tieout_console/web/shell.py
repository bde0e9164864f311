"""What a native window can do that a page cannot. Without one, the page falls back on its own."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol


class Shell(Protocol):
    """Its methods are called on the server's threads, and may block until the person answers."""

    def pick_files(self) -> Sequence[Path]:
        """Ask which documents to open; none if she cancels."""

    def pick_folder(self) -> Path | None: ...

    def pick_destination(self, name: str) -> Path | None:
        """Ask where to save a file, suggesting this name."""

    def notify(self, title: str, text: str) -> None: ...

    def set_title(self, title: str) -> None: ...

    def come_forward(self) -> None:
        """Restore and raise the window."""
