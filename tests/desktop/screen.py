"""A virtual screen with a window manager, and the real app on it, driven as a person would."""

import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from importlib.util import find_spec
from urllib.request import ProxyHandler, build_opener

import psutil

from driving import until

COMMAND = [sys.executable, "-m", "tieout_desktop"]
PROGRAMS = ("Xvfb", "openbox", "xdotool", "wmctrl", "dbus-daemon")
LOAD_QT = """
import ctypes, PySide6.QtWebEngineCore
ctypes.CDLL(PySide6.__path__[0] + "/Qt/plugins/platforms/libqxcb.so")
"""


@cache
def what_is_missing():
    missing = [name for name in PROGRAMS if not shutil.which(name)]
    missing += [name for name in ("webview", "PySide6") if not find_spec(name)]
    if not missing:
        done = subprocess.run([sys.executable, "-c", LOAD_QT], capture_output=True, text=True)
        missing = done.stderr.splitlines()[-1:] if done.returncode else []
    return missing and f"a real window needs what is missing: {', '.join(missing)}"


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


class Screen:
    def __init__(self, display):
        self.variables = {
            "DISPLAY": display,
            "QT_QPA_PLATFORM": "xcb",
            "QT_QPA_PLATFORMTHEME": "generic",
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
            "DBUS_SYSTEM_BUS_ADDRESS": "disabled:",
        }

    def run(self, *command):
        environment = {**os.environ, **self.variables, "LC_ALL": "C.UTF-8"}
        words = [str(each) for each in command]
        done = subprocess.run(words, env=environment, capture_output=True, text=True, timeout=60)
        return done.stdout.strip()

    def windows(self):
        """Each window's title, by its id."""
        rows = (line.split(None, 3) for line in self.run("wmctrl", "-l").splitlines())
        return {int(row[0], 16): "".join(row[3:]) for row in rows}

    def active(self):
        return int(self.run("xdotool", "getactivewindow") or 0)

    def dialog(self, parent):
        """Wait for another window to have the keyboard."""
        return until(lambda: (found := self.active()) not in (0, parent) and found)

    def press(self, *keys):
        self.run("xdotool", "key", *keys)

    def answer(self, parent, text):
        """Type into a file dialog, and give its title."""
        title = self.run("xdotool", "getwindowname", self.dialog(parent))
        self.press("ctrl+a")
        self.run("xdotool", "type", "--delay", "2", text)
        self.press("Return")
        return title


@contextmanager
def virtual_screen():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1040x24", "-nolisten", "tcp"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with running([*command, "-noreset"], **quiet | {"stdout": subprocess.PIPE}) as server:
        screen = Screen(f":{server.stdout.readline().strip()}")
        with running(["openbox", "--sm-disable"], env=os.environ | screen.variables, **quiet):
            until(lambda: screen.run("wmctrl", "-m"))
            yield screen


class App:
    """Its system browser is a script that notes what it was given."""

    def __init__(self, screen, folder, command=COMMAND, **variables):
        self.screen, self.folder, self.command = screen, folder, command
        self.home, self._log = folder / "home", folder / "app.log"
        browser = folder / "browser"
        browser.write_text(
            f'#!/bin/sh\nexport -p >"{browser}.environment"\necho "$1" >>"{browser}.links"\n'
        )
        browser.chmod(0o755)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.debugger = f"127.0.0.1:{probe.getsockname()[1]}"
        wanted = {
            **os.environ,
            **screen.variables,
            "BROWSER": str(browser),
            "HOME": str(folder),
            "TIEOUT_HOME": str(self.home),
            "QTWEBENGINE_REMOTE_DEBUGGING": self.debugger,
            "WAYLAND_DISPLAY": None,
            **variables,
        }
        self.environment = {name: value for name, value in wanted.items() if value is not None}
        self._cleanup, self._seen = ExitStack(), set()

    def __enter__(self):
        self._log.write_text("")
        self.process = self.launch()
        return self

    def __exit__(self, failure, *_):
        if failure:
            print(self.log())
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self._cleanup.close()
        until(lambda: not self.processes())

    def launch(self):
        log = self._cleanup.enter_context(self._log.open("a"))
        streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
        options = {"env": self.environment, "cwd": self.folder, **streams}
        process = self._cleanup.enter_context(running(self.command, **options))
        self._seen.add(psutil.Process(process.pid))
        return process

    def attach(self, playwright):
        """Reach the window's page through Qt's debugging port, once it is usable."""
        # Playwright hangs if it joins a page that has yet to load anything.
        until(lambda: any(each["title"].endswith("Tieout") for each in self.targets()))
        browser = playwright.chromium.connect_over_cdp(f"http://{self.debugger}", no_defaults=True)
        self._cleanup.callback(browser.close)
        [context] = browser.contexts
        self.page = context.pages[0] if context.pages else context.wait_for_event("page")
        self.page.locator("html[data-ready=true]").wait_for()
        self.window = until(self.screen.active)
        return self.page

    def targets(self):
        """What the debugging port lists, if it is open yet."""
        assert self.process.poll() is None, "the app has ended"
        if "DevTools listening" not in self.log():
            return []
        with build_opener(ProxyHandler({})).open(f"http://{self.debugger}/json") as reply:
            return json.load(reply)

    def ask(self, route, body=None, method="POST"):
        """Make a request as the page would. `answer` waits for its reply."""
        self.page.evaluate(
            """([route, method, body]) => {
              const headers = {"Content-Type": "application/json"};
              window.asked = fetch(route, {method, headers, body: JSON.stringify(body)});
            }""",
            [route, method, body or {}],
        )

    def answer(self):
        return self.page.evaluate(
            """async () => {
              const reply = await window.asked, text = await reply.text();
              if (!reply.ok) throw new Error(text);
              return text ? JSON.parse(text) : null;
            }"""
        )

    def call(self, route, body=None, method="POST"):
        self.ask(route, body, method)
        return self.answer()

    def close_window(self):
        self.processes()
        self.screen.run("wmctrl", "-i", "-c", self.window)

    def processes(self):
        """Those that it has ever been seen to start, and that still live."""
        living = set()
        for process in list(self._seen):
            with suppress(psutil.NoSuchProcess):
                self._seen.update(process.children(recursive=True))
        for process in self._seen:
            with suppress(psutil.NoSuchProcess):
                if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                    living.add(process)
        return living

    def links(self):
        links = self.folder / "browser.links"
        return links.read_text().splitlines() if links.exists() else []

    def log(self):
        return self._log.read_text(errors="replace")
