"""Each failure, through each real SDK, against a server that counts requests."""

import asyncio
import socket
import traceback

import pytest

from model_calling import (
    KEY,
    WITH_SCHEMA,
    WITH_TOOLS,
    client,
    client_at,
    completing,
    every_api,
    exchange,
    outcome,
    stream,
)
from model_protocols import chunk, data, named
from model_server import OPENING_WORDS, ModelServer, fails, says, sends
from tieout.models.exchange import (
    NotProcessedError,
    ReplyLostError,
)


@every_api
@pytest.mark.parametrize(
    ("kind", "fault"),
    [
        ("rate_limit", "busy"),
        ("overloaded", "busy"),
        ("redirect", "rejected"),
        *((kind, kind) for kind in ("bad_key", "no_credit", "unknown_model", "overflow")),
        *((kind, kind) for kind in ("no_tools", "no_schema")),
    ],
)
def test_a_request_that_is_turned_away_is_not_resent(api, kind, fault):
    error = outcome(api, fails(kind), WITH_SCHEMA if kind == "no_schema" else WITH_TOOLS)
    assert (error.fault, error.wait) == (fault, 0 if fault == "busy" else None)


def test_what_was_not_asked_for_is_not_blamed():
    assert outcome("openai", fails("no_tools"), WITH_SCHEMA).fault == "rejected"
    assert outcome("openai", fails("no_schema"), WITH_TOOLS).fault == "rejected"


@pytest.mark.parametrize(
    ("status", "message", "fault"),
    [
        (400, "InternalError.Algo.InvalidParameter: Range of input length should be", "overflow"),
        (400, "the request exceeds the available context size, try increasing it", "overflow"),
        (
            400,
            "tokens to keep from the initial prompt is greater than the context length",
            "overflow",
        ),
        (400, "Your input exceeds the context window of this model", "overflow"),
        (413, "", "overflow"),
        (500, "tools param requires --jinja flag", "no_tools"),
        (400, "Content Exists Risk", "refusal"),
        (400, "Input data may contain inappropriate content.", "refusal"),
        (400, "Model Not Exist", "unknown_model"),
        (402, "Insufficient Balance", "no_credit"),
        (429, "insufficient_quota: Allocated quota exceeded", "busy"),
        (403, "Forbidden", "bad_key"),
        (404, "404 page not found", "rejected"),
        (422, "Extra inputs are not permitted", "rejected"),
    ],
)
def test_each_servers_wording_is_understood(status, message, fault):
    error = outcome("openai", sends({"error": {"message": message}}, status))
    assert error.fault == fault
    assert message in str(error)


@pytest.mark.parametrize(
    ("asked", "wait"),
    [("7", 7), ("-1", 0), ("Wed, 21 Oct 2015 07:28:00 GMT", 0), ("soon", None), ("nan", None)],
)
def test_retry_after_is_read(asked, wait):
    assert outcome("openai", sends("", 429, {"Retry-After": asked})).wait == wait


@every_api
@pytest.mark.parametrize(
    "reply",
    [
        fails("server_error"),
        fails("broken"),
        sends("<html>Bad gateway: overloaded</html>", 502),
        sends("", 504),
        sends(""),
        sends("<html>Welcome</html>"),
        sends(b"data: \xff\x00\n\n"),
        sends("data: " + "[" * 100_000),
        sends("{}", headers={"Content-Encoding": "gzip"}),
        sends({"choices": 3, "message": 3, "type": "message"}),
    ],
)
def test_a_failure_after_sending_loses_the_reply_and_is_not_resent(api, reply):
    assert isinstance(outcome(api, reply), ReplyLostError)


@every_api
@pytest.mark.parametrize("kind", ["silent", "stalls"])
def test_silence_loses_the_reply(api, kind):
    with ModelServer(fails(kind)) as server:
        with pytest.raises(ReplyLostError, match=r"silent for 0\.25 s"):
            asyncio.run(completing(api, client(api, server, timeout=0.25)))
        assert server.hung_up.wait(30)
    assert len(server.requests) == 1


@every_api
def test_a_stream_that_closes_cleanly_before_its_ending_is_not_complete(api):
    pieces = stream(api, says("The margin was 4", tokens=None))
    del pieces[-2 if api == "openai" else -1]
    assert isinstance(outcome(api, sends(pieces)), ReplyLostError)


def test_a_server_that_gives_up_has_not_completed():
    reply = sends(chunk({"content": "4"}, "insufficient_system_resource"))
    assert isinstance(outcome("openai", reply), ReplyLostError)


