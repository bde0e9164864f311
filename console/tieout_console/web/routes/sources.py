"""A run's sources: a page as a picture, and as numbered lines."""

import io
from typing import Any

from bottle import Bottle, HTTPResponse, abort

from tieout.errors import InputError
from tieout.evidence.library import Library
from tieout.ledger.events import ApprovalRequested, CallShown
from tieout.ledger.figure import Box
from tieout.ledger.home import Home
from tieout.ledger.media import PDF
from tieout.ledger.terms import Source
from tieout_console.web.console import Console

_Pictured = ApprovalRequested | CallShown
_PIXELS = 1700
"""Along a page's longer side."""


def add(app: Bottle, console: Console) -> None:
    @app.get("/api/runs/<run>/sources/<sha256>/pages/<page:int>")
    def lines(run: str, sha256: str, page: int) -> dict[str, Any]:
        with console.home() as home:
            source = source_of(console, home, run, sha256)
            pages = Library(home, {source.name: source}).open(source.name).pages
        if not 0 < page <= len(pages):
            raise InputError(f"{source.name} has {len(pages)} pages, so there is no page {page}.")
        return {"pages": len(pages), "lines": pages[page - 1].split("\n")}

    @app.get("/api/runs/<run>/sources/<sha256>/pages/<page:int>/size")
    def size(run: str, sha256: str, page: int) -> dict[str, int]:
        from tieout.evidence.pdf import page_size

        with console.home() as home:
            data = home.store.blobs.get(source_of(console, home, run, sha256).sha256)
        sheet = page_size(data, page)
        return {"width": sheet.right, "height": sheet.bottom}

    @app.get("/api/runs/<run>/sources/<sha256>/pages/<page:int>/picture")
    def picture(run: str, sha256: str, page: int) -> HTTPResponse:
        from tieout.evidence.pdf import crop, page_size

        with console.home() as home:
            data = home.store.blobs.get(source_of(console, home, run, sha256).sha256)
        sheet, file = page_size(data, page), io.BytesIO()
        crop(data, page, sheet, 100 * _PIXELS / max(sheet)).save(file, "PNG", compress_level=1)
        return HTTPResponse(file.getvalue(), headers={"Content-Type": "image/png"})

    @app.get("/api/runs/<run>/passages/<number:int>/boxes")
    def boxes(run: str, number: int) -> list[Box]:
        from tieout_console.web.marking import boxes_of

        with console.home() as home:
            citations = console.views.overview(home, home.find(run)).result.citations
            if not 0 < number <= len(citations):
                abort(404, "There is no such passage.")
            source = source_of(console, home, run, citations[number - 1].sha256)
            data = home.store.blobs.get(source.sha256)
        return boxes_of(citations[number - 1], data) if source.media_type == PDF else []

    @app.get("/api/runs/<run>/pictures/<digest>")
    def scene(run: str, digest: str) -> HTTPResponse:
        with console.home() as home, console.views.history(home, home.find(run)) as history:
            events = (entry.event for entry in reversed(history.entries))
            if all(each.picture != digest for each in events if isinstance(each, _Pictured)):
                abort(404, "There is no such picture.")
            return HTTPResponse(home.store.blobs.get(digest), headers={"Content-Type": "image/png"})


def source_of(console: Console, home: Home, run: str, sha256: str | None) -> Source:
    for source in console.views.overview(home, home.find(run)).result.sources:
        if source.sha256 == sha256:
            return source
    raise InputError(f"Run {run} has no such source.")
