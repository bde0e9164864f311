"""The zip files that workbooks and Word documents are, opened within limits."""

import re
import zipfile
import zlib
from io import BytesIO

from tieout.errors import InputError
from tieout.files import MEGABYTE
from tieout.ledger import media

MAX_UNPACKED = 300 * MEGABYTE
MAX_PARTS = 10_000

_MAIN_PARTS = {"xl/workbook.xml": media.XLSX, "word/document.xml": media.WORD}
_OTHER_OPEN_DOCUMENT = re.compile(rb"opendocument\.(?!spreadsheet)")
"""Its first part names its type, and is not compressed."""


def check_archive(data: bytes, name: str) -> None:
    """Raise InputError unless it is a sound zip file that unpacks to no more than the limit."""
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            parts = archive.infolist()
            if len(parts) > MAX_PARTS:
                raise InputError(f"{name} has more than {MAX_PARTS:,} parts, which is the limit.")
            if sum(part.file_size for part in parts) > MAX_UNPACKED:
                raise InputError(
                    f"{name} unpacks to more than the limit of {MAX_UNPACKED // MEGABYTE} MB. "
                    "Save the part that you need as a file of its own."
                )
            # A part that understates its size is cut off there, and then fails its checksum.
            sound = all(map(_is_deflated, parts)) and archive.testzip() is None
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError):
        sound = False
    if not sound:
        raise InputError(f"{name} is damaged or has a password. Open it and save a plain copy.")


def kind_of_archive(data: bytes) -> str | None:
    """The media type that a zip file's parts show it to be."""
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            parts = {part.lower().replace("\\", "/") for part in archive.namelist()}
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return None
    if "content.xml" in parts:
        return None if _OTHER_OPEN_DOCUMENT.search(data, 0, 100) else media.ODS
    return next((kind for part, kind in _MAIN_PARTS.items() if part in parts), None)


def _is_deflated(part: zipfile.ZipInfo) -> bool:
    """Office files use no other method, and the others cannot be unpacked a little at a time."""
    return part.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
