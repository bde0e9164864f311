"""Loopback servers for the browser's tests, and short ways to drive it."""

import re
import select
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

PDF = b"%PDF-1.4\n1 0 obj<<>>endobj\ntrailer<<>>\n%%EOF\n"


class Site:
    """Serves whatever a test gives it. As `localhost` it is a second site, in another process."""

    def __init__(self):
        self.requests = []
        self.closing = threading.Event()
        self._routes = {}
        self._numbers = count()
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                site.requests.append((self.command, self.path, body))
                route = site._routes.get(self.path.partition("?")[0])
                try:
                    route(self) if route else self.send_error(404)
                except OSError:
                    self.close_connection = True

            def do_POST(self):
                self.do_GET()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.port = self._server.server_port
        self.origin = f"http://127.0.0.1:{self.port}"
        self.allow = [f"127.0.0.1:{self.port}", f"localhost:{self.port}"]
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def route(self, answer, name="page", host="127.0.0.1"):
        path = f"/{next(self._numbers)}/{name}"
        self._routes[path] = answer
        return f"http://{host}:{self.port}{path}"

    def file(self, name, body, media_type, status=200, host="127.0.0.1", delay=0, **headers):
        def answer(handler):
            self.closing.wait(delay)
            handler.send_response(status)
            sent = {"Content_Type": media_type, "Content_Length": len(body)} | headers
            for header, value in sent.items():
                handler.send_header(header.replace("_", "-"), str(value))
            handler.end_headers()
            handler.wfile.write(body)

        return self.route(answer, name, host)

    def page(self, html, **options):
        body = f"<!doctype html><title>Test</title><body>{html}".encode()
        return self.file("page", body, "text/html; charset=utf-8", **options)

    def redirect(self, url):
        return self.file("moved", b"", "text/plain", 302, Location=url)

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()


class Trap:
    """A port that is on no allowlist, and that shows any connection or packet."""

    def __init__(self):
        while True:
            self._tcp = socket.create_server(("127.0.0.1", 0))
            self._udp = socket.socket(type=socket.SOCK_DGRAM)
            try:
                self._udp.bind(self._tcp.getsockname())
                break
            except OSError:
                self.close()
        self.host = f"127.0.0.1:{self._tcp.getsockname()[1]}"

    def sprung(self, within=0):
        return bool(select.select([self._tcp, self._udp], [], [], within)[0])

    def close(self):
        self._tcp.close()
        self._udp.close()


class Driver:
    def __init__(self, browser, site):
        self.browser = browser
        self.site = site

    def __call__(self, *args):
        reply = self.browser.run(args)
        assert reply.ok, (reply.error, reply.message)
        return reply

    def fails(self, error, *args):
        reply = self.browser.run(args)
        assert (reply.ok, reply.error) == (False, error), reply.text or reply.message
        return reply

    def show(self, html, **options):
        return self("open", self.site.page(html, **options))

    def ref(self, name, role=None):
        (target,) = self.browser.find(role, name)
        return f"@{target.ref}"

    def snapshot(self, *options):
        """With the refs' numbers left out, since they depend on the tests before."""
        return re.sub(r"\[ref=e\d+\]", "[ref]", self("snapshot", *options).text)

    def text(self):
        return self.browser.read().text


def eventually(condition, within=15):
    deadline = time.monotonic() + within
    while not (found := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return found
