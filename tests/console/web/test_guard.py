"""Nothing but the console's own page, or a program with its token, can drive the agent."""

import re
import socket

import pytest
from bottle import Bottle

from driving import cli
from serving import Served
from tieout_console.web.app import ROUTES
from tieout_console.web.console import Console


def every_route():
    app, console = Bottle(), Console(None)
    for routes in ROUTES:
        routes.add(app, console)
    return [(route.method, re.sub("<[^>]+>", "1", route.rule)) for route in app.routes]


def test_the_token_becomes_a_strict_cookie_and_leaves_the_address(served):
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[\w-]{43}", served.url)
    assert (served.welcome.status, served.welcome.headers["Location"]) == (303, "/")
    cookie = served.welcome.headers["Set-Cookie"]
    assert {"httponly", "samesite=strict"} <= set(cookie.lower().split("; "))
    assert served.url.split("=")[1] not in cookie


def test_every_route_needs_the_cookie_the_right_host_and_its_own_origin(served):
    routes = every_route()
    assert len(routes) > 30
    for headers, refusal in (
        ({"Cookie": ""}, (401, "token")),
        ({"Cookie": served.cookie[:-1]}, (401, "token")),
        ({"Host": f"rebound.test:{served.port}"}, (403, "host")),
        ({"Origin": f"http://127.0.0.1:{served.port + 1}"}, (403, "origin")),
        ({"Origin": "null"}, (403, "origin")),
        ({"Sec-Fetch-Site": "same-site"}, (403, "origin")),
    ):
        for method, path in routes:
            reply = served.request(method, path, headers=headers)
            assert (reply.status, reply.body["error"]) == refusal, (method, path, headers)


def test_one_launchs_token_and_cookie_do_not_open_another(served):
    with Served() as other:
        query, secret = served.url.split("/")[-1], served.cookie.split("=")[1]
        stolen = {"Cookie": f"tieout-{other.port}={secret}"}
        assert other.request("GET", f"/{query}", headers=stolen).status == 401


def test_the_page_may_run_only_its_own_scripts(served):
    policy = served.request("GET", "/").headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy
    assert "frame-ancestors 'none'" in policy


def test_it_listens_on_one_loopback_address_only(served):
    with pytest.raises(OSError):  # noqa: PT011 (refused, or on macOS unreachable)
        socket.create_connection(("127.0.0.2", served.port), timeout=2)


def test_a_port_in_use_is_named(served):
    done = cli("serve", "--no-open", "--port", served.port)
    assert (done.returncode, done.stdout) == (2, "")
    assert f"Port {served.port} cannot be used" in done.stderr
