"""Taking in the files that a person grants."""

from collections.abc import Iterable
from pathlib import Path

from tieout.errors import InputError
from tieout.files import MEGABYTE, read_input
from tieout.text import storable

MAX_FILE = 200 * MEGABYTE
MAX_TOTAL = 500 * MEGABYTE


def take_in(paths: Iterable[Path]) -> dict[str, bytes]:
    """Read and check each file, under a name that no other has.

    A run sees these bytes and no path, so no link or later edit can lead it to any other file.
    """
    taken: dict[str, bytes] = {}
    for path in paths:
        from tieout.evidence import pdf

        data = read_input(path, MAX_FILE)
        if data in taken.values():
            continue
        if len(data) + sum(map(len, taken.values())) > MAX_TOTAL:
            limit = f"{MAX_TOTAL // MEGABYTE} MB"
            raise InputError(f"With {path}, the files pass the limit of {limit} for one run.")
        name = storable(path.name)
        pdf.check(data, name)
        copy = 1
        while name in taken:
            copy += 1
            name = storable(f"{path.stem} ({copy}){path.suffix}")
        taken[name] = data
    return taken
