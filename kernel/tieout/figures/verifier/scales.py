"""Reread a cell's scale from the words that state it, and check that they govern this cell."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from tieout.errors import CheckError
from tieout.figures.verifier.page import Page, Run, squeeze
from tieout.ledger.figure import TiedCell

_POWERS = {
    "tenthousand": 4, "hundredmillion": 8, "thousand": 3, "million": 6, "billion": 9,
    "trillion": 12, "000": 3, "bn": 9, "mm": 6, "m": 6,
    "百万": 6, "千万": 7, "千": 3, "万": 4, "亿": 8,
}  # fmt: skip
_SCALE = re.compile(
    r"(tenthousand|hundredmillion|thousand|[mb]illion|trillion|(?<![\d,.])000(?!,?\d)"
    r"|(?:(?<=[$€£¥])|(?<=usd|eur|gbp|rmb|cny))(?:bn|mm|m)(?![a-z])|百万|千万|[千万亿])"
    r"s?(ofshares|股)?"
)
_PER_SHARE = re.compile(r"per-?(?:[a-z]{0,20})(?:share|unit|ads)|eps|每股")
_STATES_SCALE = re.compile(
    r"\bin (?:\S+ ){0,2}(?:thousand|[mb]illion)s|(?:^|\(\W{0,2})(?:thousand|[mb]illion)s"
    r"|[$€£] ?(?:thousand|[mb]illion)|单位 ?:",
    re.IGNORECASE,
)
_FULL_COUNT = 10**6


class Stated(NamedTuple):
    """What one line says, as in "In millions, except shares, which are in thousands"."""

    general: int | None
    shares: int | None
    excepts_shares: bool


def check_scale(cell: TiedCell, pages: Mapping[int, Page]) -> None:
    value = pages[cell.mark.page].at(cell.mark, "its value")
    words = ""
    if cell.scale_mark:
        source = pages[cell.scale_mark.page]
        words = _whole_phrase(source, source.at(cell.scale_mark, "its scale"))
    if cell.scale not in _scales(cell, _read(words)):
        said = repr(words[:200]) if words else "no marked words"
        raise CheckError(f"a scale of 10 to the {cell.scale} for {cell.unit} rests on {said}.")
    if cell.unit in ("money", "shares"):
        _check_not_overruled(cell, pages, value)
    _check_unit(cell, pages[cell.mark.page])


def _whole_phrase(page: Page, run: Run) -> str:
    """A box must not make thousands of "ten thousands" by leaving a word outside."""
    touching = [part for part in page.line_of(run).phrases if part.distance(run) < 0]
    return " ".join(part.text for part in touching)


def _read(words: str) -> Stated:
    text = _PER_SHARE.sub("", squeeze(words).casefold())
    general = shares = None
    since = 0
    for match in _SCALE.finditer(text):
        subject, power = text[since : match.start()], _POWERS[match[1]]
        since = match.end()
        of_shares = bool(match[2]) or "share" in subject
        if of_shares and shares is None:
            shares = power
        if general is None and (not of_shares or re.search(r"[$€£]|dollar|amounts", subject)):
            general = power
    return Stated(general, shares, bool(re.search("except.*share", text)))


def _scales(cell: TiedCell, stated: Stated) -> set[int]:
    general = stated.general or 0
    if cell.unit == "money":
        return {general}
    if cell.unit == "number":
        return {0, general}
    if cell.unit != "shares":
        return {0}
    if stated.shares is not None:
        return {stated.shares}
    if stated.excepts_shares:
        return {0}
    # Some filings print whole share counts under a heading that forgets to except them.
    return {general, 0} if abs(Fraction(cell.value)) >= _FULL_COUNT else {general}


def _check_not_overruled(cell: TiedCell, pages: Mapping[int, Page], value: Run) -> None:
    """The nearest statement of scale above an amount is the one that holds."""
    marked = (cell.scale_mark.page, cell.scale_mark.box.bottom) if cell.scale_mark else (0, 0)
    numbers = {mark.page for mark in (cell.mark, *cell.column_marks)}
    if cell.unit == "money" and not cell.scale_mark:
        # A table that runs on may repeat its headings and not its scale.
        numbers.add(max(1, min(numbers) - 1))
    for number in sorted(numbers, reverse=True):
        for phrase in reversed(pages[number].phrases):
            place = (number, phrase.base)
            if not marked < place <= (cell.mark.page, value.base):
                continue
            if not _STATES_SCALE.search(phrase.text):
                continue
            stated = _read(phrase.text)
            if stated.general is None and stated.shares is not None and cell.unit == "money":
                continue
            if cell.scale not in _scales(cell, stated):
                raise CheckError(f"it stands under {phrase.text[:200]!r}, of another scale.")
            return


def _check_unit(cell: TiedCell, page: Page) -> None:
    """A false unit would be a way round the scale."""
    label = squeeze(cell.row).casefold()
    context = squeeze(" ".join((*cell.section, cell.column, cell.table))).casefold() + label
    if cell.basis == "adjustment" and re.search(r"\.\d\d$|^0$", cell.value):
        # A reconciling item takes its unit from the rows that it stands between.
        context += "".join(squeeze(line.text).casefold() for line in page.lines)
    of_shares = re.search(r"share|stock|unit|basic|dilut|eps|ads|dividend|股", context)
    if cell.unit in ("money_per_share", "shares") and not of_shares:
        raise CheckError(f"nothing in its label or headings makes it {cell.unit}.")
    in_cents = bool(re.search(r"\.\d\d$", cell.value)) and not re.search(r"\d", label)
    if cell.unit == "money" and cell.scale and in_cents and _PER_SHARE.search(label):
        raise CheckError("its label makes it an amount per share, which has no scale.")
