"""The ports of this user's live consoles, each held by an OS lock that dies with its process."""

import os
import sys
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from tieout.errors import StorageError

SIGNATURE = b"\r\nServer: Tieout\r\n"
"""Marks a console's reply, and so one that is another user's or is reached through a tunnel."""

_held: dict[int, BaseFileLock] = {}


def announce(port: int) -> None:
    """Put a console's port out of every controlled browser's reach, until this process ends."""
    if port in _held:
        return
    folder = _folder()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if sys.platform != "win32" and folder.lstat().st_uid != os.getuid():
            raise StorageError(f"{folder} belongs to another user. Have it removed.")
        lock = FileLock(folder / str(port), thread_local=False)
        lock.acquire(timeout=5)
    except OSError as error:
        raise StorageError(f"The console cannot record its port in {folder}.") from error
    _held[port] = lock


def is_live(port: int) -> bool:
    path = _folder() / str(port)
    if port in _held:
        return True
    try:
        if not path.exists():
            return False
        # Another browser that is asking holds the lock too, but only for an instant.
        with FileLock(path).acquire(timeout=0.05, poll_interval=0.005):
            return False
    except (Timeout, PermissionError):
        return True


def _folder() -> Path:
    # No variable moves it: a browser must find consoles with another home or environment.
    if sys.platform == "win32":
        from platformdirs import user_runtime_path

        return user_runtime_path("tieout-consoles", appauthor=False)
    return Path(f"/tmp/tieout-consoles-{os.getuid()}")
