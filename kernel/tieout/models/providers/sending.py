"""Make one request through an SDK, with only what we chose to send, and read what comes of it."""

import re
import ssl
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Iterator
from contextlib import AbstractAsyncContextManager, aclosing, contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from tieout.ledger.route import Route
from tieout.models.exchange import Completion, NotProcessedError, OnText, Prompt, Traits
from tieout.models.providers import failures
from tieout.models.providers.draft import Draft
from tieout.models.providers.events import Body, Json, TooLongError

NO_KEY = "none"
"""Given to each SDK so that it looks for no key of its own. It is never sent."""

_LONGEST_CONNECT = 10
_HEADERS = {
    "accept",
    "anthropic-version",
    "content-length",
    "content-type",
    "host",
    "user-agent",
    "x-stainless-raw-response",  # The SDK reads this back, to know that it must leave the body.
}
"""The rest describe this machine, or come from variables such as OPENAI_CUSTOM_HEADERS."""

Opening = AbstractAsyncContextManager[Body]


@dataclass(frozen=True)
class Server:
    url: str
    key: str | None = field(repr=False)
    timeout: float
    local: bool

    def is_at(self, domain: str) -> bool:
        try:
            return f".{urlsplit(self.url).hostname}".endswith(f".{domain}")
        except ValueError:
            return False


class Sending:
    """One request, watched from inside the SDK's HTTP client."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self.dispatched = False

    def http_options(self) -> dict[str, Any]:
        """For an AsyncClient of httpx or httpx2, whose requests and responses are alike."""
        timeout = self._server.timeout
        plain = self._server.url.startswith("http://")
        return {
            "timeout": (_LONGEST_CONNECT, timeout, timeout, timeout),
            "follow_redirects": False,
            "trust_env": not self._server.local,
            # Loading the roots of trust takes longer than a small local model's reply.
            "verify": ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if plain else True,
            "event_hooks": {"request": [self._dispatch], "response": [self._receive]},
        }

    async def _dispatch(self, request: Any) -> None:
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        if key := self._server.key:
            if not re.fullmatch("[!-~]+", key):
                detail = "The key holds a space or another character that no key has."
                raise NotProcessedError("bad_key", detail)
            request.headers["authorization"] = f"Bearer {key}"
        self.dispatched = True

    async def _receive(self, response: Any) -> None:
        if response.is_success:
            return
        body = b""
        with suppress(Exception):  # The status stands, however its explanation ends.
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > failures.LONGEST_BODY:
                    break
        text = body[: failures.LONGEST_BODY].decode(errors="replace")
        raise failures.of_status(response.status_code, response.headers, text)


class SdkClient(ABC):
    """What the clients share. Each adds its API's request, and the meaning of its events."""

    def __init__(self, server: Server) -> None:
        self.server = server

    async def complete(self, route: Route, prompt: Prompt, on_text: OnText) -> Completion:
        draft = Draft(on_text)
        with self.sending() as sending:
            try:
                async with (
                    self.ask(sending, route, prompt) as body,
                    aclosing(self.events(body)) as events,
                ):
                    await self.read(_until_error(events, draft), draft)
            except TooLongError:
                draft.ending, draft.tokens = "cut_off", None
            except NotProcessedError as error:
                asked = {"no_tools": prompt.tools, "no_schema": prompt.reply_schema is not None}
                if not asked.get(error.fault, True):  # Asking without them would change nothing.
                    error.fault = "rejected"
                raise
            return draft.completion()

    async def models(self) -> list[str]:
        with self.sending() as sending:
            names = await self.names(sending)
            return [name for name in names if isinstance(name, str) and name.isprintable()]

    async def traits(self, model: str) -> Traits:
        return Traits()

    @contextmanager
    def sending(self) -> Iterator[Sending]:
        sending = Sending(self.server)
        try:
            yield sending
        except Exception as error:  # noqa: BLE001 - a server can send anything, in any shape.
            failure = failures.of_exception(
                error, dispatched=sending.dispatched, timeout=self.server.timeout
            )
            raise failures.fit_to_show(failure, self.server.key) from None

    @abstractmethod
    def ask(self, sending: Sending, route: Route, prompt: Prompt) -> Opening:
        """Send the prompt. Leaving the context hangs up."""

    @abstractmethod
    def events(self, body: Body) -> AsyncGenerator[Json]: ...

    @abstractmethod
    async def read(self, events: AsyncGenerator[Json], draft: Draft) -> None:
        """Fill in the draft, and end it only on the server's word that the reply is over."""

    @abstractmethod
    async def names(self, sending: Sending) -> list[object]: ...


async def _until_error(events: AsyncGenerator[Json], draft: Draft) -> AsyncGenerator[Json]:
    async for event in events:
        if event.get("error") or "error" in (event.get("type"), event.get("object")):
            raise failures.of_event(event, begun=draft.begun)
        yield event