@pytest.mark.parametrize(
    ("api", "event"),
    [
        ("openai", data({"error": {"message": "Overloaded"}})),
        ("openai", 'error: {"message": "Overloaded"}\n\n'),
        ("responses", named("error", code="rate_limit_exceeded", message="Overloaded")),
        ("responses", named("response.failed", response={"error": {"message": "Overloaded"}})),
        ("anthropic", named("error", error={"type": "overloaded_error", "message": "Overloaded"})),
        ("ollama", '{"error": "Overloaded"}\n'),
    ],
)
def test_an_error_in_a_stream_costs_nothing_only_before_any_output(api, event):
    assert outcome(api, sends(event)).fault == "busy"
    pieces = stream(api, says("@"))
    pieces.insert(next(n for n, piece in enumerate(pieces) if "@" in piece) + 1, event)
    error = outcome(api, sends(pieces))
    assert (type(error), str(error)) == (ReplyLostError, "Overloaded")


@every_api
def test_a_refused_connection_and_a_failed_handshake_are_unreachable(api):
    with socket.socket() as closed, ModelServer() as server:
        closed.bind(("127.0.0.1", 0))
        for url in (
            f"http://127.0.0.1:{closed.getsockname()[1]}",
            f"https://127.0.0.1:{server.port}",
        ):
            with pytest.raises(NotProcessedError) as raised:
                asyncio.run(completing(api, client_at(api, url)))
            assert raised.value.fault == "unreachable"
    assert not server.requests


@every_api
@pytest.mark.parametrize("kind", ["silent", "stalls"])
def test_cancelling_hangs_up(api, kind):
    async def stop(server):
        heard = asyncio.Event()
        asked = completing(api, client(api, server), on_text=lambda text: heard.set())
        task = asyncio.create_task(asked)
        await (heard.wait() if kind == "stalls" else asyncio.to_thread(server.waiting.wait, 30))
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        # The loop is held here, so that nothing is closed merely by its ending.
        assert server.hung_up.wait(30)

    with ModelServer(fails(kind)) as server:
        asyncio.run(stop(server))
    assert len(server.requests) == 1


def test_what_came_before_a_break_was_shown():
    shown = []
    outcome("anthropic", fails("broken"), on_text=shown.append)
    assert "".join(shown) == OPENING_WORDS


@pytest.mark.parametrize(
    "reply",
    [
        fails("bad_key"),
        sends({"error": f"Your key {KEY[:3]}****{KEY[-4:]}, which ends in {KEY[-4:]}."}, 401),
        sends(f"Bad key\n\x1b[31m{KEY[:12]}...\n" + "Sorry. " * 50_000, 500),
        sends("x " * 140 + KEY, 400),
        sends(f"data: {KEY}\n\n"),
        sends("", 307, {"Location": f"/?key={KEY}"}),
    ],
)
def test_an_error_is_one_short_line_without_the_key(reply):
    error = outcome("openai", reply)
    assert str(error).isprintable()
    assert len(str(error)) <= 300
    told = "".join(traceback.format_exception(error))
    assert not [piece for n in range(len(KEY) - 3) if (piece := KEY[n : n + 4]) in told]


@every_api
@pytest.mark.parametrize("key", [f"{KEY}\nX-More: 1", f"{KEY}…"])
def test_a_key_that_no_header_could_hold_is_neither_sent_nor_shown(api, key):
    with ModelServer(says("ok")) as server, pytest.raises(NotProcessedError) as raised:
        asyncio.run(completing(api, client(api, server, key=key)))
    assert (raised.value.fault, server.paths) == ("bad_key", [])
    assert KEY[3:9] not in "".join(traceback.format_exception(raised.value))


@every_api
@pytest.mark.parametrize("key", [KEY, None])
def test_nothing_is_taken_from_the_environment_or_told_of_the_machine(api, key, monkeypatch):
    for maker in ("OPENAI", "ANTHROPIC", "OLLAMA"):
        for name in ("API_KEY", "ADMIN_KEY", "AUTH_TOKEN", "ORG_ID", "PROJECT_ID", "PROFILE"):
            monkeypatch.setenv(f"{maker}_{name}", "ambient")
        monkeypatch.setenv(f"{maker}_CUSTOM_HEADERS", "Authorization: ambient\nX-Key: ambient")
    _, sent = exchange(api, says("ok"), key=key)
    assert sent.key == key
    assert "ambient" not in str(sent.headers)
    assert "x-stainless-os" not in sent.headers


@every_api
def test_a_proxy_is_used_only_for_a_server_that_is_not_local(api, monkeypatch):
    with ModelServer(says("ok")) as server, ModelServer() as proxy:
        for name in ("no_proxy", "NO_PROXY", "all_proxy", "ALL_PROXY", "HTTP_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.url("ollama"))
        assert asyncio.run(completing(api, client(api, server))).text == "ok"
        assert not proxy.paths
        with pytest.raises(NotProcessedError, match="404"):
            asyncio.run(completing(api, client(api, server, local=False)))
    assert (len(server.paths), len(proxy.paths)) == (1, 1)
