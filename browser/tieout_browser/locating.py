"""Finding the Chrome, Edge or Chromium that the user already has."""

import os
import shutil
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath, PureWindowsPath

from tieout_browser.errors import BrowserError

SETTING = "TIEOUT_BROWSER"

_COMMANDS = (
    "google-chrome-stable",
    "google-chrome",
    "microsoft-edge-stable",
    "microsoft-edge",
    "chromium",
    "chromium-browser",
)
_LINUX = ("/opt/google/chrome/chrome", "/opt/microsoft/msedge/msedge", "/snap/bin/chromium")
_MAC = ("Google Chrome", "Microsoft Edge", "Chromium")
_WINDOWS = (
    r"Google\Chrome\Application\chrome.exe",
    r"Microsoft\Edge\Application\msedge.exe",
    r"Chromium\Application\chrome.exe",
)
_WINDOWS_ROOTS = ("LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)")


def candidates(platform: str, environ: Mapping[str, str]) -> Iterator[str]:
    """Commands and paths, in order of preference."""
    if platform == "win32":
        roots = [environ[name] for name in _WINDOWS_ROOTS if name in environ]
        yield from (str(PureWindowsPath(root, path)) for path in _WINDOWS for root in roots)
        return
    if platform == "darwin":
        for app in _MAC:
            for root in ("/", environ.get("HOME", "/")):
                yield str(PurePosixPath(root, "Applications", f"{app}.app", "Contents/MacOS", app))
    yield from _COMMANDS
    yield from _LINUX


def locate(chosen: str | Path | None = None) -> str:
    if chosen := chosen or os.environ.get(SETTING):
        path = Path(chosen).expanduser()
        inside = path / "Contents" / "MacOS" / path.stem
        if found := shutil.which(inside if path.suffix == ".app" else path):
            return found
        raise BrowserError(
            "no_browser", f"{chosen} is not a program. Name Chrome, Edge or Chromium's own file."
        )
    for candidate in candidates(sys.platform, os.environ):
        if found := shutil.which(candidate):
            return found
    raise BrowserError(
        "no_browser",
        "No Chrome, Edge or Chromium was found. Install one (from google.com/chrome, or with "
        f"`sudo apt-get install chromium`), or set {SETTING} to its path.",
    )
