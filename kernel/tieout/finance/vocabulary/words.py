"""Words, spelt one way, so that a question, the vocabulary and a filing can be compared."""

import re
from functools import lru_cache
from typing import NamedTuple

HYPHEN = "‐"
"""Stands for a dash with no space around it, which joins words more often than it subtracts."""

_WORD = re.compile(
    r"""
      (?P<possessive>(?<=[^\W_]|[.)])['’]s\b|(?<=s)['’](?!\w))
    | (?P<initials>(?:[a-z]\.){2,})
    | (?P<number>(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?(?![0-9]))
    | (?P<word>[^\W\d_]+(?:&[^\W\d_]+|['’](?!s\b)[a-z]{1,2}\b)*)
    | (?P<hyphen>(?<=\S)[-‐‑–](?=\S))
    | (?P<mark>[^\s"“”'‘’`_])
    """,
    re.VERBOSE | re.IGNORECASE,
)
_MARKS = {
    **dict.fromkeys("‐‑–—−", "-"),
    **dict.fromkeys("[{", "("),
    **dict.fromkeys("]}", ")"),
    "&": "and",
    "×": "*",
    "÷": "/",
    "!": ".",
}
_NOT_PLURAL = frozenset({"means", "times", "does", "refers"})
_ENDINGS = ("ed", "ing", "ly", "ally", "able")
_ASIDE = re.compile(r"\((?:[^()]|\([^()]*\))*\)")
_VALUATION = re.compile(
    r"(?<=\S)(?P<net>,? ?\bnet)?[,;:—–-]? *\b(?:net of|less|after)\b"
    r"[^,;]{0,30}\b(?:allowance|reserve|doubtful).*"
)


class Word(NamedTuple):
    text: str
    """Lower case and singular."""
    start: int
    stop: int


def scan(text: str) -> list[Word]:
    return [
        Word(_spelling(match.lastgroup, match[0]), *match.span()) for match in _WORD.finditer(text)
    ]


@lru_cache(maxsize=4096)
def phrase(text: str) -> tuple[str, ...]:
    """The words of a name, without the punctuation that writers put in or leave out."""
    return tuple(w.text for w in scan(text) if w.text not in (HYPHEN, ",", "(", ")", ":", "'s"))


@lru_cache(maxsize=4096)
def plain(label: str) -> str:
    """A printed label as patterns see it: bare words, with no brackets or allowance amounts."""
    text = _VALUATION.sub(" net", _ASIDE.sub(" ", label.lower()))
    return " ".join(word for word in phrase(text) if word[0].isalpha())


def stems(word: str) -> set[str]:
    """What a word may be a regular form of. Some are not English, and do no harm."""
    found = {word}
    for root in (word.removesuffix(ending) for ending in _ENDINGS if word.endswith(ending)):
        found |= {root, f"{root}e", re.sub(r"(.)\1$", r"\1", root), re.sub("i$", "y", root)}
    return found


@lru_cache(maxsize=4096)
def _spelling(kind: str | None, text: str) -> str:
    if text == "US" or text.upper() == "U.S.":  # The country, and not the pronoun.
        return "usa"
    match kind:
        case "possessive":
            return "'s"
        case "hyphen":
            return HYPHEN
        case "number":
            return text.replace(",", "")
        case "initials":
            return text.lower().replace(".", "")
        case "word":
            return _singular(text.lower().replace("’", "'"))
        case _:
            return _MARKS.get(text, text)


def _singular(word: str) -> str:
    if len(word) < 4 or word in _NOT_PLURAL or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("xes", "sses")):
        return word[:-2]
    return word.removesuffix("s")
