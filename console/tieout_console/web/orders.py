"""From what a person asks for on the page to the card that she confirms."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import Field

from tieout.errors import InputError
from tieout.evidence.sources import Attachment
from tieout.host.job import Job, Offer, offer
from tieout.ledger.home import Home
from tieout.ledger.record import Digest, Record, digest
from tieout.ledger.terms import ApprovalMode, Card, Output
from tieout.modules import Understanding
from tieout_console.web.shelf import Shelf


class Order(Record):
    """Whatever it leaves out comes from the settings."""

    task: str
    files: tuple[str, ...] = Field((), max_length=200)
    """Each is the id of a file that was added, or a full path."""
    focus: str | None = None
    output: Output | None = None
    approve: ApprovalMode | None = None
    budget: dict[str, str | int] = Field(default_factory=dict)
    deny: tuple[str, ...] | None = None
    card: Digest | None = None
    """The digest of the card that was shown. If the terms are now otherwise, nothing starts."""


@dataclass(frozen=True)
class Draft:
    offer: Offer
    understanding: Understanding
    card: Card

    @property
    def digest(self) -> str:
        return digest(self.card.canonical())


def draft(home: Home, shelf: Shelf, order: Order) -> Draft:
    settings = home.settings
    output = order.output or settings.output
    only_reads = settings.model == "builtin" and output != "paper"
    job = Job(
        kind="question" if only_reads else "task",
        task=order.task,
        files=[_file(shelf, each) for each in order.files],
        tools=[Path(each) for each in settings.tool_files],
        model=settings.model,
        approve=order.approve or settings.approve,
        budget={**settings.budget, **order.budget},
        deny=settings.denied if order.deny is None else order.deny,
    )
    offered = offer(job, home.person)
    terms, module, script = offered.terms, offered.seat.module, offered.seat.script
    understand = module.understand if module else None
    understanding = understand(terms.task) if understand else Understanding()
    card = Card(
        task=terms.task,
        understood=tuple(understanding.facts),
        focus=_focus(order.focus, understanding),
        output=output,
        approve=terms.approve,
        proposer=terms.proposer,
        script=digest(script.data) if script else None,
        sources=terms.sources,
        tools=tuple(each for each in terms.scope if each.name in terms.grants),
        budget=terms.budget,
    )
    return Draft(offered, understanding, card)


def _file(shelf: Shelf, name: str) -> Attachment | Path:
    return Path(name) if Path(name).is_absolute() and "\0" not in name else shelf.get(name)


def _focus(chosen: str | None, understanding: Understanding) -> str | None:
    keys = [each.key for each in understanding.focuses]
    if chosen is not None and chosen not in keys:
        raise InputError(f"This task has no focus {chosen!r}. It has: {', '.join(keys) or 'none'}.")
    return chosen or next(iter(keys), None)
