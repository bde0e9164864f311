"""Reread a cell's scale from the words that state it."""

import re
from collections.abc import Mapping

from tieout.errors import CheckError
from tieout.figures.verifier.page import Page, squeeze
from tieout.ledger.figure import TiedCell

_POWERS = {
    "tenthousand": 4, "hundredmillion": 8, "thousand": 3, "million": 6, "billion": 9,
    "trillion": 12, "'000": 3, "’000": 3, "000s": 3, "百万": 6, "千万": 7, "千": 3, "万": 4, "亿": 8,
}  # fmt: skip
_SCALE = re.compile("|".join(_POWERS))


def check_scale(cell: TiedCell, pages: Mapping[int, Page]) -> None:
    if cell.scale_mark is None:
        if cell.scale:
            raise CheckError("no words are marked that state its scale.")
        return
    run = pages[cell.scale_mark.page].at(cell.scale_mark, "its scale")
    stated = {_POWERS[word] for word in _SCALE.findall(squeeze(run.text).casefold())}
    if cell.scale not in (stated or {0}) and (cell.scale or cell.unit == "money"):
        raise CheckError(f"{run.text[:200]!r} does not state a scale of 10 to the {cell.scale}.")
