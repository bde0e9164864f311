"""What the page asks of the native window around it."""

from typing import Any

from bottle import Bottle
from pydantic import Field

from tieout.errors import InputError
from tieout.evidence.sources import Attachment
from tieout.ledger.record import Record
from tieout_console.web.console import Console
from tieout_console.web.orders import shelve
from tieout_console.web.replies import body
from tieout_console.web.shell import Shell


class Caption(Record):
    title: str = Field(max_length=300)
    text: str = Field("", max_length=1000)


def add(app: Bottle, console: Console) -> None:
    @app.post("/api/window/files")
    def pick_files() -> dict[str, Any]:
        """One unusable file does not keep the rest out."""
        added, problems = [], []
        for path in shell_of(console).pick_files():
            try:
                added.append(shelve(console.shelf, Attachment.of(path)))
            except InputError as error:
                problems.append(str(error))
        return {"files": added, "problems": problems}

    @app.post("/api/window/folder")
    def pick_folder() -> dict[str, Any]:
        return {"path": shell_of(console).pick_folder()}

    @app.post("/api/window/notify")
    def notify() -> None:
        caption = body(Caption)
        shell_of(console).notify(caption.title, caption.text)

    @app.post("/api/window/title")
    def title() -> None:
        shell_of(console).set_title(body(Caption).title)

    @app.post("/api/window/raise")
    def come_forward() -> None:
        shell_of(console).come_forward()


def shell_of(console: Console) -> Shell:
    if console.shell is None:
        raise InputError("This console has no window of its own.")
    return console.shell
