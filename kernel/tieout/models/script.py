"""A script: fixed proposals, one JSON object a line."""

import json
import re
from collections.abc import Sequence
from typing import Any

from tieout.errors import InputError
from tieout.gate.admission import unambiguous
from tieout.models.proposer import Briefing, Call, Moves
from tieout.text import storable

_ARGS = re.compile(r'(?<!\\)"args"\s*:\s*')


class Script:
    def __init__(self, data: bytes, name: str) -> None:
        self.data = data
        self.name = name
        try:
            lines = data.decode(json.detect_encoding(data)).split("\n")
        except UnicodeDecodeError as error:
            raise InputError(f"{name} is not Unicode text. Save it as UTF-8.") from error
        self.calls: Sequence[Call] = [
            _call(line, f"{name}, line {number}")
            for number, line in enumerate(lines, 1)
            if line.strip()
        ]
        if not self.calls:
            raise InputError(f"{name} holds no calls.")

    @classmethod
    def of_one_call(cls, tool: str, arguments: str) -> "Script":
        _object(arguments, "--args")
        line = f'{{"tool": {json.dumps(tool)}, "args": {arguments}}}'
        return cls(storable(line.replace("\n", " ")).encode(), "one call")

    def play(self, run: Briefing) -> Moves:
        for call in self.calls:  # noqa: UP028 (`yield from` would send each reply to the list)
            yield call


def _call(line: str, place: str) -> Call:
    fields: dict[str, Any] = {"args": {}, "step": None} | _object(line, place)
    match fields:
        case {"tool": str(tool), "args": dict(args), "step": int() | None as step} if (
            len(fields) == 3
        ):
            return Call(tool, _as_written(line, args), step)
    raise InputError(f'{place} must have the form {{"tool": NAME, "args": {{…}}}}.')


def _as_written(line: str, args: dict[str, Any]) -> str:
    """The arguments' own text, since writing them anew would round a long decimal."""
    key = _ARGS.search(line)
    if key is None:
        return json.dumps(args)
    found, end = json.JSONDecoder().raw_decode(line, key.end())
    return line[key.end() : end] if found == args else json.dumps(args)


def _object(text: str, place: str) -> dict[str, Any]:
    try:
        value = json.loads(text, object_pairs_hook=unambiguous)
    except json.JSONDecodeError as error:
        raise InputError(f"{place} is not JSON: {error.msg} at column {error.colno}.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place} cannot be used: {error}.") from error
    if not isinstance(value, dict):
        raise InputError(f"{place} must be a JSON object, in braces.")
    return value
