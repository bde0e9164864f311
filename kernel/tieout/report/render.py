"""The report's page, with its seal's slot left empty."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, partial
from importlib.resources import files

from jinja2 import Environment
from markupsafe import Markup

from tieout.figures.display import display, scale_name
from tieout.figures.sentences import MARKER
from tieout.language import Language, translator, words
from tieout.ledger import events as e
from tieout.ledger.chain import Entry
from tieout.ledger.figure import TiedCell
from tieout.ledger.signing import encode
from tieout.report.claims import Claims
from tieout.report.pictures import scenes
from tieout.report.templates import templates_of
from tieout.runtime.narration import deed, narrate
from tieout.runtime.result import checked_answer, figures_of, reason_of
from tieout.runtime.state import RunState
from tieout.text import lead_and_rest

_USED, _SET_ASIDE = "#2F7D4F", "#8A6A1F"
_UNSETTLED = ("cut short", "unknown")
_UNITS = {"money_per_share": "per share", "shares": "shares", "percent": "percent"}


@dataclass
class CallRow:
    intent: e.CallIntended
    outcome: str = "unknown"


def render(
    state: RunState,
    entries: Sequence[Entry],
    chain: str,
    claims: Claims,
    read_blob: Callable[[str], bytes],
    language: Language,
) -> bytes:
    """`entries` are those disclosed. Of the state, only what they hold too may be shown."""
    answer, read = checked_answer(state), cache(read_blob)
    script = "".join(map(_asset, ("seal.js", "visible.js", "check.js")))
    numbers = {id(entry.event): entry.header.seq for entry in entries}
    page = (
        _environment()
        .get_template("report.html")
        .render(
            language=language,
            t=translator(language),
            script_words=json.dumps(
                {k: v for k, v in words(language).items() if f'"{k}"' in script}
            ),
            started=state.started,
            status=state.status,
            reason=reason_of(state),
            answer=answer,
            found=state.conclusion.found if isinstance(state.conclusion, e.AnswerDeclined) else (),
            figures=figures_of(state),
            budget=state.budget,
            tokens=state.tokens,
            model_calls=state.model_calls,
            plan=state.plan.steps,
            paper=state.paper,
            calls=_calls(entries),
            hosts=state.policy.hosts,
            scenes=scenes(state.rounds, read_blob),
            decisions=[entry for entry in entries if isinstance(entry.event, e.Decision)],
            entries=entries,
            claims=claims,
            seq=lambda event: numbers[id(event)],
            ended=state.ended,
            used=partial(_excerpts, read=read, ink=_USED),
            unused=partial(_excerpts, read=read, ink=_SET_ASIDE),
            chain=Markup(chain),
            style=Markup(_asset("tokens.css") + _asset("report.css")),
            script=Markup(script),
            script_hash=encode(hashlib.sha256(script.encode()).digest()),
        )
    )
    return page.encode()


def _excerpts(
    cells: Sequence[TiedCell], read: Callable[[str], bytes], ink: str
) -> Sequence[object]:
    from tieout.report.excerpts import excerpts  # A run with no figures loads no imaging.

    return excerpts(cells, read, ink)


def _calls(entries: Sequence[Entry]) -> list[CallRow]:
    rows: dict[str, CallRow] = {}
    for entry in entries:
        match entry.event:
            case e.CallIntended() as intent:
                rows[intent.call] = CallRow(intent, "cut short" if intent.repeatable else "unknown")
            case e.CallReconciled(call=call, happened=happened):
                rows[call].outcome = "happened, as reconciled" if happened else "did not happen"
            case e.CallSettled(receipt=receipt) if rows[receipt.call].outcome in _UNSETTLED:
                rows[receipt.call].outcome = receipt.outcome.replace("_", " ")
    return list(rows.values())


def _links(text: str, citations: int) -> Iterator[tuple[str, int | None]]:
    """The whole of a text in pieces, each with the citation that it names, if any."""
    for index, piece in enumerate(re.split(f"({MARKER.pattern})", text)):
        for part in re.findall(r"\D*\d+(?:\D+$)?", piece) if index % 2 else ():
            number = int(re.sub(r"\D", "", part))
            yield part, number if number <= citations else None
        if not index % 2:
            yield piece, None


def _measure(cell: TiedCell) -> str:
    """What a printed number counts, such as "USD million"."""
    words = (cell.currency, scale_name(cell.scale), _UNITS.get(cell.unit))
    return " ".join(filter(None, words))


def _asset(name: str) -> str:
    return (files("tieout.report") / "page" / name).read_text("utf-8")


@cache
def _environment() -> Environment:
    environment = templates_of("tieout.report")
    environment.filters.update(
        display=display,
        narrate=narrate,
        deed=deed,
        measure=_measure,
        links=_links,
        lead_and_rest=lead_and_rest,
        grouped=lambda amount: f"{Decimal(amount):,f}",
        moment=lambda time: f"{time[:10]} {time[11:19]} UTC",
    )
    return environment
