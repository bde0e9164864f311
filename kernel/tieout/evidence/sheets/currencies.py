"""A table has one currency, so columns or rows that name different ones are set apart."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from tieout.evidence.assembly import Parts
from tieout.evidence.headings import WORDING
from tieout.evidence.headings.scales import read_currency


def by_currency(parts: Parts) -> Iterator[Parts]:
    caption = parts.caption
    headed = [_within(heading.text, caption.currency) for heading in parts.headings]
    found = []
    for entry in parts.entries:
        aside = WORDING["cell.label_currency"].search(entry.item.label)
        signs = {amount.sign for amount in entry.amounts if amount and amount.sign}
        # A row may print its sign only once.
        own = aside[0] if aside else signs.pop() if len(signs) == 1 else ""
        found.append(
            [
                _within(amount.sign or (own if aside or not code else ""), code)
                if amount and not amount.tag
                else None
                for amount, code in zip(entry.amounts, headed, strict=False)
            ]
        )
    codes = list(dict.fromkeys(code for row in found for code in row if code))
    if len(codes) < 2:
        yield replace(parts, caption=replace(caption, currency=next(iter(codes), caption.currency)))
        return
    for code in codes:
        entries = [
            entry._replace(
                amounts=[
                    amount if (each or codes[0]) == code else None
                    for amount, each in zip(entry.amounts, row, strict=True)
                ]
            )
            for entry, row in zip(parts.entries, found, strict=True)
        ]
        yield replace(parts, caption=replace(caption, currency=code), entries=entries)


@lru_cache(maxsize=1024)
def _within(text: str, outer: str | None) -> str | None:
    """The currency that a text names. A bare "$" is whichever dollar is named around it."""
    named = read_currency(text)
    bare = named == "USD" and not WORDING["code.us_dollar"].search(text)
    return outer if named is None or (bare and outer and outer.endswith("D")) else named
