"""Reread a cell's number, with the signs that stand in cells of their own, and its tag."""

import re
from dataclasses import replace
from fractions import Fraction

from tieout.errors import CheckError
from tieout.figures.verifier.grid import Grid, Spot
from tieout.figures.verifier.numbers import CURRENCY, cell_readings
from tieout.figures.verifier.tags import check_tag
from tieout.figures.verifier.wording import plain
from tieout.ledger.figure import TiedCell

_OPENS = re.compile(rf"\(? ?(?:{CURRENCY.pattern})? ?\(?")
_CLOSES = re.compile(r"[)%][)% ]*(?:\(\w\w?\)|[*†‡]+)?")


def check_value(cell: TiedCell, grid: Grid) -> Spot:
    """Return the cell, widened to take in its signs."""
    spots = grid.holding(cell.mark, "its value")
    if len(spots) > 1:
        raise CheckError("more than one cell stands where its value is marked.")
    spot = _with_signs(grid, spots[0])
    text, marked = spot.text[:200], cell_readings(cell.mark.text)
    found = {".": Fraction(spots[0].text)} if spot.stored else cell_readings(text)
    if spot.stored and "(" in text:
        found = {".": -found["."]}
    if spot.stored and "%" in cell.mark.text and "%" not in text:
        # A workbook stores a percentage as a fraction, and shows it in hundredths.
        text, found = cell.mark.text, {sign: 100 * size for sign, size in found.items()}
    if not found.items() & marked.items():
        raise CheckError(f"its value reads {spot.text[:200]!r}, not {cell.mark.text[:200]!r}.")
    if "%" in plain(text) and cell.unit != "percent":
        raise CheckError(f"{text} is a percentage, not {cell.unit}.")
    if cell.tag:
        _check_tagged(cell, grid, spot, negative=min(found.values()) < 0)
        return spot
    if Fraction(cell.value) not in found.values():
        raise CheckError(f"the file has {text}, not {cell.value[:60]}.")
    is_ambiguous = len(set(found.values())) > 1
    if is_ambiguous and Fraction(cell.value) not in map(found.get, grid.decimal_signs(spot)):
        raise CheckError(f"the file's other numbers do not make {text} {cell.value[:60]}.")
    scales = {tag.scale for tag in spot.tags if tag.unit != "number"}
    if scales and cell.scale not in scales:
        raise CheckError(f"its tag gives the scale {min(scales)}, not {cell.scale}.")
    return spot


def _with_signs(grid: Grid, spot: Spot) -> Spot:
    row = grid.rows[spot.top].spots
    for before in [each for each in reversed(row) if each.right < spot.left][:2]:
        if not _OPENS.fullmatch(plain(before.text)) or (before is row[0] and before.text.isalpha()):
            break
        spot = replace(spot, text=before.text + spot.text, left=before.left)
    for after in [each for each in row if each.left > spot.right][:2]:
        if not _CLOSES.fullmatch(plain(after.text[:200])):
            break
        spot = replace(spot, text=spot.text + after.text, right=after.right)
    return spot


def _check_tagged(cell: TiedCell, grid: Grid, spot: Spot, negative: bool) -> None:
    assert cell.tag is not None
    if not spot.tags:
        raise CheckError("it has no tag.")
    # One number may carry several tags, one inside another.
    claimed = (cell.tag.concept, tuple(sorted(cell.tag.dimensions)), cell.tag.period.end)
    same = (tag for tag in spot.tags if (tag.concept, tag.dimensions, tag.period.end) == claimed)
    tag = next(same, spot.tags[0])
    check_tag(cell, tag)
    size = abs(Fraction(tag.value))
    printed, value = -size if negative else size, Fraction(cell.value)
    # A table that prints no negative number leaves its signs to the tags.
    if value != printed and (value != Fraction(tag.value) or _prints_negatives(grid, spot)):
        raise CheckError(f"the file has {spot.text}, not {cell.value[:60]}.")
    if value != Fraction(tag.value) and not _prints_negatives(grid, spot):
        raise CheckError(f"it is tagged as {tag.value}, not {cell.value[:60]}.")


def _prints_negatives(grid: Grid, spot: Spot) -> bool:
    texts = (plain(each.text[:20]) for row in grid.table_of(spot) for each in row.spots[1:])
    return any(re.match(r"[^\w(-]*[(-][^\w-]*\d[^a-zA-Z]*$", text) for text in texts)
