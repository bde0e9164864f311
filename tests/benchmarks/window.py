"""The time to a usable window beside an empty pywebview window, idle CPU, and the bundle's size.

Usage: PYTHONPATH=tests python tests/benchmarks/window.py
Each time runs from starting the process to the first frame after its page says that it is ready,
by the page's own clock. It needs Linux, with Xvfb. The packaged app is included if it is built.
"""

import json
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil
from websockets.sync.client import connect

from desktop.screen import COMMAND, App, virtual_screen, what_is_missing

TRIALS, PATIENCE_SECONDS = 15, 360
SETTLE_SECONDS, IDLE_SECONDS = 15, 30
BUNDLE = Path(__file__).resolve().parents[2] / "dist" / "Tieout"
EMPTY = """
import os, webview
if os.geteuid() == 0:
    os.environ["QTWEBENGINE_DISABLE_SANDBOX"] = "1"
page = "<html data-ready=true><title>Tieout</title><p>Empty"
webview.create_window("Empty", html=page, width=1360, height=880)
webview.start(gui="qt")
"""
WHEN_READY = """new Promise(done => {
  const look = () => document.documentElement.dataset.ready
    ? requestAnimationFrame(() => done(Date.now())) : setTimeout(look, 5);
  look();
})"""


def ready_at(app):
    """Playwright would take a core for itself, so this speaks to the debugging port directly."""
    while not (pages := [each for each in app.targets() if each["title"].endswith("Tieout")]):
        time.sleep(0.02)
    with connect(pages[0]["webSocketDebuggerUrl"], proxy=None) as page:
        asked = {"expression": WHEN_READY, "awaitPromise": True}
        page.send(json.dumps({"id": 1, "method": "Runtime.evaluate", "params": asked}))
        return json.loads(page.recv(60))["result"]["result"]["value"] / 1000


def start_time(screen, folder, command):
    app, began = App(screen, folder, command), time.time()
    with app:
        return ready_at(app) - began


def quiet_trials(trial):
    """The app starts on two cores, so other work would slow it more than the empty window."""

    def is_quiet():
        return psutil.cpu_percent(1) <= 15

    trial()  # To fill the disk's cache.
    trials, deadline = [], time.monotonic() + PATIENCE_SECONDS
    while len(trials) < TRIALS and time.monotonic() < deadline:
        if is_quiet() and (times := trial()) and is_quiet():
            trials.append(times)
    return trials or sys.exit("The machine was never quiet enough to time anything.")


def idle_load(screen, folder, command):
    """The share of one core that all its processes use."""

    def used():
        return {each: sum(each.cpu_times()[:2]) for each in app.processes()}

    with App(screen, folder, command) as app:
        ready_at(app)
        time.sleep(SETTLE_SECONDS)
        before = used()
        time.sleep(IDLE_SECONDS)
        spent = sum(now - before.get(each, 0) for each, now in used().items())
    return spent / IDLE_SECONDS


def main():
    if reason := what_is_missing():
        sys.exit(reason)
    commands = {"Empty pywebview window": [sys.executable, "-c", EMPTY], "Tieout": COMMAND}
    if BUNDLE.is_dir():
        commands["Tieout, packaged"] = [BUNDLE / "Tieout"]
    with virtual_screen() as screen, tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        trials = quiet_trials(lambda: [start_time(screen, folder, c) for c in commands.values()])
        print(f"Medians of {len(trials)} trials on a quiet machine")
        for index, (label, command) in enumerate(commands.items()):
            seconds = median(each[index] for each in trials)
            ratio = median(each[index] / each[0] for each in trials)
            idle = idle_load(screen, folder, command)
            print(f"{label:24} {seconds:5.2f} s  {ratio:4.2f}×  idle {idle:.2%} of a core")
    if BUNDLE.is_dir():
        size = sum(each.lstat().st_size for each in BUNDLE.rglob("*") if not each.is_dir())
        print(f"{'Bundle':24} {size / 1e6:5.0f} MB")


if __name__ == "__main__":
    main()
