"""Calls and texts on one line, which says so where it leaves something out."""

import json
from contextlib import suppress


def described(tool: str, arguments: str, most: int) -> str:
    """A call on one line. The cells of a figure are listed once it has been computed."""
    with suppress(ValueError, KeyError, TypeError, RecursionError):
        given = json.loads(arguments)
        if tool == "compute":
            figure = given["figure"]
            shape = {key: figure[key] for key in ("unit", "scale", "places") if key in figure}
            given = {"name": figure["name"], "formula": figure["formula"], **shape}
        elif tool == "finish":
            given = {key: given[key] for key in given if key in ("answer", "missing")}
        arguments = json.dumps(given, ensure_ascii=False)
    return shortened(f"{tool} {arguments}", most)


def shortened(text: str, most: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= most else f"{line[:most]}… [{len(line) - most:,} characters more]"
