"""One app for each data folder. A later launch finds the first by the address that it leaves."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from tieout.errors import InputError, StorageError
from tieout.files import write_atomically

_PATIENCE_SECONDS = 30


class Instance:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = FileLock(folder / "locks" / "app", timeout=0)
        self._address = folder / "app-address"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):
            self._address.unlink()
        self._lock.release()

    def claim(self) -> bool:
        """Become the app of this folder, or else bring forward the one that is.

        The other may be starting or closing, so both are tried until one works.
        """
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not self._acquire():
            with suppress(OSError):
                _summon(self._address.read_text("ascii"))
                return False
            if time.monotonic() > deadline:
                raise InputError(f"Tieout is open on {self._folder}, but it does not answer.")
            time.sleep(0.1)
        return True

    def publish(self, address: str) -> None:
        """The address holds the token, so only this user may read it."""
        try:
            write_atomically(self._address, address.encode(), mode=0o600)
        except OSError as error:
            raise self._unusable(error) from error

    def _acquire(self) -> bool:
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock.acquire()
            self._address.unlink(missing_ok=True)  # A killed app leaves its own behind.
        except Timeout:
            return False
        except OSError as error:
            raise self._unusable(error) from error
        return True

    def _unusable(self, error: OSError) -> StorageError:
        cause = error.strerror or error
        return StorageError(f"Tieout cannot keep its data in {self._folder}: {cause}.")


def _summon(address: str) -> None:
    """Raise the other app's window. If it has none, show its console in the browser again."""
    from http.client import HTTPConnection
    from urllib.parse import urlsplit

    from tieout_console.web.ticket import Ticket
    from tieout_desktop.system import hand_over

    url = urlsplit(address)
    connection = HTTPConnection(url.netloc, timeout=_PATIENCE_SECONDS)
    connection.request("GET", f"/?{url.query}")
    with connection.getresponse() as welcome:
        cookie = welcome.getheader("Set-Cookie", "").partition(";")[0]
    connection.close()
    connection.request("POST", "/api/window/raise", headers={"Cookie": cookie})
    with connection.getresponse() as reply:
        raised = reply.status < 300
    connection.close()
    if not raised:
        ticket = Ticket(address)
        hand_over(ticket.link)
        ticket.used.wait(2 * _PATIENCE_SECONDS)
