"""A fictional investor site, served on loopback for the sample playbook."""

import secrets
import threading
from functools import cache
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from string import Template
from urllib.parse import parse_qs

SECRET, PASSWORD = "sample-site", "origami-2025"
"""It guards nothing, but it takes the same way to the page as a real password."""

_REPORTS = {
    "annual-report-2025.pdf": "Annual report 2025",
    "restatement-2024.pdf": "Restatement of 2024",
    "annual-report-2024.pdf": "Annual report 2024",
}
_SIGN_IN = """<h1>Sign in</h1>{problem}<form method="post" action="/">
<label>User name <input name="user" autocomplete="off"></label>
<label>Password <input name="password" type="password"></label>
<button>Sign in</button></form>"""


@cache
def address() -> str:
    """Start the site, which then lasts as long as this process."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Site)
    threading.Thread(target=server.serve_forever, name="sample site", daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


class _Site(BaseHTTPRequestHandler):
    session = f"session={secrets.token_hex(16)}"

    def do_GET(self) -> None:
        name = self.path.removeprefix("/reports/")
        if self.session not in self.headers.get("Cookie", ""):
            self._page(_SIGN_IN.format(problem=""))
        elif name in _REPORTS:
            report = (files("tieout") / "finance" / "sample" / name).read_bytes()
            kind = {"Content-Type": "application/pdf", "Content-Disposition": "attachment"}
            self._send(200, kind, report)
        else:
            row = '<tr><td>{}</td><td>PDF</td><td><a href="/reports/{}">Download</a></td></tr>'
            rows = "".join(row.format(escape(title), name) for name, title in _REPORTS.items())
            self._page(f"<h1>Reports for investors</h1><table>{rows}</table>")

    def do_POST(self) -> None:
        form = parse_qs(self.rfile.read(min(int(self.headers.get("Content-Length", 0)), 4096)))
        if form.get(b"password") == [PASSWORD.encode()]:
            self._send(303, {"Location": "/reports", "Set-Cookie": f"{self.session}; HttpOnly"})
        else:
            self._page(_SIGN_IN.format(problem='<p role="alert">That password is wrong.</p>'))

    def _page(self, body: str) -> None:
        page = Template((files(__name__) / "site.html").read_text("utf-8")).substitute(body=body)
        self._send(200, {"Content-Type": "text/html; charset=utf-8"}, page.encode())

    def _send(self, status: int, headers: dict[str, str], body: bytes = b"") -> None:
        self.send_response(status)
        for name, value in {**headers, "Content-Length": str(len(body))}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        """Requests are not printed."""
