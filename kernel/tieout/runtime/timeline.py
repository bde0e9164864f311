"""A run's events as lines for a person, each in its round and marked by how much it matters."""

from collections.abc import Iterable, Iterator
from typing import Literal

from tieout.language import Translate
from tieout.ledger import events as e
from tieout.ledger.chain import Entry
from tieout.ledger.record import Record
from tieout.runtime.narration import narrate

Weight = Literal["human", "key", "mechanical"]

_MAX_TEXT = 400
_ROUTINE = {each.type for each in (e.RunLocated, e.CallIntended, e.CallReturned, e.CallSettled)}


class Moment(Record):
    seq: int
    round: int
    """0 before the first proposal."""
    type: str
    time: str
    hash: str
    weight: Weight
    text: str | None
    """None where the payload is withheld."""


def weight(entry: Entry) -> Weight:
    event = entry.event
    if isinstance(event, e.Decision | e.RunStarted):
        return "human"
    if isinstance(event, e.CallSettled) and event.receipt.outcome != "done":
        return "key"
    return "mechanical" if entry.header.type in _ROUTINE else "key"


def in_rounds(entries: Iterable[Entry], round: int = 0) -> Iterator[tuple[int, Entry]]:
    """Pair each entry with its round, given the round that comes before the first."""
    for entry in entries:
        round += entry.header.type == e.CallProposed.type
        yield round, entry


def moment(round: int, entry: Entry, t: Translate) -> Moment:
    header = entry.header
    return Moment(
        seq=header.seq,
        round=round,
        type=header.type,
        time=header.time,
        hash=entry.hash,
        weight=weight(entry),
        text=entry.event and narrate(entry.event, t)[:_MAX_TEXT],
    )
