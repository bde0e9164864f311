"""How long each of a run's prompts was, and how long it would have been the other way."""

from collections.abc import Iterator
from dataclasses import dataclass

from pydantic_core import to_json

from tieout.executive.candidates import advice
from tieout.executive.consultation import consultation_in
from tieout.executive.executive import Executive
from tieout.host.toolbox import Toolbox
from tieout.ledger.events import CallProposed, RunEvent
from tieout.models.exchange import Prompt
from tieout.runtime.run import History
from tieout.runtime.state import RunState


@dataclass(frozen=True)
class PromptSize:
    """Bytes of UTF-8."""

    prefix: int
    """The instructions, and the tools where they are offered apart."""
    packet: int
    transcript: int


def prompt_sizes(history: History, toolbox: Toolbox) -> Iterator[PromptSize]:
    """One for each prompt that was sent. The log is folded again to make the one that was not."""
    ended, route = history.state, history.state.started.route
    if route is None:
        return
    state = RunState(ended.id, ended.started, ended.read_blob)
    other_way = route.model_copy(update={"transcript": not route.transcript})
    executive = Executive(state, other_way, toolbox.tools, toolbox.adviser)
    for entry in history.entries:
        assert isinstance(entry.event, RunEvent)
        round = ended.rounds[len(state.rounds)] if isinstance(entry.event, CallProposed) else None
        if round and round.asks_model and round.attempts:
            sent = consultation_in(round, ended).prompt
            unsent = executive.consultation(advice(state, toolbox.adviser)).prompt
            packet, transcript = (unsent, sent) if route.transcript else (sent, unsent)
            yield PromptSize(_prefix(sent), _bytes(packet.packet), _bytes(transcript.packet))
        state.apply(entry.event)


def _prefix(prompt: Prompt) -> int:
    return _bytes(prompt.instructions) + sum(len(to_json(tool)) for tool in prompt.tools)


def _bytes(text: str) -> int:
    return len(text.encode())
