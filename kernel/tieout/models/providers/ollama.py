"""Ollama's own API, the only one of its three that sets the size of the context."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlsplit

import ollama

from tieout.ledger.route import Effort, Route
from tieout.models.exchange import (
    Completion,
    NotProcessedError,
    OnText,
    Prompt,
    ReplyLostError,
    Traits,
)
from tieout.models.providers.chat import chat_request
from tieout.models.providers.draft import Draft
from tieout.models.providers.events import Body, Json, json_lines, whole
from tieout.models.providers.sending import NO_KEY, Opening, SdkClient, Sending

_CLOUD = "ollama.com"
_THINK: dict[Effort, bool | str] = {"none": False, "minimal": "low", "xhigh": "high"}
"""The efforts for which Ollama has another word."""


class OllamaClient(SdkClient):
    async def complete(self, route: Route, prompt: Prompt, on_text: OnText) -> Completion:
        reply = await super().complete(route, prompt, on_text)
        # A server too old to know `truncate` cuts the prompt to the size of the context.
        free = route.host is None and route.price is None
        if free and route.context and reply.tokens and reply.tokens.input >= route.context:
            detail = f"The prompt filled all {route.context} tokens of the context."
            raise NotProcessedError("overflow", detail)
        return reply

    def ask(self, sending: Sending, route: Route, prompt: Prompt) -> Opening:
        options = {"num_predict": prompt.max_output}
        if route.context:
            options["num_ctx"] = route.context
        request = chat_request(route, prompt) | {
            "options": options,
            # Either would drop part of the prompt in silence: before the reply, or during it.
            "truncate": False,
            "shift": False,
        }
        if prompt.reply_schema is not None:
            request["format"] = prompt.reply_schema
        if route.effort:
            request["think"] = _THINK.get(route.effort, route.effort)
        return self._open(sending, "POST", "/api/chat", request)

    def events(self, body: Body) -> AsyncGenerator[Json]:
        return json_lines(body)

    async def read(self, events: AsyncGenerator[Json], draft: Draft) -> None:
        async for event in events:
            message = event.get("message") or {}
            draft.think(message.get("thinking"))
            draft.say(message.get("content"))
            for call in message.get("tool_calls") or []:
                function = call["function"]
                draft.argue(draft.open_call(None, function["name"]), function.get("arguments"))
            if event.get("done") is True:
                draft.end(event.get("done_reason") or "stop")
                draft.count(
                    input=event.get("prompt_eval_count"),
                    cache_read=event.get("prompt_eval_cached_count") or 0,
                    output=event.get("eval_count", 0),
                )
                return

    async def names(self, sending: Sending) -> list[object]:
        async with self._open(sending, "GET", "/api/tags") as body:
            listing = await whole(body)
        return [model.get("model") or model.get("name") for model in listing["models"] or []]

    async def traits(self, model: str) -> Traits:
        implied = _CLOUD if model.lower().endswith(("-cloud", ":cloud")) else None
        try:
            with self.sending() as sending:
                async with self._open(sending, "POST", "/api/show", {"model": model}) as body:
                    with suppress(ReplyLostError):  # What is not JSON is from no real Ollama.
                        return _traits(await whole(body), implied)
        except NotProcessedError as error:
            if error.fault not in ("unknown_model", "rejected"):
                raise
        return Traits(remote_host=implied)

    @asynccontextmanager
    async def _open(
        self, sending: Sending, method: str, path: str, request: Json | None = None
    ) -> AsyncIterator[Body]:
        # The SDK's typed methods drop `truncate`, `remote_host`, and whatever is nested in a
        # tool's schema, so this goes to the HTTP client beneath them.
        headers = {"authorization": NO_KEY}
        async with (
            ollama.AsyncClient(self.server.url, headers=headers, **sending.http_options()) as sdk,
            sdk._client.stream(method, path, json=request) as response,
        ):
            yield response.aiter_bytes()


def _traits(shown: Json, implied: str | None) -> Traits:
    able, facts = shown.get("capabilities"), shown.get("model_info")
    if not isinstance(facts, dict):
        facts = {}
    remote = shown.get("remote_host")
    return Traits(
        tools="tools" in able if isinstance(able, list) else None,
        context=_positive(facts.get(f"{facts.get('general.architecture')}.context_length")),
        parameters=_positive(facts.get("general.parameter_count")),
        remote_host=_host(str(remote)) if remote else implied,
    )


def _host(url: str) -> str:
    try:
        return urlsplit(url).hostname or url
    except ValueError:
        return url


def _positive(number: object) -> int | None:
    return number if isinstance(number, int) and number > 0 else None
