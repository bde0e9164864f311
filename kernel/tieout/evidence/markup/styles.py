"""The CSS that bears on reading: what is hidden, struck or raised, indents and page breaks."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->|@(?:import|charset)[^;]*;?", re.DOTALL)
_BRACE = re.compile(r"([{}])")
_SELECTOR = re.compile(r"\w*\.[\w-]+")
_LENGTH = re.compile(r"(-?(?:\d{1,6}(?:\.\d{0,20})?|\.\d{1,20}))([a-z%]*)")
# For the ten-point type that filings are set in, and a cell about thirty ems wide.
_EMS = {"em": 1, "rem": 1, "pt": 0.1, "px": 0.075, "in": 7.2, "cm": 2.83, "mm": 0.283, "%": 0.3}
_READ = frozenset(
    {"display", "visibility", "vertical-align", "position", "top"}
    | {"text-decoration", "text-decoration-line"}
    | {"margin-left", "padding-left", "text-indent", "break-before", "break-after"}
)
_BREAKS = ("always", "page", "left", "right")


class Style(NamedTuple):
    hidden: bool = False
    raised: bool = False
    struck: bool = False
    block: bool = False
    margin: float = 0
    """At the left, with the padding, in ems."""
    text_indent: float | None = None
    break_before: bool = False
    break_after: bool = False


class Styles:
    """Inline styles, over the rules of a style sheet that go by one class alone."""

    def __init__(self, sheets: Iterable[str]) -> None:
        self._rules: dict[str, dict[str, str]] = defaultdict(dict)
        self._known: dict[tuple[str, str, str], Style] = {}
        for sheet in sheets:
            for selectors, declarations in _rules(sheet):
                for selector in filter(_SELECTOR.fullmatch, map(str.strip, selectors.split(","))):
                    self._rules[selector.lower()] |= _declared(declarations)

    def of(self, tag: str, classes: str, inline: str) -> Style:
        key = (tag, classes, inline)
        if key not in self._known:
            declared: dict[str, str] = {}
            for selector in (f"{t}.{name}" for t in ("", tag) for name in classes.lower().split()):
                declared |= self._rules.get(selector, {})
            self._known[key] = _style(declared | _declared(inline))
        return self._known[key]


def _rules(sheet: str) -> Iterator[tuple[str, str]]:
    """Those at the top level. The rest hold only for some screens or for print."""
    depth, selectors = 0, ""
    parts = _BRACE.split(_COMMENT.sub("", sheet))
    for text, brace in zip(parts[::2], parts[1::2], strict=False):
        if depth == 0:
            selectors = text
        elif depth == 1 and brace == "}":
            yield selectors, text
        depth = max(0, depth + (1 if brace == "{" else -1))


def _declared(declarations: str) -> dict[str, str]:
    declared = {}
    for declaration in declarations.lower().replace("!important", "").split(";"):
        name, _, value = map(str.strip, declaration.partition(":"))
        if name in ("margin", "padding") and (sides := value.split()[:4]):
            name, value = f"{name}-left", sides[(0, 1, 1, 3)[len(sides) - 1]]
        if (name := name.removeprefix("page-")) in _READ:
            declared[name] = value
    return declared


def _style(declared: dict[str, str]) -> Style:
    lifted = declared.get("position") == "relative" and _ems(declared.get("top", "")) < 0
    return Style(
        hidden=declared.get("display") == "none" or declared.get("visibility") == "hidden",
        raised=lifted or declared.get("vertical-align") == "super",
        struck=any("line-through" in value for value in declared.values()),
        block=declared.get("display") == "block",
        margin=_ems(declared.get("margin-left", "")) + _ems(declared.get("padding-left", "")),
        text_indent=_ems(declared["text-indent"]) if "text-indent" in declared else None,
        break_before=declared.get("break-before") in _BREAKS,
        break_after=declared.get("break-after") in _BREAKS,
    )


def _ems(length: str) -> float:
    match = _LENGTH.fullmatch(length)
    return float(match[1]) * _EMS.get(match[2], 0) if match else 0
