"""From a model's reply to the moves that it asks for, or to the fault in it."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from tieout.executive.consultation import Consultation, Move, Turn
from tieout.executive.menu import STEP
from tieout.executive.progress import MOST_IDLE, Identity, identity
from tieout.ledger.route import Fault
from tieout.ledger.terms import MODEL
from tieout.models import loose_json
from tieout.models.exchange import Completion
from tieout.models.loose_json import UnreadableError
from tieout.models.repair import CHOOSE, Wish, thought_in, wishes_in, without_thinking
from tieout.text import storable

_NUMBER = re.compile(r"\s*([0-9]{1,3})\.?\s*")
_MAX_NAME = 100


@dataclass(frozen=True)
class Reading:
    turn: Turn
    fault: Fault | None = None
    repairs: tuple[str, ...] = ()


def read_reply(reply: Completion, asked: Consultation, idle: Collection[Identity]) -> Reading:
    """`idle` are the calls that have just been repeated to no purpose."""
    if reply.ending == "refusal":
        return Reading(Turn(reply=reply), "refusal")
    if reply.ending == "cut_off":  # Even a call that parses may be missing what came after it.
        return Reading(Turn(reply=reply, problem="Reply more briefly."), "cut_off")
    if not (reply.calls or without_thinking(reply.text).strip()):
        return Reading(Turn(reply=reply, problem="Reply with a call."), "empty")
    repairs: list[str] = []
    try:
        moves = [_move(wish, asked) for wish in _wishes(reply, asked, repairs)]
        calls = Counter(identity(move.tool, move.arguments) for move in moves)
        if max(calls.values()) > MOST_IDLE:
            raise UnreadableError(f"It makes the same call more than {MOST_IDLE} times.")
    except (UnreadableError, RecursionError) as error:
        problem = str(error) if isinstance(error, UnreadableError) else "It is nested too deeply."
        return Reading(Turn(reply=reply, problem=storable(problem)), "malformed")
    if len(idle) >= MOST_IDLE and next(iter(calls)) in idle:
        return Reading(Turn(reply=reply), "repeating")
    turn = Turn(reply=reply, moves=tuple(moves), thought=storable(thought_in(reply)))
    return Reading(turn, None, tuple(dict.fromkeys(repairs)))


def _wishes(reply: Completion, asked: Consultation, repairs: list[str]) -> list[Wish]:
    number = _NUMBER.fullmatch(without_thinking(reply.text))
    if number and asked.menu.form == "choice":  # Elsewhere a bare number may be an answer.
        return [Wish(CHOOSE, {"choice": int(number[1])})]
    return wishes_in(reply, {tool.name: tool.parameters for tool in asked.menu.tools}, repairs)


def _move(wish: Wish, asked: Consultation) -> Move:
    """A name that was not offered goes to the gate as it is, so that the refusal is on record."""
    menu, arguments = asked.menu, dict(wish.arguments)
    step = None if wish.name in menu.own_step else arguments.pop(STEP, None)
    if step is not None and (type(step) is not int or not 0 <= step <= 1000):
        raise UnreadableError("`step` is the number of a step of the plan.")
    if wish.name == CHOOSE:
        return _chosen(arguments, asked).model_copy(update={"step": step or None})
    tool = menu.names.get(wish.name, wish.name)
    if menu.form == "choice":
        raise UnreadableError('Reply with a candidate\'s number, as {"choice": NUMBER}.')
    if tool == MODEL or len(tool) > _MAX_NAME:  # Only the host writes a prompt.
        raise UnreadableError("There is no such tool.")
    text = storable(loose_json.dumps(arguments))
    return Move(tool=storable(tool), arguments=text, step=step or None, origin="model")


def _chosen(arguments: dict[str, object], asked: Consultation) -> Move:
    ready, number = asked.packet.candidates, arguments.get("choice")
    if len(arguments) == 1 and type(number) is int and 0 < number <= len(ready):
        return ready[number - 1]
    raise UnreadableError(
        f"`choice` is a number from 1 to {len(ready)}." if ready else "There are no candidates."
    )
