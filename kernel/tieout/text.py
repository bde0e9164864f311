"""Text from outside, made fit to store, disclose or show."""

import re

_FOLDERS = re.compile(
    r"""(?<=['"])(?:~?/|[A-Za-z]:\\)[^'"\n]*[/\\]"""  # Quoted, so it may hold spaces.
    r"""|(?<![\w:/.)])(?:~?/|[A-Za-z]:\\)[^\s'"]*[/\\]"""
)
_HIDDEN = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff]"
)


def storable(text: str) -> str:
    """Spell out lone surrogates, which is how Python holds bytes that are not UTF-8."""
    return text.encode(errors="backslashreplace").decode()


def without_folders(text: str) -> str:
    """Cut each absolute path down to its last part."""
    return _FOLDERS.sub("…/", text)


def visible(text: str) -> str:
    """Spell out the characters that could move a terminal's cursor or reorder what is read."""
    return _HIDDEN.sub(lambda found: f"\\u{ord(found[0]):04x}", storable(text))
