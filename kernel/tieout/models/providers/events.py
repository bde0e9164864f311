"""Split a response's body into JSON objects.

The SDKs can do this too, but they read a line of any length, and take a stream that stops short,
or a body that is not a stream, for a whole and empty reply.
"""

import json
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import Any

from tieout.models.exchange import ReplyLostError

Json = dict[str, Any]
Body = AsyncIterator[bytes]

_LONGEST_EVENT = 8_000_000
_LONGEST_STREAM = 100_000_000
"""Each token comes in some 300 bytes of wrapping."""


class TooLongError(ReplyLostError):
    def __init__(self) -> None:
        super().__init__("The server sent more than any reply should hold.")


async def whole(body: Body) -> Json:
    async with aclosing(_lines(body)) as lines:
        return await _rest(b"", lines)


async def json_lines(body: Body) -> AsyncGenerator[Json]:
    async with aclosing(_lines(body)) as lines:
        async for line in lines:
            if line:
                yield _parsed(line)


async def server_sent(body: Body) -> AsyncGenerator[Json]:
    """The data of each event, or the whole body from a server that would not stream."""
    data = bytearray()
    async with aclosing(_lines(body)) as lines:
        async for line in lines:
            field, _, value = line.partition(b":")
            if line.startswith(b"{"):
                yield await _rest(line, lines)
            elif field == b"error":  # llama.cpp's own addition to the format.
                yield {"error": _parsed(value)}
            elif field == b"data":
                if value.strip() == b"[DONE]":
                    break
                _extend(data, value.strip())
            elif data and not line:
                yield _parsed(data)
                data.clear()
    if data:
        yield _parsed(data)


async def _lines(body: Body) -> AsyncGenerator[bytes]:
    line, size = bytearray(), 0
    async for chunk in body:
        size += len(chunk)
        if size > _LONGEST_STREAM:
            raise TooLongError
        *ends, start = chunk.split(b"\n")
        for end in ends:
            yield bytes(line + end).strip()
            line.clear()
        _extend(line, start)
    yield bytes(line).strip()


async def _rest(first: bytes, lines: Body) -> Json:
    data = bytearray(first)
    async for line in lines:
        _extend(data, line)
    return _parsed(data)


def _extend(data: bytearray, more: bytes) -> None:
    data += more
    if len(data) > _LONGEST_EVENT:
        raise TooLongError


def _parsed(data: bytes | bytearray) -> Json:
    text = data.decode(errors="replace")
    try:
        found = json.loads(text)
    except ValueError:
        found = None
    if not isinstance(found, dict):
        raise ReplyLostError(f"The server sent something that is not a JSON object: {text}")
    return found
