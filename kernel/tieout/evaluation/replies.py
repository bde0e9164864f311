"""A model's moves, written out as the faultless reply that its prompt asked for."""

from collections.abc import Sequence
from typing import Any

from tieout.executive.consultation import Consultation, Move, Turn
from tieout.executive.menu import STEP
from tieout.models import loose_json
from tieout.models.repair import CHOOSE, Wish


def assistant_message(asked: Consultation, turn: Turn) -> dict[str, Any]:
    wishes = [_wish(move, asked) for move in turn.moves]
    if asked.menu.form == "choice":
        return {"role": "assistant", "content": choice_text(wishes[0].arguments["choice"])}
    if asked.menu.form == "schema":
        return {"role": "assistant", "content": schema_text(wishes, turn.thought)}
    calls = [
        {
            "id": f"call_{number}",
            "type": "function",
            "function": {"name": wish.name, "arguments": loose_json.dumps(wish.arguments)},
        }
        for number, wish in enumerate(wishes, 1)
    ]
    return {"role": "assistant", "content": turn.thought, "tool_calls": calls}


def choice_text(number: int) -> str:
    return loose_json.dumps({"choice": number})


def schema_text(wishes: Sequence[Wish], thought: str = "") -> str:
    calls = [{"tool": wish.name, "args": wish.arguments} for wish in wishes]
    return loose_json.dumps({"thought": thought, "calls": calls} if thought else {"calls": calls})


def number_of(move: Move, asked: Consultation) -> int:
    offered = [(each.tool, each.arguments) for each in asked.packet.candidates]
    return offered.index((move.tool, move.arguments)) + 1


def _wish(move: Move, asked: Consultation) -> Wish:
    step = {STEP: move.step} if move.step else {}
    if move.origin == "candidate":
        return Wish(CHOOSE, {"choice": number_of(move, asked)} | step)
    offered_as = {own: offered for offered, own in asked.menu.names.items()}
    arguments = loose_json.loads(move.arguments, [])
    return Wish(offered_as.get(move.tool, move.tool), arguments | step)
