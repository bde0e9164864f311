"""Keeping a server's process alive until it is told to end."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue


@contextmanager
def then_wait_for_the_end() -> Iterator[None]:
    """Run the block, and then wait for Ctrl-C or SIGTERM. One that came meanwhile counts.

    The handler only leaves word. An exception from it could surface in a finalizer or in an
    extension's import, which would swallow it.
    """
    endings: SimpleQueue[int] = SimpleQueue()  # Its `put` is safe in a signal handler.
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda number, _: endings.put(number))
    yield
    while True:
        with suppress(Empty):
            endings.get(timeout=0.5)  # Windows does not interrupt an endless wait.
            return
