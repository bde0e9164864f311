"""The Tesseract program, where it is installed."""

import io
import os
import re
import shutil
import subprocess
from typing import TYPE_CHECKING

from tieout.errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image

ENGLISH, CHINESE = "eng", "chi_sim"
SECONDS_FOR_A_PAGE = 120
HOW_TO_INSTALL = (
    "Install Tesseract with its English and Chinese data: `sudo apt install tesseract-ocr "
    "tesseract-ocr-chi-sim` on Debian or Ubuntu, `sudo dnf install tesseract "
    "tesseract-langpack-chi_sim` on Fedora, `brew install tesseract tesseract-lang` on macOS, "
    "or `winget install UB-Mannheim.TesseractOCR` on Windows."
)
NOT_INSTALLED = f"Tesseract, which reads scans, is not installed. {HOW_TO_INSTALL}"

# A desktop app on macOS is not given Homebrew's folders, and the Windows installer sets no path.
_FOLDERS = ("/opt/homebrew/bin", "/usr/local/bin", r"C:\Program Files\Tesseract-OCR")


class OcrError(InputError):
    """A picture could not be read. The message completes "It was not read: …"."""


def program() -> str | None:
    return shutil.which("tesseract", path=os.pathsep.join([*os.get_exec_path(), *_FOLDERS]))


def languages() -> list[str]:
    return _run(["--list-langs"]).decode(errors="replace").splitlines()[1:]


def recognise(picture: "Image", language: str, dpi: int) -> bytes:
    """As hOCR. The page is taken as one block, so that a table's rows are read across."""
    options = ["-l", language, "--dpi", str(dpi), "--psm", "6"]
    settings = ["-c", "tessedit_create_hocr=1", "-c", "tessedit_do_invert=0"]
    return _run(["stdin", "stdout", *options, *settings], picture)


def turn(picture: "Image", dpi: int) -> int:
    """The quarter turns anticlockwise, in degrees, that set a page upright."""
    try:
        said = _run(["stdin", "stdout", "--dpi", str(dpi), "--psm", "0"], picture)
    except OcrError:
        return 0  # It fails on a page with too few characters to tell by.
    angle = re.search(rb"Orientation in degrees: (\d+)", said)
    return int(angle[1]) if angle else 0


def _run(arguments: list[str], picture: "Image | None" = None) -> bytes:
    found = program()
    if found is None:
        raise OcrError(NOT_INSTALLED)
    given = io.BytesIO()
    if picture:
        picture.save(given, "PPM")
    try:
        return subprocess.run(
            [found, *arguments],
            input=given.getvalue(),
            capture_output=True,
            check=True,
            timeout=SECONDS_FOR_A_PAGE,
            # Its threads spin while they wait, which slows it many times over on a busy machine.
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        ).stdout
    except subprocess.TimeoutExpired:
        raise OcrError(f"Tesseract took over {SECONDS_FOR_A_PAGE} seconds on one page.") from None
    except subprocess.CalledProcessError as error:
        said = " ".join(error.stderr.decode(errors="replace").split())[-200:]
        raise OcrError(f"Tesseract failed: {said} {HOW_TO_INSTALL}") from None
    except OSError as error:
        raise OcrError(f"Tesseract cannot be started: {error.strerror}. {HOW_TO_INSTALL}") from None
