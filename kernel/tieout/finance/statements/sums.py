"""Finding the lines that add up to another, in every column at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import isqrt
from operator import add, sub

Vector = tuple[int, ...]
"""A line's amounts, in units of the statement's last printed digit."""
Signs = tuple[int, ...]

FEW_UNSIGNED = 6
MANY_UNSIGNED = 11
"""Lines whose signs are tried both ways. With more, chance finds sums that are not there."""
_LONGEST_RUN = 24
_MOST_GAINS = 3
_LARGE = 10**6
_NEAR = 0.25
"""The share of a total by which a run of lines may miss it, and still be taken for its parts."""


@dataclass(frozen=True)
class Term:
    index: int
    amounts: Vector
    either_sign: bool
    """Whether it may be printed as a positive number and yet be taken away."""


@dataclass(frozen=True)
class Sum:
    """Terms, each added or taken away."""

    terms: tuple[Term, ...]
    signs: Signs

    @classmethod
    def of(cls, terms: Sequence[Term], signs: Signs = ()) -> "Sum":
        """As many of the first terms as there are signs, or with no signs, all of them added."""
        signs = signs or (1,) * len(terms)
        return cls(tuple(terms[: len(signs)]), signs)

    @property
    def total(self) -> Vector:
        pairs = zip(self.terms, self.signs, strict=True)
        return _total([tuple(sign * each for each in term.amounts) for term, sign in pairs])

    @property
    def leeway(self) -> int:
        return slack(sum(any(term.amounts) for term in self.terms))

    @property
    def indexes(self) -> tuple[int, ...]:
        return tuple(sorted(term.index for term in self.terms))

    def signed(self, sign: int) -> tuple[int, ...]:
        pairs = zip(self.terms, self.signs, strict=True)
        return tuple(sorted(term.index for term, its in pairs if its == sign))

    def plus(self, terms: Sequence[Term]) -> "Sum":
        return Sum((*self.terms, *terms), self.signs + (1,) * len(terms))


def slack(terms: int) -> int:
    """How far rounding each printed figure can plausibly move a sum, in last digits."""
    return 0 if terms < 2 else min((terms + 1) // 2, 1 + isqrt(terms))


def agrees(one: Vector, other: Vector, leeway: int) -> bool:
    return all(abs(a - b) <= leeway for a, b in zip(one, other, strict=True))


def running_sums(
    terms: Sequence[Term], most_unsigned: int = MANY_UNSIGNED
) -> Iterator[dict[Vector, Signs]]:
    """For the first term, the first two and so on: what they can come to, and by which signs."""
    plain = (0,) * len(terms[0].amounts) if terms else ()
    sums: dict[Vector, Signs] = {plain: ()}
    unsigned = 0
    for count, term in enumerate(terms):
        unsigned += term.either_sign
        before, plain = plain, tuple(map(add, plain, term.amounts))
        if unsigned > most_unsigned:
            # A long list is added as printed, or taken whole from the line at its head.
            net = tuple(map(sub, term.amounts, before))
            sums = {net: (-1,) * count + (1,), plain: (1,) * (count + 1)}
        else:
            # Where both signs give the same, the later entry stands: the line is added.
            ways = ((sub, -1), (add, 1)) if term.either_sign else ((add, 1),)
            sums = {
                tuple(map(way, total, term.amounts)): (*signs, sign)
                for way, sign in ways
                for total, signs in sums.items()
            }
        yield sums


def leading_sum(
    target: Vector,
    terms: Sequence[Term],
    *,
    fewest: int,
    rounded: bool,
    most_unsigned: int = FEW_UNSIGNED,
) -> Sum | None:
    """The shortest run of the first terms that comes to the target, exactly if any does."""
    close = None
    weighty = 0
    for term, sums in zip(terms, running_sums(terms, most_unsigned), strict=True):
        weighty += any(term.amounts)
        if weighty < fewest:
            continue
        if target in sums:
            return Sum.of(terms, sums[target])
        if rounded and not close:
            leeway = slack(weighty)
            near = (total for total in sums if abs(total[0] - target[0]) <= leeway)
            if total := next((total for total in near if agrees(target, total, leeway)), None):
                close = Sum.of(terms, sums[total])
    return close


def closest_sum(target: Vector, terms: Sequence[Term]) -> Sum:
    """All the terms, with the signs that bring them nearest the target."""
    *_, sums = running_sums(terms)
    return Sum.of(terms, sums[min(sums, key=lambda total: _distance(target, total))])


def scattered_sum(target: Vector, terms: Sequence[Term]) -> Sum | None:
    """Two or three of the terms, wherever they stand, that come to exactly the target."""
    weighty = [term for term in terms if any(term.amounts)]
    for size in (2, 3):
        for chosen in combinations(weighty[: 40 // (size - 1)], size):
            *_, sums = running_sums(chosen)
            if target in sums:
                return Sum.of(chosen, sums[target])
    return None


def net_of_costs(target: Vector, terms: Sequence[Term]) -> Sum | None:
    """A long run whose last term, less the others but for a few gains, is exactly the target."""
    for count in range(MANY_UNSIGNED + 1, min(len(terms), _LONGEST_RUN) + 1):
        *costs, head = terms[:count]
        if len(target) < 2 or not all(term.either_sign for term in terms[:count]):
            break
        # Taking a gain for a cost leaves the sum short by twice the gain.
        short = tuple(map(sub, _total([target, *(cost.amounts for cost in costs)]), head.amounts))
        for size in range(1, _MOST_GAINS + 1):
            for gains in combinations(costs, size):
                if _total([gain.amounts for gain in gains] * 2) == short:
                    return Sum.of(terms, (*(1 if cost in gains else -1 for cost in costs), 1))
    return None


def nearest_miss(target: Vector, terms: Sequence[Term]) -> Sum | None:
    """A run that comes to the target in all columns but one."""
    for sums in running_sums(terms, _most_unsigned(target)):
        misses = [
            total
            for total in sums
            if len(hits := [a for a, b in zip(target, total, strict=True) if a == b])
            == len(target) - 1
            and any(hits)
        ]
        if misses and len(sums[misses[0]]) > 1:
            return Sum.of(terms, sums[min(misses, key=lambda total: _distance(target, total))])
    return None


def nearest_run(target: Vector, terms: Sequence[Term]) -> Sum | None:
    """The run that comes nearest the target, unless none comes near."""
    runs = [
        (_distance(target, total), signs)
        for sums in running_sums(terms, _most_unsigned(target))
        for total, signs in sums.items()
    ]
    distance, signs = min(runs, default=(0, ()))
    return Sum.of(terms, signs) if signs and distance <= _NEAR * sum(map(abs, target)) else None


def _most_unsigned(target: Vector) -> int:
    return MANY_UNSIGNED if max(map(abs, target)) > _LARGE else FEW_UNSIGNED


def _distance(one: Vector, other: Vector) -> int:
    return sum(map(abs, map(sub, one, other)))


def _total(vectors: Sequence[Vector]) -> Vector:
    return tuple(map(sum, zip(*vectors, strict=True)))
