"""Calling a tool's function, and holding what comes back to its contract."""

import inspect
from dataclasses import dataclass
from typing import Any

from pydantic_core import to_json

from tieout.errors import StorageError, TieoutError
from tieout.gate.admission import Admitted, explain
from tieout.gate.tools import Tool
from tieout.ledger.events import Outcome
from tieout.runtime.context import Context
from tieout.text import storable

MAX_OUTPUT = 20_000_000
_MAX_SUMMARY = 500


@dataclass(frozen=True)
class Returned:
    outcome: Outcome
    text: str
    summary: str | None = None


def execute(call: Admitted, context: Context) -> Returned | None:
    """Run an admitted call. None means that nobody knows whether it took effect."""
    try:
        value = call.tool(**call.tool.bind(call.arguments, context))
        if inspect.iscoroutine(value):
            import asyncio

            value = asyncio.run(value)
    except StorageError:
        raise  # The host's fault and not the tool's: the run can go on once it is mended.
    except TieoutError as error:
        return Returned("failed", storable(str(error)))
    except (Exception, SystemExit) as error:  # noqa: BLE001 (a tool is somebody else's code)
        if _reply_was_lost(error) and not call.tool.repeatable:
            return None
        return Returned("failed", storable(f"{type(error).__name__}: {error}"))
    return _checked_output(call.tool, value, context.summary)


def _checked_output(tool: Tool, value: Any, summary: str | None) -> Returned:
    try:
        output = to_json(value, inf_nan_mode="strings")
        if len(output) > MAX_OUTPUT:
            raise ValueError(f"it is longer than {MAX_OUTPUT:,} bytes")
        tool.output.validate_json(output, strict=True)
    except ValueError as error:
        why = f"The output of {tool.name} does not fit its schema: {explain(error)}."
        return Returned("drifted", storable(why))
    return Returned("done", output.decode(), summary and storable(summary[:_MAX_SUMMARY]))


def _reply_was_lost(error: BaseException) -> bool:
    """A refused connection sent nothing; a time-out or a broken one may have."""
    lost = isinstance(error, TimeoutError | ConnectionError)
    return lost and not isinstance(error, ConnectionRefusedError)
