"""Call the model server through a provider's client."""

import asyncio

import pytest

from model_protocols import PROTOCOLS
from model_server import ModelServer
from tieout.ledger.route import Route
from tieout.models.exchange import (
    NotProcessedError,
    Prompt,
    ReplyLostError,
    ToolSpec,
)
from tieout.models.providers import client_for
from tieout.models.providers.sending import Server

KEY = "sk-Zq81vXw7TtbN0pLm4Hh2"
SCHEMA = {
    "type": "object",
    "properties": {"cell": {"anyOf": [{"type": "object", "properties": {"row": {"const": 1}}}]}},
}
TOOL = ToolSpec(name="read", description="Read a cell.", parameters=SCHEMA)
WITH_TOOLS = Prompt(instructions="Be exact.", tools=(TOOL,), packet="毛利率?", max_output=77)
WITH_SCHEMA = WITH_TOOLS.model_copy(update={"tools": (), "reply_schema": SCHEMA})
PATHS = dict(zip(("openai", "responses", "anthropic", "ollama"), PROTOCOLS, strict=True))

every_api = pytest.mark.parametrize("api", PATHS)


def provider_of(api):
    return "openai" if api == "responses" else api


def client_at(api, url, key=KEY, timeout=30, local=True):
    if api == "responses":
        from tieout.models.providers.responses import ResponsesClient

        return ResponsesClient(Server(url, key, timeout, local))
    return client_for(api, url, key, timeout=timeout, local=local)


def client(api, server, **options):
    return client_at(api, server.url(provider_of(api)), **options)


def completing(api, asked, prompt=WITH_TOOLS, on_text=lambda text: None, **route):
    return asked.complete(Route(provider=provider_of(api), model="m", **route), prompt, on_text)


def exchange(api, reply, prompt=WITH_TOOLS, key=KEY, timeout=30, **more):
    """The completion or the error, and the one request that led to it."""
    with ModelServer(reply) as server:
        asked = client(api, server, key=key, timeout=timeout)
        try:
            outcome = asyncio.run(completing(api, asked, prompt, **more))
        except (NotProcessedError, ReplyLostError) as error:
            outcome = error
    assert server.paths == [PATHS[api]]
    return outcome, server.requests[0]


def outcome(api, reply, prompt=WITH_TOOLS, **more):
    return exchange(api, reply, prompt, **more)[0]


def stream(api, reply):
    return list(PROTOCOLS[PATHS[api]].stream(reply, "m"))
