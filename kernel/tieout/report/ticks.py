"""A checked draft as a page sets it out: its text in pieces, with each claim in its place."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from tieout.ledger.events import DraftChecked
from tieout.ledger.papers import Claim

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])|(?<=[。！？])")
_CONTEXT = 90
"""Characters on either side of an exception."""


@dataclass(frozen=True)
class Piece:
    text: str
    claim: Claim | None = None
    number: int = 0
    """The claim's, from 1."""


@dataclass(frozen=True)
class Part:
    """A paragraph, which is one row of one cell, or a table."""

    rows: Sequence[Sequence[Sequence[Piece]]]
    table: bool
    heading: bool


def parts(checked: DraftChecked) -> Iterator[Part]:
    placed = defaultdict(list)
    for number, claim in enumerate(checked.claims, 1):
        placed[claim.block, claim.cell].append(Piece(claim.text, claim, number))
    for table, run in groupby(enumerate(checked.blocks), lambda each: each[1].table):
        blocks = dict(run)
        rows = [
            [list(_pieces(text, placed[index, at])) for at, text in enumerate(block.cells)]
            for index, block in blocks.items()
        ]
        if table is not None:
            yield Part(rows, table=True, heading=False)
        else:
            for row, block in zip(rows, blocks.values(), strict=True):
                yield Part([row], table=False, heading=block.heading)


def setting(claim: Claim, checked: DraftChecked) -> tuple[str, str]:
    """The rest of a claim's sentence, or for one in a table, its row and its column."""
    block = checked.blocks[claim.block]
    text = block.cells[claim.cell]
    before = _SENTENCE_END.split(text[: claim.start])[-1]
    after = _SENTENCE_END.split(text[claim.start + len(claim.text) :])[0]
    if len(before) > _CONTEXT:
        before = "…" + before[-_CONTEXT:].split(" ", 1)[-1]
    if len(after) > _CONTEXT:
        after = after[:_CONTEXT].rsplit(" ", 1)[0] + "…"
    if block.table is None or not claim.cell:
        return before, after
    head = next(each for each in checked.blocks if each.table == block.table)
    column = head.cells[claim.cell : claim.cell + 1] if head is not block else ()
    return " · ".join(filter(None, (block.cells[0], *column))) + f": {before}", after


def _pieces(text: str, claims: Sequence[Piece]) -> Iterator[Piece]:
    at = 0
    for piece in claims:
        start = piece.claim.start if piece.claim else at
        yield Piece(text[at:start])
        yield piece
        at = start + len(piece.text)
    yield Piece(text[at:])
