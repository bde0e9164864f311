"""Which fact stands for each line in one period. A line that is in doubt is left out."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from tieout.evidence.markup.history import Report, agree
from tieout.finance.facts.concepts import Entry, concepts
from tieout.finance.facts.sums import holds
from tieout.finance.filing import Amount

_DWARFS = Decimal("1.05")
"""How much larger than the whole a part must be, to show that the whole is mistagged."""
_TRIFLE = Decimal("0.02")
"""The share of a line below which a rival is taken to be a detail of the notes."""


class Candidate(NamedTuple):
    """A concept's value for the period."""

    concept: str
    amount: Amount
    report: Report
    in_use: frozenset[Report]
    """The reports that use the concept at all, for any period."""

    @property
    def value(self) -> Decimal:
        return Decimal(self.amount.value)


class _Choice(NamedTuple):
    candidates: Sequence[Candidate]
    is_sure: bool


def choose(
    entries: Mapping[str, Entry], given: Mapping[str, Candidate], *, earliest: bool = False
) -> dict[str, Candidate]:
    """As the latest report on each line has it, or the earliest."""
    choices = {key: _choice(entry, given, earliest) for key, entry in entries.items()}
    for key, entry in entries.items():
        if choices[key].candidates and (entry.covers or entry.may_cover):
            choices |= _without_overlap(key, entry, choices)
    chosen = {
        k: each.candidates[0] for k, each in choices.items() if each.is_sure and each.candidates
    }
    for key, choice in choices.items():
        if not choice.is_sure and (proven := next(_proven(key, choice, chosen), None)):
            chosen[key] = proven
    doubted = {entries[k].piece_of for k, each in choices.items() if not each.is_sure} - {None}
    return {
        key: chosen[key]
        for key in entries
        if key in chosen and entries[key].piece_of not in doubted
    }


def _without_overlap(key: str, entry: Entry, choices: Mapping[str, _Choice]) -> dict[str, _Choice]:
    """The changes that keep a line and one within it from both being counted."""
    own, is_sure = choices[key]
    names = (*entry.covers, *entry.may_cover)
    parts = sum(each.value for name in names for each in choices[name].candidates[:1])
    fits = parts <= _DWARFS * own[0].value
    if entry.may_cover:
        is_apart = not (parts and fits and own[0].concept in entry.whole)
        return {key: _Choice(own, is_sure and is_apart)}
    # Some filers give the name of the whole to one part, and list the other beside it.
    return {key: _Choice(own, fits)} | dict.fromkeys(names, _Choice((), is_sure=True))


def _choice(entry: Entry, given: Mapping[str, Candidate], earliest: bool) -> _Choice:
    own = [given[n] for n in (*entry.whole, *entry.otherwise, *entry.partial) if n in given]
    if not own:
        return _Choice((), is_sure=not entry.needed)
    # A concept that the deciding report does not use at all has been replaced by another.
    report = (min if earliest else max)(each.report for each in own)

    def among(names: Sequence[str]) -> list[Candidate]:
        return [given[name] for name in names if name in given and report in given[name].in_use]

    whole, partial, rivals = among(entry.whole), among(entry.partial), among(entry.rivals)
    if not whole and not any(each.value for each in among(entry.unless)):
        whole = among(entry.otherwise)
    if whole:
        # A rival to a piece of a sum may be the sum itself.
        others = partial if entry.piece_of else [*partial, *rivals]
        if entry.partial and not entry.piece_of:
            others += whole[1:]
        is_sure = all(each.value <= _DWARFS * abs(whole[0].value) for each in others)
        return _Choice([*whole, *partial], is_sure)
    if not partial:
        return _Choice((), is_sure=True)
    best = max(partial, key=lambda each: abs(each.value))
    is_alone = all(
        agree(each.value, best.value) or abs(each.value) <= _TRIFLE * abs(best.value)
        for each in rivals
    ) and all(not each.value or agree(each.value, best.value) for each in partial)
    return _Choice([best] if is_alone else partial, is_alone)


def _proven(key: str, choice: _Choice, chosen: Mapping[str, Candidate]) -> Iterator[Candidate]:
    """Those that make one of the statement's sums come out."""
    for candidate in choice.candidates:
        values = {name: each.value for name, each in {**chosen, key: candidate}.items()}
        required = (each for each in concepts().sums if key in {*each.lines} - {*each.optional})
        if any(holds(each, values) for each in required):
            yield candidate
