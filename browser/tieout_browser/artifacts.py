"""Checking a download or screenshot, and storing it under its hash."""

import hashlib
import mimetypes
import re
import unicodedata
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import Literal

from tieout.files import MEGABYTE, write_atomically
from tieout_browser.errors import BrowserError
from tieout_browser.records import Artifact

UNKNOWN = "application/octet-stream"
_OFFICE = "application/vnd.openxmlformats-officedocument."
_ZIP, _OLE = rb"PK(\x03\x04|\x05\x06)", rb"\xd0\xcf\x11\xe0"

# Suffix: media type, how such a file begins, and what is near its end once it is whole.
_FORMATS = {
    ".pdf": ("application/pdf", rb"(?s).{0,1024}?%PDF-", b"%%EOF"),
    ".png": ("image/png", rb"\x89PNG\r\n", b"IEND"),
    ".jpg": ("image/jpeg", rb"\xff\xd8\xff", b""),
    ".jpeg": ("image/jpeg", rb"\xff\xd8\xff", b""),
    ".gif": ("image/gif", rb"GIF8", b""),
    ".gz": ("application/gzip", rb"\x1f\x8b", b""),
    ".zip": ("application/zip", _ZIP, b"PK\x05\x06"),
    ".xlsx": (_OFFICE + "spreadsheetml.sheet", _ZIP, b"PK\x05\x06"),
    ".docx": (_OFFICE + "wordprocessingml.document", _ZIP, b"PK\x05\x06"),
    ".pptx": (_OFFICE + "presentationml.presentation", _ZIP, b"PK\x05\x06"),
    ".xls": ("application/vnd.ms-excel", _OLE, b""),
    ".doc": ("application/msword", _OLE, b""),
}
_TEXTS = {".csv", ".tsv", ".txt", ".md", ".json", ".xml", ".htm", ".html", ".xhtml"}
_NOT_PAGES = {".csv", ".tsv", ".json"}
_PROGRAMS = {".app", ".bat", ".cmd", ".com", ".command", ".desktop", ".dll", ".dmg", ".exe"}
_PROGRAMS |= {".hta", ".jar", ".js", ".lnk", ".msi", ".pkg", ".ps1", ".scr", ".sh", ".url", ".vbs"}
_EXECUTABLE = re.compile(rb"\x7fELF|MZ.{0,62}\x00|[\xce\xcf]\xfa\xed\xfe", re.DOTALL)
_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype html|html|head|body)", re.IGNORECASE)
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_TYPES = mimetypes.MimeTypes()  # Python's own table, and not the machine's.


def safe_name(suggested: str) -> str:
    """A name that is one visible file on every platform."""
    name = re.split(r"[/\\]", unicodedata.normalize("NFC", suggested))[-1]
    name = re.sub(r"[^\w .,()&+-]", "_", name).strip(" .-") or "download"
    path = PurePosixPath(name)
    stem = path.stem.encode()[:120].decode(errors="ignore")
    return ("_" if _DEVICE.match(name) else "") + stem + path.suffix[:12]


def type_of(name: str) -> str:
    suffix = PurePosixPath(name).suffix.lower()
    return _FORMATS[suffix][0] if suffix in _FORMATS else _TYPES.guess_type(name)[0] or UNKNOWN


def fault(name: str, data: bytes, served_as: str, limit: int) -> str | None:
    """What is wrong with a file, given what its name and its server claim that it is."""
    suffix = PurePosixPath(name).suffix.lower()
    if not data:
        return "is empty"
    if len(data) > limit:
        return too_large(limit)
    if suffix in _PROGRAMS or _EXECUTABLE.match(data):
        return "is a program"
    for claimed, (media_type, start, end) in _FORMATS.items():
        # Servers send the old Office types for any table or letter.
        if suffix == claimed or (served_as == media_type and start != _OLE):
            kind = claimed[1:].upper()
            if not re.match(start, data):
                return f"claims to be {kind}, but is {'a web page' if _PAGE.match(data) else 'not'}"
            if end not in data[-70_000:]:
                return f"is an incomplete {kind} file"
    wide = data[:2] in (b"\xff\xfe", b"\xfe\xff")
    if suffix in _TEXTS and not wide and (b"\0" in data[:4096] or data.startswith(b"%PDF-")):
        return "claims to be text, but is not"
    if suffix in _NOT_PAGES and _PAGE.match(data):
        return f"claims to be {suffix[1:].upper()}, but is a web page"
    return None


def too_large(limit: int) -> str:
    return f"is larger than the limit of {limit / MEGABYTE:g} MB"


class Store:
    def __init__(self, folder: Path, limit: int) -> None:
        self.folder = folder
        self.limit = limit

    def keep(
        self,
        kind: Literal["download", "screenshot"],
        name: str,
        data: bytes,
        url: str,
        served_as: str = "",
    ) -> Artifact:
        name = safe_name(name)
        if wrong := fault(name, data, served_as, self.limit):
            raise BrowserError("artifact", f"{name} {wrong}, and was not kept.")
        digest = hashlib.sha256(data).hexdigest()
        path = self.folder / digest[:16] / name
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.parent.mkdir(exist_ok=True)
            write_atomically(path, data, mode=0o600)
        except OSError as error:
            message = f"{name} cannot be stored in {self.folder}: {error.strerror}."
            raise BrowserError("artifact", message) from error
        return Artifact(
            kind=kind,
            name=name,
            sha256=digest,
            media_type=type_of(name),
            size=len(data),
            url=url,
            time=datetime.now(UTC),
            path=path,
        )
