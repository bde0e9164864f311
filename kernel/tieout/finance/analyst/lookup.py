"""From an item and a period to signed cells, keeping note of what was used and passed over."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import partial, reduce
from operator import add

from tieout.figures.request import SetAsideRequest
from tieout.finance.analyst import calendar
from tieout.finance.analyst.evidence import Cell, Reading, differ, most_authoritative, readings
from tieout.finance.analyst.phrasing import listed
from tieout.finance.analyst.quantity import DIMENSIONS, Quantity
from tieout.finance.analyst.rows import item_rows, labelled_rows, left_out
from tieout.finance.analyst.signs import signed
from tieout.finance.filing import Filing
from tieout.finance.question import UnansweredError
from tieout.finance.question.syntax import SettledError, Term, When
from tieout.finance.question.tokens import ROW
from tieout.finance.vocabulary import Item, vocabulary
from tieout.finance.vocabulary.words import phrase, plain

_PRIMARY = ("income", "balance", "cash_flow", "comprehensive_income")
_MOST_NEAR = 4


class NotPrintedError(UnansweredError):
    """No row gives the item for the period, so a derivation may be tried."""


class NotReportedError(NotPrintedError, SettledError):
    """No statement has a column for the period."""


@dataclass
class Lookup:
    filings: Sequence[Filing]
    sources: frozenset[str]
    """The statements that the question says to work from."""
    notes: list[str] = field(default_factory=list)
    set_aside: list[SetAsideRequest] = field(default_factory=list)
    names: dict[tuple[str, str], str] = field(default_factory=dict)

    def item(self, item: Item, term: Term, when: When, basis: str | None) -> Quantity:
        title = f"{'adjusted ' * (basis == 'adjusted')}{item.title} for {calendar.name(when)}"
        kinds: Sequence[str] = [kind for kind in item.statements if kind == term.source] or sorted(
            item.statements, key=lambda kind: kind not in self.sources
        )
        find = partial(item_rows, item, adjusted=basis == "adjusted")
        if basis == "adjusted":
            kinds = ["reconciliation"]
        found = next((r for kind in kinds if (r := readings(self.filings, kind, find, when))), [])
        found += readings(self.filings, "restatement", find, when)
        found = _on_basis(found, basis)
        if not found:
            raise self._not_printed(title, item.title, when)
        best = most_authoritative(title, found)
        self._note_authority(item, when, basis, best, found)
        self._note_rows(item, term, best)
        stem = item.key if basis is None else f"{item.key}_{basis}"
        return reduce(add, (signed(self._input(stem, when, cell), item.sign) for cell in best))

    def row(self, term: Term, when: When, basis: str | None) -> Quantity:
        """A row that is asked for by its own label."""
        label = term.key.removeprefix(ROW)
        title = f"“{term.words}” for {calendar.name(when)}"
        movements = term.source == "cash_flow" or self.sources == {"cash_flow"}
        find = partial(labelled_rows, label, movements=movements)
        by_kind = {kind: readings(self.filings, kind, find, when) for kind in _PRIMARY}
        told = {term.source} if term.source else {k for k in self.sources if by_kind[k]}
        found = [each for kind in _PRIMARY if kind in told or not told for each in by_kind[kind]]
        if not term.source:
            for kind in ("restatement", "reconciliation"):
                found += readings(self.filings, kind, find, when)
        if not (found := _on_basis(found, basis)):
            raise self._not_printed(title, label, when)
        [cell] = best = most_authoritative(title, found)
        self._note_superseded(best, found)
        if "total" in term.traits and not cell.line.parts:
            _refuse_part(label, cell)
        outflow = cell.statement.kind != "balance" and re.fullmatch(
            vocabulary().rows["spent"], cell.line.label.lower()
        )
        stem = "_".join(re.findall("[a-z]+", label)[:4]) or "row"
        one_way = all(float(amount.value) <= 0 for amount in cell.line.amounts if amount)
        return signed(
            self._input(stem, when, cell), "positive" if outflow and one_way else "printed"
        )

    def _input(self, stem: str, when: When, cell: Cell) -> Quantity:
        if cell.amount.unit not in DIMENSIONS:
            raise UnansweredError(f"{cell.description} is not an amount of money or shares.")
        if any("scale" in each.check and not each.holds for each in cell.statement.footings):
            raise UnansweredError(
                f"No scale was found on page {cell.statement.pages[0]} of {cell.filing.document}, "
                "though the filing states one elsewhere, so its amounts cannot be sized."
            )
        place = (cell.filing.document, cell.amount.cell)
        if place not in self.names:
            stems = (stem, *(f"{stem}_{letter}" for letter in "bcdefghijklmnopqrstuvwxyz"))
            free = (f"{each}_{calendar.suffix(when)}" for each in stems)
            self.names[place] = next(name for name in free if name not in self.names.values())
        name = self.names[place]
        if not cell.statement.foots and cell.statement.kind in _PRIMARY:
            self.notes.append("A statement used here was not found to foot; check its rows.")
        end = cell.period.printed.end
        if end and cell.period.quarter == 4 and end.year != cell.period.year:
            self.notes.append("Fiscal years are numbered as the company numbers them.")
        return Quantity(name, float(cell.value), DIMENSIONS[cell.amount.unit], {name: cell})

    def _note_rows(self, item: Item, term: Term, best: Reading) -> None:
        """Say which rows were taken, where a reader might have expected others."""
        rows = listed([cell.description for cell in best])
        if len(best) > 1:
            self.notes.append(f"For {item.title}, {rows} are added up.")
            return
        [cell] = best
        namesakes = [
            other
            for other in cell.column_cells()
            if _bare(other.line.label) == _bare(term.words)
            and other.amount.unit == cell.amount.unit
            and differ(best, (other,))
        ]
        reason = f"It has the name asked for, but is not {item.title}."
        self.set_aside += [other.set_aside(reason) for other in namesakes]
        label = plain(cell.line.label)
        surplus = set(re.findall(vocabulary().rows["qualified"], label)) - set(phrase(term.words))
        piece = item.pieces and not re.fullmatch("|".join(item.labels), label)
        if namesakes or surplus or piece:
            self.notes.append(f"For {term.words}, the row used is {rows}.")

    def _note_authority(
        self, item: Item, when: When, basis: str | None, best: Reading, found: Sequence[Reading]
    ) -> None:
        if self._note_superseded(best, found):
            ground = "as restated" if best[0].basis == "restated" else "from the later filing"
            self.notes.append(f"{calendar.name(when)} {item.title} is {ground}.")
        if basis != "adjusted":
            find = partial(item_rows, item, adjusted=True)
            for reading in readings(self.filings, "reconciliation", find, when):
                reason = "An adjusted figure. The question does not ask for one."
                self.set_aside += [cell.set_aside(reason) for cell in reading]

    def _note_superseded(self, best: Reading, found: Sequence[Reading]) -> bool:
        reason = (
            "Superseded by the restated figure."
            if best[0].basis == "restated"
            else "Superseded by the comparative figure in a later filing."
        )
        superseded = [cell for other in found if differ(best, other) for cell in other]
        self.set_aside += [cell.set_aside(reason) for cell in superseded]
        return bool(superseded)

    def _not_printed(self, title: str, words: str, when: When) -> NotPrintedError:
        if not calendar.is_reported(when, self.filings):
            return NotReportedError(f"The files have no statement for {calendar.name(when)}.")
        labels = {
            plain(line.label): line.label
            for filing in self.filings
            for statement in filing.statements
            for line in statement.lines
        }
        holding = [each for each in labels if f" {plain(words)} " in f" {each} "]
        alike = get_close_matches(plain(words), labels, cutoff=0.7)
        near = [labels[each] for each in dict.fromkeys([*holding, *alike])][:_MOST_NEAR]
        similar = listed([f"“{label}”" for label in near])
        return NotPrintedError(
            f"The statements in the files do not give {title}.",
            [f"Rows with a similar name: {similar}."] if near else [],
            near,
        )


def is_complete(item: Item, derived: Quantity) -> bool:
    """Whether a derivation leaves out no row that would change the item."""
    cells = list(derived.inputs.values())
    for cell in cells:
        used = [each.row for each in cells if each.statement is cell.statement]
        column = [each for each in cell.column_cells() if each.amount.unit == item.unit]
        if left_out(item, cell.statement, used, (each.row for each in column if each.value)):
            return False
    return True


def _bare(name: str) -> str:
    return plain(name).removeprefix("total ")


def _on_basis(found: Sequence[Reading], basis: str | None) -> list[Reading]:
    if basis == "restated":
        return [reading for reading in found if reading[0].basis == "restated"]
    if basis != "original":
        return list(found)
    if marked := [reading for reading in found if reading[0].basis == "original"]:
        return marked
    # A comparative may have been revised without saying so; only a period's own filing is original.
    return [
        reading
        for reading in found
        if reading[0].basis == "reported"
        and calendar.latest([reading[0].filing]).year == reading[0].period.year
    ]


def _refuse_part(label: str, cell: Cell) -> None:
    others = [line.label for line in cell.statement.lines if label in plain(line.label)]
    if len(others) > 1:
        raise UnansweredError(
            f"No row gives the total of {label}.", [f"There is a row “{each}”." for each in others]
        )
