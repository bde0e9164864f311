"""Finding the lines that add up to another, in every column at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import isqrt
from operator import add, sub

Vector = tuple[int, ...]
"""A line's amounts, in units of the statement's last printed digit."""

FEW_UNSIGNED = 6
MANY_UNSIGNED = 11
"""Lines whose signs are tried both ways. With more, chance finds sums that are not there."""
_LONGEST_RUN = 24
_MOST_GAINS = 3


@dataclass(frozen=True)
class Term:
    index: int
    amounts: Vector
    either_sign: bool
    """Whether it may be printed as a positive number and yet be taken away."""


def slack(terms: int) -> int:
    """How far rounding each printed figure can plausibly move a sum, in last digits."""
    return 0 if terms < 2 else min((terms + 1) // 2, 1 + isqrt(terms))


def agrees(one: Vector, other: Vector, leeway: int) -> bool:
    return all(abs(a - b) <= leeway for a, b in zip(one, other, strict=True))


def running_sums(
    terms: Sequence[Term], most_unsigned: int = MANY_UNSIGNED
) -> Iterator[tuple[int, set[Vector]]]:
    """For the first term, the first two and so on: their count, and what they can come to."""
    zero = (0,) * len(terms[0].amounts) if terms else ()
    sums, plain, unsigned = {zero}, zero, 0
    for count, term in enumerate(terms, 1):
        unsigned += term.either_sign
        before, plain = plain, tuple(map(add, plain, term.amounts))
        if unsigned > most_unsigned:
            # A long list is added as printed, or taken whole from the line at its head.
            sums = {plain, tuple(map(sub, term.amounts, before))}
        else:
            signs = (add, sub) if term.either_sign else (add,)
            sums = {tuple(map(sign, total, term.amounts)) for total in sums for sign in signs}
        yield count, sums


def leading_sum(
    target: Vector,
    terms: Sequence[Term],
    *,
    fewest: int,
    rounded: bool,
    most_unsigned: int = FEW_UNSIGNED,
) -> list[Term]:
    """The shortest run of the first terms that comes to the target, exactly if any does."""
    close: list[Term] = []
    weighty = 0
    for count, sums in running_sums(terms, most_unsigned):
        weighty += any(terms[count - 1].amounts)
        if weighty < fewest:
            continue
        if target in sums:
            return list(terms[:count])
        leeway = slack(weighty)
        near = (total for total in sums if abs(total[0] - target[0]) <= leeway)
        if rounded and not close and any(agrees(target, total, leeway) for total in near):
            close = list(terms[:count])
    return close


def scattered_sum(target: Vector, terms: Sequence[Term]) -> list[Term]:
    """Two or three of the terms, wherever they stand, that come to exactly the target."""
    weighty = [term for term in terms if any(term.amounts)]
    for size in (2, 3):
        for chosen in combinations(weighty[: 40 // (size - 1)], size):
            *_, (_, sums) = running_sums(chosen)
            if target in sums:
                return list(chosen)
    return []


def net_of_costs(target: Vector, terms: Sequence[Term]) -> list[Term]:
    """A long run whose last term, less the others but for a few gains, is exactly the target."""
    for count in range(MANY_UNSIGNED + 1, min(len(terms), _LONGEST_RUN) + 1):
        *costs, head = (term.amounts for term in terms[:count])
        if len(target) < 2 or not all(term.either_sign for term in terms[:count]):
            break
        # Taking a gain for a cost leaves the sum short by twice the gain.
        short = tuple(map(sub, _total([target, *costs]), head))
        for size in range(1, _MOST_GAINS + 1):
            if any(_total(gains * 2) == short for gains in combinations(costs, size)):
                return list(terms[:count])
    return []


def _total(vectors: Sequence[Vector]) -> Vector:
    return tuple(map(sum, zip(*vectors, strict=True)))


def nearest_miss(target: Vector, terms: Sequence[Term]) -> tuple[list[Term], Vector] | None:
    """A run that comes to the target in all columns but one, and what it comes to."""
    for count, sums in running_sums(terms, FEW_UNSIGNED):
        for total in sorted(sums) if count > 1 else ():
            hits = [want for want, got in zip(target, total, strict=True) if want == got]
            if len(hits) == len(target) - 1 and any(hits):
                return list(terms[:count]), total
    return None
