"""Bytes as text."""

from tieout.errors import InputError

_ENCODINGS = [
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "cp1252",
    "gb18030",
]
"""What computers write in English and Chinese. Among more, "£m" passes for other letters."""


def decode(data: bytes, name: str) -> str:
    from chardet import detect

    encoding = detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    try:
        return data.decode(encoding or "ascii")
    except UnicodeDecodeError:
        message = f"{name} is not text in a known encoding. Save it again as UTF-8."
        raise InputError(message) from None
