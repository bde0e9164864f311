"""Which XBRL concepts stand for each line of a statement, and which lines add up."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Annotated

from pydantic import AfterValidator

from tieout.finance.filing import StatementKind
from tieout.ledger.figure import CellUnit
from tieout.ledger.record import Record

KINDS: tuple[StatementKind, ...] = ("income", "balance", "cash_flow")

_Concept = Annotated[str, AfterValidator(lambda name: name if ":" in name else f"us-gaap:{name}")]


class Entry(Record):
    label: str
    section: tuple[str, ...] = ()
    unit: CellUnit = "money"
    whole: tuple[_Concept, ...]
    """Concepts that mean the line, the best first."""
    partial: tuple[_Concept, ...] = ()
    """Concepts that may be only a part of it. One stands for it if no other is reported."""
    rivals: tuple[_Concept, ...] = ()
    """Concepts that never stand for it, but show that a partial or a smaller one is not all."""
    otherwise: tuple[_Concept, ...] = ()
    """Concepts that come to the same thing, where none of `unless` is reported."""
    unless: tuple[_Concept, ...] = ()
    covers: tuple[str, ...] = ()
    """Lines that it takes in, which are left out where it is reported."""
    may_cover: tuple[str, ...] = ()
    """Lines that some filers count in it. It is in doubt if it is large enough to hold them."""
    piece_of: str | None = None
    """What it is added into with other lines. If one of them is in doubt, all are left out."""
    needed: bool = False
    """It is in doubt if it is not found, since it may be under a tag of the company's own."""

    @property
    def concepts(self) -> tuple[str, ...]:
        return (*self.whole, *self.otherwise, *self.partial, *self.rivals, *self.unless)


class Sum(Record):
    check: str | None = None
    """Its name as a footing. One with none may leave out lines, and only settles a doubt."""
    total: str
    added: tuple[str, ...]
    subtracted: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    """Lines that some filers count in it and others do not."""
    gives_parts: bool = False

    @property
    def lines(self) -> tuple[str, ...]:
        return (self.total, *self.added, *self.subtracted)


class Concepts(Record):
    income: dict[str, Entry]
    balance: dict[str, Entry]
    cash_flow: dict[str, Entry]
    sums: tuple[Sum, ...]

    def of(self, kind: StatementKind) -> dict[str, Entry]:
        entries: dict[str, Entry] = getattr(self, kind)
        return entries


@cache
def concepts() -> Concepts:
    parts = (files(__package__) / "lines" / f"{name}.toml" for name in Concepts.model_fields)
    source = "\n".join(part.read_text("utf-8") for part in parts)
    return Concepts.model_validate(tomllib.loads(source))


@cache
def contested() -> frozenset[str]:
    """Concepts whose labels promise a line that they may not be. Only a statement can say."""
    return frozenset(
        name
        for kind in KINDS
        for entry in concepts().of(kind).values()
        if entry.rivals
        for name in (*entry.whole, *entry.partial, *(entry.rivals if entry.piece_of else ()))
    )
