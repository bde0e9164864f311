"""MiniWoB's tasks, solved through the browser's commands alone.

Usage: pip install --no-deps miniwob; python tests/benchmarks/miniwob_tasks.py [--seeds N] [TASK]...
The page judges each episode itself, and posts its verdict to the server here.
"""

import argparse
import importlib.util
import queue
import sys
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from miniwob_solvers import SOLVERS, Task

from tieout_browser import Browser

START = """<script>addEventListener("load", () => {
  Math.seedrandom(location.search);
  core.EPISODE_MAX_TIME = 600000;
  const end = core.endEpisode;
  core.endEpisode = (...given) => {
    end(...given);
    const solved = WOB_DONE_GLOBAL && WOB_RAW_REWARD_GLOBAL === 1;
    navigator.sendBeacon("/verdict", `${location.href} ${solved}`);
  };
  core.startEpisodeReal();
  document.getElementById("reward-display").style.display = "none";
})</script>"""
verdicts = queue.SimpleQueue()


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if ".html?" not in self.path:
            return super().do_GET()
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        return self.wfile.write(Path(self.translate_path(self.path)).read_bytes() + START.encode())

    def do_POST(self):
        verdicts.put(self.rfile.read(int(self.headers["Content-Length"])).decode().split())
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_):
        pass


def episode(browser, url, solver):
    """Why it was not solved, or None."""
    browser.run(["open", url])
    try:
        solver(Task(browser))
        while (verdict := verdicts.get(timeout=3))[0].partition("#")[0] != url:
            pass
    except (LookupError, StopIteration, queue.Empty) as error:
        return repr(error)
    return None if verdict[1] == "true" else "judged wrong"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=sorted(SOLVERS))
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    package = importlib.util.find_spec("miniwob") or sys.exit(__doc__)
    pages = Path(package.origin).parent / "html"
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=pages))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    host, solved = f"127.0.0.1:{server.server_port}", 0
    with (
        tempfile.TemporaryDirectory() as folder,
        Browser([host], artifacts=folder, timeout=5) as browser,
    ):
        for name in options.tasks:
            urls = (f"http://{host}/miniwob/{name}.html?{seed}" for seed in range(options.seeds))
            failures = [why for url in urls if (why := episode(browser, url, SOLVERS[name]))]
            solved += not failures
            print(
                f"{name:28}{options.seeds - len(failures)}/{options.seeds}",
                *failures[:1],
                flush=True,
            )
    print(f"{solved} of {len(options.tasks)} tasks were solved on every seed.")


if __name__ == "__main__":
    main()
