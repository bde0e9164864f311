"""Numbers as tables print them."""

import re

CURRENCY_SIGNS = frozenset(["$", "US$", "€", "£", "¥", "￥"])
BLANKS = frozenset(["n/a", "na", "nm", "n/m", "n.m.", "n.a.", "$", "%"])
"""What stands in a column in place of a number."""

_DIGITS = r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+"
_NUMBER = re.compile(
    rf"\+?(?P<plain>{_DIGITS})%?"
    rf"|[-−–][$€£¥]?(?P<minus>{_DIGITS})%?"
    rf"|[(（][$€£¥]?(?P<bracketed>{_DIGITS})(?:%?[)）]|[)）]%)"
    r"|[-−–—―‒]{1,3}%?",
    re.ASCII,
)
_YEAR = re.compile(r"(?:19|20)\d\d")


def read_number(text: str) -> str | None:
    """The plain signed decimal that a cell's text stands for. A dash is zero."""
    match = _NUMBER.fullmatch(text)
    if match is None:
        return None
    if match.lastgroup is None:
        return "0"
    digits = match[match.lastgroup].replace(",", "")
    if digits.startswith("."):
        digits = f"0{digits}"
    return digits if match.lastgroup == "plain" or not digits.strip("0.") else f"-{digits}"


def is_year(text: str) -> bool:
    return bool(_YEAR.fullmatch(text))


def places(value: str) -> int:
    return len(value.partition(".")[2])
