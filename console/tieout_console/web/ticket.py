"""A link to the console that works once.

Other users can read a browser's command line, and what an app prints ends up in the system's log.
So those are given this link, and not the token.
"""

import secrets
import threading
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

from tieout_console.web.server import HOST


class Ticket(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, address: str) -> None:
        super().__init__((HOST, 0), _Redirect)
        path = f"/{secrets.token_urlsafe(32)}"
        self.link = f"http://{HOST}:{self.server_address[1]}{path}"
        self.unused = {path: address}
        self.used = threading.Event()
        threading.Thread(target=self.serve_forever, args=(3600,), daemon=True).start()


class _Redirect(BaseHTTPRequestHandler):
    server: Ticket

    def do_GET(self) -> None:
        address = self.server.unused.pop(self.path, None)
        if address is None:
            self.send_error(410, explain="This link works once. Start Tieout again for another")
            return
        self.send_response(303)
        self.send_header("Location", address)
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.server.used.set()

    def log_message(self, *_: object) -> None:
        pass
