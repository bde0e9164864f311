"""Files that leave: each is made once, so what is saved is the very bytes that were previewed."""

from pathlib import Path, PurePath
from typing import Any, Literal, assert_never
from urllib.parse import quote

from bottle import Bottle, HTTPResponse, abort

from tieout.errors import StorageError
from tieout.evidence.sources import Attachment
from tieout.files import write_atomically
from tieout.ledger.home import Home
from tieout.ledger.record import Record
from tieout.report.issue import DETACHED_SUFFIX, sealed_report
from tieout.report.spreadsheets import csv_table, workbook
from tieout.report.trace import export_trace
from tieout_console.web.console import Console
from tieout_console.web.replies import body
from tieout_console.web.routes.sources import source_of
from tieout_console.web.routes.window import shell_of
from tieout_console.web.shelf import Shelved

# The sandbox gives a previewed report no origin, and so no way to reach the console.
_PREVIEW = {
    "Content-Type": "text/html; charset=utf-8",
    "Content-Security-Policy": "sandbox allow-scripts; frame-ancestors 'self'",
}


class Export(Record):
    kind: Literal["report", "trace", "source", "text", "key", "xlsx", "csv"]
    run: str = ""
    sha256: str | None = None


class Saving(Record):
    envelope: str | None = None
    """The id of a report's detached envelope, which is saved beside it."""


def add(app: Bottle, console: Console) -> None:
    reports: set[str] = set()

    @app.post("/api/exports")
    def prepare() -> list[Shelved]:
        export = body(Export)
        with console.home() as home:
            made = [console.shelf.put(each) for each in _files(console, home, export)]
        if export.kind == "report":
            reports.add(made[0].id)
        return made

    @app.get("/api/exports/<id>/preview")
    def preview(id: str) -> HTTPResponse:
        if id not in reports:  # An uploaded file is never served as a page.
            abort(404, "There is no such report.")
        return HTTPResponse(console.shelf.get(id).data, headers=_PREVIEW)

    @app.get("/api/exports/<id>")
    def download(id: str) -> HTTPResponse:
        file = console.shelf.get(id)
        headers = {
            "Content-Type": "application/octet-stream",
            "Content-Disposition": f"attachment; filename*=UTF-8''{quote(file.name, safe='')}",
        }
        return HTTPResponse(file.data, headers=headers)

    @app.post("/api/exports/<id>/save")
    def save(id: str) -> dict[str, Any]:
        file, envelope = console.shelf.get(id), body(Saving).envelope
        path = shell_of(console).pick_destination(file.name)
        if path:
            _write(path, file.data)
        if path and envelope:
            _write(path.with_name(path.name + DETACHED_SUFFIX), console.shelf.get(envelope).data)
        return {"path": path}


def _files(console: Console, home: Home, export: Export) -> list[Attachment]:
    if export.kind == "key":
        return [Attachment("signer.pem", home.keys.signer().public.pem().encode())]
    run = home.find(export.run)
    match export.kind:
        case "report":
            report, name = sealed_report(home, run), f"tieout-{run}.html"
            return [
                Attachment(name, report.page),
                Attachment(name + DETACHED_SUFFIX, report.detached),
            ]
        case "trace":
            trace = export_trace(home, run).model_dump_json(indent=2)
            return [Attachment(f"tieout-{run}.trace.json", trace.encode())]
        case "xlsx" | "csv":
            make = workbook if export.kind == "xlsx" else csv_table
            figures = make(console.views.overview(home, run).result)
            return [Attachment(f"tieout-{run}.{export.kind}", figures)]
        case "source":
            source = source_of(console, home, run, export.sha256)
            return [Attachment(source.name, home.store.blobs.get(source.sha256))]
        case "text":
            source = source_of(console, home, run, export.sha256)
            text = "\n\f".join(console.reading.open(home, source).pages)
            return [Attachment(f"{PurePath(source.name).stem}.txt", text.encode(errors="replace"))]
        case _:
            assert_never(export.kind)


def _write(path: Path, data: bytes) -> None:
    try:
        write_atomically(path, data)
    except OSError as error:
        raise StorageError(f"{path} cannot be written: {error.strerror}.") from error
