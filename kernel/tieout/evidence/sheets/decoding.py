"""Bytes as text."""

from contextlib import suppress

from tieout.errors import InputError

_OTHER_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "gb18030"]
"""What Windows writes in English and Chinese. Among more, "£m" passes for Big5."""


def decode(data: bytes, name: str) -> str:
    # The library judges by how much a text looks like prose, and takes "€m" in UTF-8 for "â‚¬m".
    if b"\0" not in data[:2]:
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    from charset_normalizer import from_bytes

    reading = from_bytes(data, cp_isolation=_OTHER_ENCODINGS).best()
    if reading is None:
        raise InputError(f"{name} is not text in a known encoding. Save it again as UTF-8.")
    return str(reading)
