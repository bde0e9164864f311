"""Bytes as text."""

from tieout.errors import InputError

ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "gb18030"]
"""Unicode, and what Windows writes in English and Chinese. Among more, "£m" passes for Big5."""


def decode(data: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    reading = from_bytes(data, cp_isolation=ENCODINGS).best()
    if reading is None:
        raise InputError(f"{name} is not text in a known encoding. Save it again as UTF-8.")
    return str(reading)
