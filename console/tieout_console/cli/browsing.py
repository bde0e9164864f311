"""The controlled browser, driven a line at a time."""

import json
import signal
import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from tieout.errors import InputError

if TYPE_CHECKING:
    from tieout_browser import Browser, Reply, Secret

app = Typer()


@app.command()
def browser(
    allow: Annotated[
        list[str] | None,
        Option(metavar="HOST", help="A host, *.domain or host:port that it may reach. Repeatable."),
    ] = None,
    file: Annotated[
        list[Path] | None,
        Option("--file", metavar="FILE", help="A file that it may upload. Repeatable."),
    ] = None,
    secret: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=ORIGIN",
            help="A password for that origin, from TIEOUT_SECRET_NAME or the keychain. Repeatable.",
        ),
    ] = None,
    artifacts: Annotated[
        Path | None,
        Option(metavar="DIR", help="Where downloads and screenshots go.", show_default="the home"),
    ] = None,
    show: Annotated[bool, Option("--show/--hide", help="Show its window.")] = False,
    executable: Annotated[
        Path | None,
        Option(metavar="FILE", help="The Chrome, Edge or Chromium to use; or set TIEOUT_BROWSER."),
    ] = None,
    timeout: Annotated[float, Option(metavar="SECONDS", help="For each command.")] = 30,
    _json: Annotated[bool, Option("--json", hidden=True)] = True,
) -> None:
    """Drive a browser that cannot leave the allowlist.

    Reads one command a line, such as {"args": ["open", "https://example.com"]}, and answers each
    with a line of JSON. The end of input closes the browser.
    """
    from tieout_browser import Browser

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with Browser(
        allow or (),
        artifacts=artifacts,
        files=_files(file or []),
        secrets=dict(map(_secret, secret or [])),
        shown=show,
        executable=executable,
        timeout=timeout,
    ) as opened:
        for line in sys.stdin.buffer:
            if line.strip():
                print(_answer(opened, line).line(), flush=True)


def _answer(opened: "Browser", line: bytes) -> "Reply":
    from tieout_browser import Reply

    try:
        args = json.loads(line)["args"]
    except (ValueError, TypeError, KeyError, RecursionError):
        message = 'A line is one JSON object, such as {"args": ["snapshot", "-i"]}.'
        return Reply(ok=False, error="usage", message=message, time=datetime.now(UTC))
    return opened.run(args)


def _files(paths: list[Path]) -> dict[str, Path]:
    """Each is known by its name, and by its path as it was given."""
    files: dict[str, Path] = {}
    for path in paths:
        if not path.is_file():
            raise InputError(f"{path} is not a file. Check the name and the folder.")
        if files.setdefault(path.name, path) != path:
            raise InputError(f"Two files are named {path.name}. Rename one.")
        files[str(path)] = path
    return files


def _secret(given: str) -> "tuple[str, Secret]":
    from tieout_browser import Secret

    name, _, origin = given.partition("=")
    if not name or not origin.lower().startswith(("http://", "https://")):
        # What was given may be the password itself, so it is not repeated.
        raise InputError("--secret takes a name and an origin, such as bank=https://bank.example.")
    return name, Secret.from_host(name, origin)
