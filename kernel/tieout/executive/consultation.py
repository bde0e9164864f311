"""One question to the model, as the ledger keeps it, and what came of it."""

import json
from collections.abc import Callable

from pydantic_core import to_json

from tieout.executive.menu import Menu
from tieout.ledger.record import Digest, Record, digest
from tieout.ledger.terms import MODEL, Origin
from tieout.models.exchange import Completion, Prompt
from tieout.models.proposer import Call
from tieout.runtime.rounds import Round
from tieout.runtime.state import RunState


class Move(Record):
    """A call that a reply asks for, or that the host has ready."""

    tool: str
    arguments: str
    step: int | None = None
    origin: Origin = "candidate"

    @property
    def call(self) -> Call:
        return Call(self.tool, self.arguments, self.step, origin=self.origin)


class Packet(Record):
    text: str
    candidates: tuple[Move, ...]


class Turn(Record):
    """The output of a call to the model: its reply as it came, and the host's reading of that."""

    reply: Completion
    moves: tuple[Move, ...] = ()
    thought: str = ""
    """What it wrote beside its calls, which is all the memory that it has."""
    problem: str | None = None


class Consultation(Record):
    menu: Menu
    packet: Packet
    max_output: int
    constrained: bool = True
    """Whether the server is asked to hold the reply to a schema."""

    @classmethod
    def read(
        cls,
        read_blob: Callable[[str], bytes],
        menu: Digest,
        packet: Digest,
        max_output: int,
        constrained: bool,
    ) -> "Consultation":
        return cls(
            menu=Menu.model_validate_json(read_blob(menu)),
            packet=Packet.model_validate_json(read_blob(packet)),
            max_output=max_output,
            constrained=constrained,
        )

    @property
    def call(self) -> Call:
        """The menu is a blob apart, so a run stores it once."""
        menu, packet = to_json(self.menu), to_json(self.packet)
        arguments = dict(self) | {"menu": digest(menu), "packet": digest(packet)}
        return Call(MODEL, to_json(arguments).decode(), blobs=(menu, packet))

    @property
    def prompt(self) -> Prompt:
        menu, count = self.menu, len(self.packet.candidates)
        return Prompt(
            instructions=menu.instructions,
            tools=menu.tools if menu.form == "tools" else (),
            packet=self.packet.text,
            reply_schema=menu.reply_schema(count) if self.constrained else None,
            max_output=self.max_output,
        )


def consultation_in(round: Round, state: RunState) -> Consultation:
    """Just what the model was asked in one of its rounds."""
    return Consultation.read(state.read_blob, **json.loads(round.proposal.arguments))


def turn_in(round: Round, state: RunState) -> Turn | None:
    """What it replied, if it did."""
    return Turn.model_validate_json(state.reply(round).text) if round.outcome == "done" else None
