"""OpenAI's Chat Completions API, as the many servers that copy it speak it."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager

import openai

from tieout.ledger.route import Route
from tieout.models.exchange import Prompt
from tieout.models.providers.chat import chat_request
from tieout.models.providers.draft import Draft, OpenCall
from tieout.models.providers.events import Body, Json, server_sent, whole
from tieout.models.providers.sending import NO_KEY, SdkClient, Sending

_LIMITS = {
    "azure.com": ["max_completion_tokens"],
    "aliyuncs.com": ["max_completion_tokens", "max_tokens"],  # DashScope is between the two.
}
"""Hosts that need the newer name for the limit. DeepSeek, Ollama and others ignore it."""


class ChatClient(SdkClient):
    def sdk(self, sending: Sending) -> openai.AsyncOpenAI:
        http = openai.DefaultAsyncHttpxClient(**sending.http_options())
        return openai.AsyncOpenAI(
            base_url=self.server.url,
            api_key=NO_KEY,
            max_retries=0,
            timeout=http.timeout,
            http_client=http,
        )

    @asynccontextmanager
    async def ask(self, sending: Sending, route: Route, prompt: Prompt) -> AsyncIterator[Body]:
        own = (names for domain, names in _LIMITS.items() if self.server.is_at(domain))
        limits = next(own, ["max_tokens"])
        request: Json = chat_request(route, prompt) | {
            **dict.fromkeys(limits, prompt.max_output),
            "stream_options": {"include_usage": True},
        }
        if prompt.reply_schema is not None:
            schema = {"name": "reply", "schema": prompt.reply_schema, "strict": False}
            request["response_format"] = {"type": "json_schema", "json_schema": schema}
        if route.effort:
            request["reasoning_effort"] = route.effort
        async with (
            self.sdk(sending) as sdk,
            sdk.chat.completions.with_streaming_response.create(**request) as response,
        ):
            yield response.iter_bytes()

    def events(self, body: Body) -> AsyncGenerator[Json]:
        return server_sent(body)

    async def read(self, events: AsyncGenerator[Json], draft: Draft) -> None:
        async for event in events:
            for choice in (event.get("choices") or [])[:1]:
                streamed = "delta" in choice
                _read_message(choice.get("delta" if streamed else "message") or {}, draft, streamed)
                if reason := choice.get("finish_reason"):
                    draft.end(reason)
                elif event.get("object") != "chat.completion.chunk" and "message" in choice:
                    draft.end("stop")
            if usage := event.get("usage"):
                _count(usage, draft)

    async def names(self, sending: Sending) -> list[object]:
        async with self.sdk(sending) as sdk, sdk.models.with_streaming_response.list() as response:
            listing = await whole(response.iter_bytes())
        return [model.get("id") for model in listing["data"] or []]


def _read_message(message: Json, draft: Draft, streamed: bool) -> None:
    draft.think(message.get("reasoning_content") or message.get("reasoning"))
    content = message.get("content")
    for part in content if isinstance(content, list) else [{"text": content}]:
        draft.say(part.get("text"))
    if refusal := message.get("refusal"):
        draft.refused = True
        draft.say(refusal)
    for fragment in message.get("tool_calls") or []:
        function = fragment.get("function") or {}
        name, arguments = function.get("name") or "", function.get("arguments")
        index, id = fragment.get("index"), fragment.get("id")
        call = _continued(draft, index, id, name, arguments) if streamed else None
        if call is None:
            call = draft.open_call(index, name, id)
        draft.name(call, name)
        draft.argue(call, arguments)


def _continued(
    draft: Draft, index: int | None, id: str | None, name: str, arguments: object
) -> OpenCall | None:
    """The call that a fragment adds to. Servers omit indexes and ids, reuse them, repeat names."""
    call = draft.slots.get(index)
    if index is None and draft.calls:
        call = next((c for c in reversed(draft.calls) if id and c.id == id), draft.calls[-1])
    if call is None or not name or not call.name:
        return call
    if name != call.name or (id and call.id and id != call.id):
        return None
    closed = bool(call.pieces) and call.pieces[-1].rstrip().endswith("}")
    opens = not isinstance(arguments, str) or arguments[:1] in ("", "{")
    return None if closed and opens and not id else call


def _count(usage: Json, draft: Draft) -> None:
    prompt, output, total = (usage.get(f"{of}_tokens") for of in ("prompt", "completion", "total"))
    if isinstance(prompt, int) and isinstance(output, int) and isinstance(total, int):
        output = max(output, total - prompt)  # Gemini and xAI count reasoning only in the total.
    cache = usage.get("prompt_tokens_details") or {}
    draft.count(
        input=prompt,
        cache_read=cache.get("cached_tokens") or usage.get("prompt_cache_hit_tokens") or 0,
        cache_written=cache.get("cache_write_tokens") or 0,
        output=output,
        reasoning=(usage.get("completion_tokens_details") or {}).get("reasoning_tokens") or 0,
    )
