"""Looking at runs, and keeping their history in order."""

from typing import Any, Literal

from bottle import Bottle
from pydantic import Field

from tieout.language import translator
from tieout.ledger.index import Listing
from tieout.ledger.record import Record
from tieout.runtime.erasure import erase
from tieout.runtime.overview import ROUNDS_A_PAGE, Overview, RoundCard, round_cards
from tieout.runtime.timeline import moments, weight
from tieout_console.web.console import Console
from tieout_console.web.replies import body, query

_EVENTS_A_PAGE = 200
_WEIGHTS = {"all": ("human", "key", "mechanical"), "key": ("human", "key"), "human": ("human",)}


class Earlier(Record):
    before: int = Field(10**15, ge=1)
    """A round's or an event's number."""
    only: Literal["all", "key", "human"] = "all"


class Label(Record):
    title: str | None = Field(None, max_length=200)
    pinned: bool | None = None


def add(app: Bottle, console: Console) -> None:
    views = console.views

    @app.get("/api/runs")
    def listings() -> list[Listing]:
        with console.home() as home:
            return views.listings(home)

    @app.get("/api/runs/<run>")
    def overview(run: str) -> Overview:
        with console.home() as home:
            return views.overview(home, home.find(run))

    @app.get("/api/runs/<run>/rounds")
    def rounds(run: str) -> tuple[RoundCard, ...]:
        with console.home() as home, views.history(home, home.find(run)) as history:
            earlier = history.state.rounds[: query(Earlier).before - 1]
            return round_cards(earlier[-4 * ROUNDS_A_PAGE :], translator(home.settings.language))

    @app.get("/api/runs/<run>/events")
    def events(run: str) -> dict[str, Any]:
        asked = query(Earlier)
        with console.home() as home, views.history(home, home.find(run)) as history:
            earlier = history.entries[: asked.before - 1]
            chosen = [each for each in earlier if weight(each) in _WEIGHTS[asked.only]]
            t = translator(home.settings.language)
            page = moments(chosen[-_EVENTS_A_PAGE:], history.starts, t)
        return {"events": page, "more": len(chosen) > len(page)}

    @app.post("/api/runs/<run>/check")
    def check(run: str) -> dict[str, Any]:
        """Read the whole chain from disk again, with all its checks."""
        with console.home() as home:
            entries = home.read(home.find(run))
            return {"events": len(entries), "head": entries[-1].hash, "key": home.keys.own()[-1].id}

    @app.route("/api/runs/<run>", method="PATCH")
    def label(run: str) -> None:
        given = body(Label)
        with console.home() as home:
            [now] = home.index.listings(home.find(run))
            title = now.title if given.title is None else " ".join(given.title.split()) or None
            home.index.label(
                now.run, title, pinned=now.pinned if given.pinned is None else given.pinned
            )
        console.signals.touch(now.run)

    @app.delete("/api/runs/<run>")
    def delete(run: str) -> None:
        with console.home() as home:
            run = home.find(run)
            erase(home, run)
        console.drivers.release(run)
        views.forget(run)
        console.signals.touch(run, trouble=None)
