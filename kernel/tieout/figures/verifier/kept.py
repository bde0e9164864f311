"""The latest readings, since a working paper draws hundreds of figures from a few pages."""

import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class Kept(Generic[T]):
    """Unlike `lru_cache`, it holds on to what was read and not to the file that it came from."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._held: dict[Hashable, T] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable, read: Callable[[], T]) -> T:
        with self._lock:
            reading = self._held.pop(key, None)
        if reading is None:
            reading = read()
        with self._lock:
            self._held[key] = reading
            if len(self._held) > self._most:
                del self._held[next(iter(self._held))]
        return reading
