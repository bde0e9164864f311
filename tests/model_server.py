"""The far side of every provider's API on one loopback port, for the real SDKs to talk to."""

import json
import selectors
import socket
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from model_protocols import PROTOCOLS, error_of
from tieout.ledger.route import Tokens
from tieout.models.exchange import Traits

TOKENS = Tokens(input=100, cache_read=40, output=20, reasoning=5)
"""Ollama reports only the input and the output."""
TRAITS = Traits(tools=True, context=32_768, parameters=8_000_000_000)

ERRORS = (
    "rate_limit",
    "overloaded",
    "bad_key",
    "no_credit",
    "unknown_model",
    "overflow",
    "no_tools",
    "no_schema",
    "server_error",
)
MISHAPS = ("broken", "silent", "stalls", "redirect")
OPENING_WORDS = "Let me look at that."
"""What a stream that breaks or stalls has said by then."""


@dataclass(frozen=True)
class Says:
    text: str
    calls: tuple
    tokens: Tokens | None
    ending: str


@dataclass(frozen=True)
class Fails:
    kind: str


@dataclass(frozen=True)
class Sends:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


def says(text="", calls=(), tokens=TOKENS, ending="complete"):
    """Each call is a name and its arguments, as a dict or as raw text."""
    return Says(text, tuple(calls), tokens, ending)


def calls(name, /, **arguments):
    return says(calls=[(name, arguments)])


def fails(kind):
    assert kind in ERRORS + MISHAPS, kind
    return Fails(kind)


def sends(body, status=200, headers=None):
    """Exactly this: a dict as JSON, text or bytes, or an iterable of pieces of them."""
    return Sends(body, status, headers or {})


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict
    """With names in lower case."""
    body: dict
    instructions: str
    packet: str
    tools: list
    schema: dict | None

    @property
    def key(self):
        return self.headers.get("authorization", "").removeprefix("Bearer ") or None


class ModelServer:
    """Gives its replies in order, and the last one from then on.

    A reply may be a function from the request to a reply. `listing`, if set, is a `fails` or a
    `sends` that answers in place of the list of models and of /api/show.
    """

    def __init__(self, *replies, traits=TRAITS, models=("m",)):
        self.replies = list(replies)
        self.traits = traits
        self.models = list(models)
        self.listing = None
        self.requests = []
        self.paths = []
        """Of every request, whether for a chat or not."""
        self.waiting = threading.Event()
        """Set when a silent or stalled reply has sent all that it will."""
        self.hung_up = threading.Event()
        self._lock = threading.Lock()

    def __enter__(self):
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler, bind_and_activate=False)
        # Binding in the usual way looks up the machine's name, which can take seconds.
        self._http.socket.bind(("127.0.0.1", 0))
        self._http.socket.listen(64)
        self._http.owner = self
        self.port = self._http.socket.getsockname()[1]
        self._closing, self._closer = socket.socketpair()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *error):
        self._closer.close()
        self._thread.join()
        self._http.server_close()
        self._closing.close()

    def url(self, provider):
        return f"http://127.0.0.1:{self.port}" + ("/v1" if provider == "openai" else "")

    def spec(self, provider, model="m"):
        return f"{provider}:{model}@{self.url(provider)}"

    def _serve(self):
        while self._readable(self._http.socket):
            self._http.handle_request()

    def _readable(self, connection):
        """Wait for the socket. False if the server closes first."""
        with selectors.DefaultSelector() as selector, suppress(ValueError, OSError):
            selector.register(connection, selectors.EVENT_READ)
            selector.register(self._closing, selectors.EVENT_READ)
            while not (ready := [key.fileobj for key, _ in selector.select(0.5)]):
                if self._closing.fileno() < 0:
                    return False
            return self._closing not in ready
        return False

    def _reply_to(self, request):
        with self._lock:
            self.requests.append(request)
            reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        return reply(request) if callable(reply) else reply

    def _shown(self):
        traits = self.traits
        facts = {
            "general.architecture": "llama",
            "general.parameter_count": traits.parameters,
            "llama.context_length": traits.context,
        }
        shown = {"model_info": {name: fact for name, fact in facts.items() if fact}}
        if traits.tools is not None:
            shown["capabilities"] = ["completion", "tools"] if traits.tools else ["completion"]
        if traits.remote_host:
            shown["remote_host"] = f"https://{traits.remote_host}:443"
        return shown


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *message):
        pass

    def handle(self):
        try:
            self.handle_one_request()
        except ConnectionError:
            self.server.owner.hung_up.set()

    def do_GET(self):
        owner, path = self._arrive()
        if path == "/api/tags":
            listing = {"models": [{"name": name, "model": name} for name in owner.models]}
            self._answer(owner.listing or sends(listing), PROTOCOLS["/api/chat"])
        elif path == "/v1/models":
            chat = "/v1/messages" if "anthropic-version" in self.headers else "/v1/chat/completions"
            listing = {"data": [{"id": name} for name in owner.models], "has_more": False}
            self._answer(owner.listing or sends(listing), PROTOCOLS[chat])
        else:
            self._send(sends("404 page not found", 404))

    def do_POST(self):
        owner, path = self._arrive()
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if path == "/api/show":
            self._answer(owner.listing or sends(owner._shown()), PROTOCOLS["/api/chat"])
        elif protocol := PROTOCOLS.get(path.removeprefix("/moved")):
            headers = {name.lower(): value for name, value in self.headers.items()}
            request = Request(path, headers, body, *protocol.read(body))
            self._answer(owner._reply_to(request), protocol, body["model"])
        else:
            self._send(sends("404 page not found", 404))

    def _arrive(self):
        path = self.path.partition("?")[0]
        self.server.owner.paths.append(path)
        return self.server.owner, path

    def _answer(self, reply, protocol, model="m"):
        streaming = {"Content-Type": protocol.content_type}
        match reply:
            case Sends():
                self._send(reply)
            case Says():
                self._send(sends(protocol.stream(reply, model), headers=streaming))
            case Fails("redirect"):
                self._send(sends("", 307, {"Location": f"/moved{self.path}"}))
            case Fails("silent"):
                self._stall()
            case Fails("broken" | "stalls" as kind):
                pieces = list(protocol.stream(says(OPENING_WORDS), model))
                last = max(n for n, piece in enumerate(pieces) if OPENING_WORDS[-4:] in piece)
                self._send(sends(pieces[: last + 1], headers=streaming), finish=False)
                if kind == "stalls":
                    self._stall()
            case Fails(kind):
                key = self.headers.get("authorization", "").removeprefix("Bearer ")
                status, body = error_of(protocol, kind, model, key)
                self._send(sends(body, status, {"Retry-After": "0"} if kind in ERRORS[:2] else {}))
            case _:
                raise TypeError(f"{reply!r} is not a reply")

    def _send(self, reply, finish=True):
        self.send_response(reply.status)
        framing = {"Transfer-Encoding": "chunked", "Connection": "close"}
        for name, value in ({"Content-Type": "application/json"} | framing | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        body = json.dumps(reply.body) if isinstance(reply.body, dict) else reply.body
        for piece in [body] if isinstance(body, str | bytes) else body:
            if data := piece.encode() if isinstance(piece, str) else piece:
                self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
        if finish:
            self.wfile.write(b"0\r\n\r\n")

    def _stall(self):
        owner = self.server.owner
        owner.waiting.set()
        if owner._readable(self.connection) and not self.connection.recv(1):
            owner.hung_up.set()
