"""Text from outside, made fit to store, disclose or show."""

import re

# A full stop after a short capitalised word, as in "Inc." or "U.S.", ends no sentence.
_SENTENCE_END = re.compile(
    r"(?<![A-Z])(?<!\b[A-Z][a-z])(?<!\b[A-Z][a-z]{2})(?<!\b[A-Z][a-z]{3})\.\s+(?=[A-Z“])|[。\n]"
)
_HIDDEN = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff]"
)


def storable(text: str) -> str:
    """Spell out lone surrogates, which is how Python holds bytes that are not UTF-8."""
    return text.encode(errors="backslashreplace").decode()


def counted(number: int, noun: str) -> str:
    """Such as "1 page" or "1,200 pages"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def lead_and_rest(text: str) -> tuple[str, str]:
    """Split a text after its first sentence."""
    end = _SENTENCE_END.search(text)
    return (text[: end.end()], text[end.end() :]) if end else (text, "")


def visible(text: str) -> str:
    """Spell out the characters that could move a terminal's cursor or reorder what is read."""
    return _HIDDEN.sub(lambda found: f"\\u{ord(found[0]):04x}", storable(text))
