"""Bytes as text."""

from tieout.errors import InputError


def decode(data: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    reading = from_bytes(data).best()
    if reading is None:
        raise InputError(f"{name} is not text in any known encoding. Save it again as UTF-8.")
    return str(reading)
