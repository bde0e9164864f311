"""The other names that a filing gives its company."""

import re
from collections.abc import Iterator, Sequence

from tieout.evidence.headings.entities import short_name
from tieout.finance.statements.wording import WORDING

_OPENING_PAGES = 6
_REACH = 200
"""Characters after the company's name within which it may be given another."""


def read_aliases(entity: str | None, pages: Sequence[str]) -> tuple[str, ...]:
    if entity is None:
        return ()
    opening = " ".join(" ".join(pages[:_OPENING_PAGES]).split())
    names = [short_name(entity), *_symbols(opening, pages), *_given(short_name(entity), opening)]
    distinct = {
        name.lower(): name for name in reversed(names) if not WORDING["alias.generic"].match(name)
    }
    return tuple(
        name
        for name in dict.fromkeys(names)
        if distinct.get(name.lower()) == name and name != entity
    )


def _symbols(opening: str, pages: Sequence[str]) -> Iterator[str]:
    """The first ticker named. Later ones may be other companies'."""
    later = (
        " ".join(page.split())
        for page in pages[_OPENING_PAGES:]
        if "symbol" in page and "Market for" in page.title().replace("For", "for")
    )
    for text in (opening, *later):
        if match := WORDING["alias.symbol"].search(text):
            yield next(filter(None, match.groups()))
            return


def _given(short: str, text: str) -> Iterator[str]:
    """Names in the brackets straight after the company's own: `Acme Corp. ("Acme" or "we")`."""
    named = rf"\b{re.escape(short)},?(?: [\w.]+,?){{0,2}}(?: and (?:its )?(?:\w+ )?subsidiaries)? ?(\([^()]{{1,{_REACH}}}\)|, formerly .{{1,60}})"
    for match in re.finditer(named, text, re.IGNORECASE):
        yield from (name.rstrip(",") for name in WORDING["alias.former"].findall(match[1]))
        if WORDING["alias.self"].search(match[1]):
            yield from WORDING["alias.defined"].findall(match[1])
