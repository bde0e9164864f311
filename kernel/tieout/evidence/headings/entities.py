"""The company that a line or a cover page names."""

import re
from collections.abc import Iterator, Sequence

from tieout.evidence.headings import WORDING

_COVER_PAGES = 3
_NAME_AND_TITLE = 6
"""Lines, counting empty ones."""
_LATEST_COVER = 60
_COVER_HEAD = 2000
"""Characters."""
_LONGEST_NAME = 9
"""In words."""


def read_entity(line: str) -> str | None:
    """The name, if the line is a company's name and nothing more."""
    if chinese := WORDING["entity.chinese"].fullmatch(line.strip()):
        return chinese[1]
    line = WORDING["entity.particular"].sub("", line)
    name, grouped = WORDING["entity.group"].subn("", line.strip(" _"))
    last = name.rpartition(" ")[2]
    legal = name != last and WORDING["entity.suffix"].fullmatch(last)
    return name if (grouped or legal) and _could_be_name(name) else None


def _could_be_name(text: str) -> bool:
    words = text.split()
    return (
        0 < len(words) <= _LONGEST_NAME
        and any(map(str.isalpha, text))
        and not WORDING["entity.not_a_name"].search(text)
        and all(not word.islower() or WORDING["entity.small_word"].match(word) for word in words)
    )


def short_name(name: str) -> str:
    """The name without its article or legal form: "Acme" for "The Acme Company, Inc."."""
    words = re.sub(r"^the ", "", name, flags=re.IGNORECASE).split()
    while len(words) > 1 and (
        words[-1] == "&" or WORDING["entity.suffix"].fullmatch(words[-1].rstrip(","))
    ):
        words.pop()
    return " ".join(words).rstrip(",")


def same_entity(one: str, other: str) -> bool:
    """Whether two names differ only in style. A partnership is not the company that runs it."""
    if _letters(short_name(one)) != _letters(short_name(other)):
        return False
    partnerships = [bool(WORDING["entity.partnership"].search(name)) for name in (one, other)]
    return partnerships[0] == partnerships[1]


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower().replace("&", "and")))


def from_cover(pages: Sequence[str]) -> Sequence[str]:
    """The pages from the form's cover on. An annual report may put a glossy section before it."""
    covers = (
        index
        for index, page in enumerate(pages[:_LATEST_COVER])
        if WORDING["entity.registrant"].search(page, 0, _COVER_HEAD)
    )
    return pages[next(covers, 0) :]


def cover_entity(pages: Sequence[str]) -> str | None:
    """Whom a document is about: the registrant, or else the first company that it names."""
    opening = from_cover(pages)[:_COVER_PAGES]
    cover = [" ".join(line.split()) for page in opening for line in page.split("\n")]
    return next(_names([line for line in cover if line]), None) or _named_over_tables(pages)


def name_over_title(page: str) -> str | None:
    """A name with no legal form, which is known by standing first and over a statement's title."""
    name, title, *_ = [*filter(None, page.split("\n", _NAME_AND_TITLE)), "", ""]
    titled = WORDING["cell.title"].search(title) and not WORDING["entity.heading"].search(name)
    return name if titled and _could_be_name(name) else None


def _names(cover: Sequence[str]) -> Iterator[str]:
    for index, line in enumerate(cover):
        if match := WORDING["entity.tagged"].match(line):
            yield match[1] or match[2]
        if match := WORDING["entity.registrant"].search(line):
            above = [
                text.rpartition("__")[2].strip(" _")
                for text in (*cover[max(0, index - 2) : index], line[: match.start()])
            ]
            above = [text for text in above if text]
            yield from filter(None, map(read_entity, above))
            yield from filter(_could_be_name, above[-1:])
    for line in cover:
        for pattern in ("entity.listed", "entity.file_number"):
            if (match := WORDING[pattern].search(line)) and (name := _trailing_name(match[1])):
                yield name
        if name := read_entity(re.split(r" [|·•–—] | \(", line)[0]):
            yield name
    for line in cover[:10]:
        if (match := WORDING["entity.announces"].match(line)) and _could_be_name(match[1]):
            yield match[1]


def _trailing_name(text: str) -> str | None:
    """The longest name that the text ends in, after any dateline."""
    words = re.split(r"--|[–—:)]| - ", text)[-1].split()
    return next(
        filter(None, (read_entity(" ".join(words[start:])) for start in range(len(words)))), None
    )


def _named_over_tables(pages: Sequence[str]) -> str | None:
    """A cover may show only a logo. Then take the name that heads the most pages."""
    tops = (line for page in pages for line in page.split("\n", 4)[:4])
    names = list(filter(None, map(read_entity, tops)))
    return max(names, key=names.count, default=None)
