"""What one open window does. Its tests share it."""

import os
import select
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from desktop.screen import App, running
from driving import until
from tieout.finance import sample

OUTSIDE = "http://127.0.0.1:{port}/outside?{how}"
DRAGGER = """
import sys
from PySide6 import QtCore, QtGui, QtWidgets

class Source(QtWidgets.QLabel):
    def mousePressEvent(self, _):
        drag, data = QtGui.QDrag(self), QtCore.QMimeData()
        data.setUrls([QtCore.QUrl.fromLocalFile(sys.argv[1])])
        drag.setMimeData(data)
        print("dragging", flush=True)
        drag.exec(QtCore.Qt.CopyAction)

app, source = QtWidgets.QApplication([]), Source("file")
source.setGeometry(0, 40, 100, 100)
source.show()
app.exec()
"""
BUS = """<busconfig><listen>unix:path={path}</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""


@pytest.fixture(scope="module")
def bus(screen, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bus")
    (folder / "bus.xml").write_text(BUS.format(path=folder / "socket"))
    command = ["dbus-daemon", "--nofork", "--print-address", f"--config-file={folder}/bus.xml"]
    with running(command, stdout=subprocess.PIPE) as daemon:
        yield daemon.stdout.readline().strip()


@pytest.fixture(scope="module")
def app(screen, driver, bus, tmp_path_factory):
    with App(screen, tmp_path_factory.mktemp("app"), DBUS_SESSION_BUS_ADDRESS=bus) as app:
        app.attach(driver)
        yield app
        assert "Traceback" not in app.log()


def follow(app, url, target=""):
    link = app.page.evaluate_handle(
        """([href, target]) => {
          const link = Object.assign(document.createElement("a"), {href, target, text: "link"});
          Object.assign(link.style, {position: "fixed", top: 0, left: 0, zIndex: 99999});
          return document.body.appendChild(link);
        }""",
        [url, target],
    )
    app.page.mouse.click(5, 5)  # An element's own click would wait for the navigation.
    link.evaluate("link => link.remove()")


def heard(process):
    assert select.select([process.stdout], [], [], 60)[0], "it said nothing"
    return process.stdout.readline()


def minimize(app):
    app.screen.run("xdotool", "windowminimize", "--sync", app.window)
    until(lambda: app.screen.active() != app.window)


def test_a_second_launch_raises_the_first_window_and_ends(app):
    before = app.processes()
    minimize(app)
    assert app.launch().wait(60) == 0
    until(lambda: app.screen.active() == app.window)
    assert list(app.screen.windows()) == [app.window]
    assert app.processes() <= before


def test_another_data_folder_has_a_window_of_its_own(app, tmp_path):
    with App(app.screen, tmp_path):
        until(lambda: len(app.screen.windows()) == 2)
    until(lambda: app.screen.active() == app.window)


def test_outside_links_go_to_the_system_browser_and_the_window_stays(app, tmp_path):
    console, port = app.page.url, app.debugger.partition(":")[2]
    links = [OUTSIDE.format(port=port, how=how) for how in ("here", "blank")]
    app.page.evaluate("window.stayed = true")
    for target in ("", "_blank"):
        for url in ("made-up-scheme:thing", f"{console}api/runs", tmp_path.as_uri()):
            follow(app, url, target)
    follow(app, links[0])
    follow(app, links[1], "_blank")
    until(lambda: set(links) <= set(app.links()))
    assert sorted(app.links()) == sorted(links)
    assert (app.page.url, app.page.evaluate("window.stayed")) == (console, True)
    assert list(app.screen.windows()) == [app.window]
    environment = (app.folder / "browser.environment").read_text()
    assert "QTWEBENGINE_DISABLE_SANDBOX" not in environment


def test_a_dropped_file_reaches_the_page_and_does_not_replace_it(app):
    screen, page, file = app.screen, app.page, Path(sample.FILES[0])
    page.evaluate("window.moves = 0; addEventListener('dragover', () => window.moves++)")
    command, environment = [sys.executable, "-c", DRAGGER, file], os.environ | screen.variables
    with running(command, env=environment, stdout=subprocess.PIPE) as source:
        window = screen.dialog(app.window)
        screen.run("xdotool", "mousemove", "--window", window, 20, 20, "mousedown", 1)
        assert heard(source)

        def hovers():
            screen.run("xdotool", "mousemove", 790, 500, "mousemove", 800, 500)
            return page.evaluate("window.moves") > 8  # The page's consent lags behind the mouse.

        until(hovers)
        screen.run("xdotool", "mouseup", 1)
        until(lambda: file.name in page.evaluate("document.body.innerText"))
    assert page.evaluate("window.moves")
    until(lambda: screen.active() == app.window)


def test_the_page_has_no_bridge_to_python_and_no_camera(app):
    assert app.page.evaluate("[typeof pywebview, typeof qt]") == ["undefined", "undefined"]
    for process in app.processes():
        assert "--use-fake-ui-for-media-stream" not in " ".join(process.cmdline())
    assert app.page.evaluate("Notification.requestPermission()") == "denied"


def test_the_token_is_in_no_command_line_or_log(app):
    address = app.home / "app-address"
    token = address.read_text().partition("token=")[2]
    lines = [" ".join(process.cmdline()) for process in app.processes()]
    assert len(token) > 40
    assert not any(token in text for text in (*lines, app.log(), app.page.url))
    assert stat.S_IMODE(address.stat().st_mode) == 0o600


def test_the_title_follows_the_page(app):
    app.call("/api/window/title", {"title": "毛利率 — Tieout"})
    until(lambda: app.screen.windows()[app.window] == "毛利率 — Tieout")


def test_the_window_is_never_narrower_than_900(app):
    app.screen.run("xdotool", "windowsize", app.window, 500, 700)
    until(lambda: app.page.evaluate("innerHeight") == 700)
    assert app.page.evaluate("innerWidth") == 900


def test_native_dialogs_pick_files_and_folders_and_can_be_cancelled(app, tmp_path):
    file = Path(sample.FILES[1])
    app.ask("/api/window/files")
    assert app.screen.answer(app.window, file) == "Add files"
    assert [each["name"] for each in app.answer()["files"]] == [file.name]
    app.ask("/api/window/folder")
    assert app.screen.answer(app.window, tmp_path) == "Choose a folder"
    assert app.answer() == {"path": str(tmp_path)}
    app.ask("/api/window/folder")
    app.screen.dialog(app.window)
    app.screen.press("Escape")
    assert app.answer() == {"path": None}


def test_a_notification_is_shown_as_plain_text_and_a_click_raises_the_window(app, bus):
    command = [sys.executable, Path(__file__).with_name("notification_server.py"), bus]
    with running(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert heard(server) == "ready\n"
        minimize(app)
        app.call("/api/window/notify", {"title": "Done", "text": "R&D <b>rose</b>"})
        assert heard(server) == "Tieout|Done|R&amp;D &lt;b&gt;rose&lt;/b&gt;\n"
        print("click", file=server.stdin, flush=True)
        until(lambda: app.screen.active() == app.window)
