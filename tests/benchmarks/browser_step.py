"""A click and a snapshot, beside Playwright's and, if it is given, agent-browser's.

Usage: python tests/benchmarks/browser_step.py [--agent-browser PROGRAM] [--guard-site FILE.py]
The peers take turns on the same Chromium. With --guard-site, that file's pages are used.
"""

import argparse
import json
import os
import random
import re
import runpy
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from time import perf_counter

from playwright.sync_api import sync_playwright

from tieout_browser import Browser
from tieout_browser.locating import locate

sys.path.insert(0, str(Path(__file__).parents[1]))
from browser.stage import Site

SAVE = "<button onclick=\"navigator.sendBeacon('/saved')\">Save</button>"
FORM = f"""<label>Payee <input></label><label>PIN <input type=password></label>
    <label>Currency <select><option>EUR<option>USD</select></label>{SAVE}"""
ENTRIES = (
    f"<tr><td>Entry {n}<td>{n * 91:,}<td><a href=/e>View</a><td><button>Post</button>"
    for n in range(2000)
)
ROUNDS = {"form": 60, "table": 11}


def ours(stack, folder):
    browser = stack.enter_context(Browser(["127.0.0.1"], artifacts=folder))

    def run(*args):
        reply = browser.run(args)
        assert reply.ok, reply.message
        return reply.text

    def prepare(url, whole=False):
        run("open", url)
        ref = browser.find("button", "Save")[0].ref
        look = ["snapshot", "--find", " 1999"] if whole else ["snapshot"]
        return lambda: (run("click", ref), run(*look))[1]

    return prepare


def playwright(stack):
    page = (
        stack.enter_context(sync_playwright()).chromium.launch(executable_path=locate()).new_page()
    )

    def prepare(url):
        page.goto(url)
        save, body = page.locator("button").first, page.locator("body")
        return lambda: (save.click(), body.aria_snapshot())[1]

    return prepare


def agent_browser(stack, folder, program):
    """Timed over its daemon's socket, so that it does not pay to start its command each time."""
    environment = os.environ | {
        "AGENT_BROWSER_SOCKET_DIR": folder,
        "AGENT_BROWSER_EXECUTABLE_PATH": locate(),
        "AGENT_BROWSER_ARGS": "--no-sandbox" if os.geteuid() == 0 else "",
    }

    def command(*args):
        return subprocess.check_output([program, *args], env=environment, text=True, timeout=60)

    def send(**request):
        with socket.socket(socket.AF_UNIX) as daemon:
            daemon.connect(f"{folder}/default.sock")
            daemon.sendall(json.dumps({"id": "1", **request}).encode() + b"\n")
            reply = json.loads(daemon.makefile().readline())
        assert reply["success"], reply
        return reply["data"]

    def prepare(url):
        command("open", url)
        ref = re.search(r'button "Save" \[ref=(e\d+)', command("snapshot"))[1]

        def step():
            nonlocal ref
            send(action="click", selector=f"@{ref}")
            snapshot = send(action="snapshot")["snapshot"]
            ref = re.search(r'button "Save" \[ref=(e\d+)', snapshot)[1]
            return snapshot

        return step

    stack.callback(command, "close")
    return prepare


def pages(stack, guard_site):
    if guard_site:
        site = stack.enter_context(runpy.run_path(guard_site)["GuardSite"]())
        return {name: site.url(f"/{name}") for name in ROUNDS}
    site = Site()
    stack.callback(site.close)
    return {"form": site.page(FORM), "table": site.page(f"{SAVE}<table>{''.join(ENTRIES)}</table>")}


def race(steps, rounds):
    times = {name: [] for name in steps}
    sizes = {name: len(step()) for name, step in steps.items()}
    for _ in range(rounds):
        # In a new order each round, since each leaves the machine a frame to draw.
        for name, step in random.sample(list(steps.items()), len(steps)):
            began = perf_counter()
            step()
            times[name].append(perf_counter() - began)
    base = median(times["Tieout"])
    for name, taken in times.items():
        middle = median(taken)
        print(f"  {name:22}{middle * 1000:7.1f} ms{middle / base:7.2f}x{sizes[name]:9,} characters")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agent-browser", metavar="PROGRAM")
    parser.add_argument("--guard-site", metavar="FILE.py")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        urls = pages(stack, options.guard_site)
        peers = {"Tieout": ours(stack, folder), "Playwright": playwright(stack)}
        if options.agent_browser:
            peers["agent-browser"] = agent_browser(stack, folder, options.agent_browser)
        searching = ours(stack, folder)
        for page, url in urls.items():
            print(page)
            steps = {name: prepare(url) for name, prepare in peers.items()}
            if page == "table":
                steps["Tieout, searching all"] = searching(url, whole=True)
            race(steps, ROUNDS[page])


if __name__ == "__main__":
    main()
