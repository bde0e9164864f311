"""Redo a figure's arithmetic in exact fractions. A root is held between two bounds."""

import ast
import re
from collections.abc import Mapping
from fractions import Fraction
from math import floor
from typing import NamedTuple

from tieout.errors import CheckError
from tieout.ledger.figure import Figure

MAX_LENGTH = 4_000
MAX_OPERANDS = 200
MAX_INPUTS = 64
MAX_DIGITS = 40
MAX_DEGREE = 50
MAX_SCALE = 12
MAX_PLACES = 12

_GRID = 10**100
"""A root is bounded to one part in this many."""

_MAX_BITS = 20_000
_WORD = re.compile(r"[A-Za-z_][A-Za-z0-9_]*|[0-9]+(?:\.[0-9]+)?")
_FUNCTIONS = ("abs", "root")
_UNGRAMMATICAL = "its formula is not in grammar 1."


class Bounds(NamedTuple):
    low: Fraction
    high: Fraction


def recalculate(figure: Figure) -> None:
    """Check that the formula, over the inputs as recorded, rounds to the figure's value."""
    try:
        _check_value(figure)
    except CheckError as error:
        raise CheckError(f"{figure.name[:300]} does not recalculate: {error}") from None


def amounts(figure: Figure) -> dict[str, Fraction]:
    """Each input's value, scaled."""
    if not 0 < len(figure.inputs) <= MAX_INPUTS:
        raise CheckError(f"it must have from 1 to {MAX_INPUTS} inputs.")
    values = {cell.name: _number(cell.value) * _power(cell.scale) for cell in figure.inputs}
    if len(values) < len(figure.inputs):
        raise CheckError("two inputs share a name.")
    return values


def operands(formula: str) -> list[str]:
    """The names and numbers in a formula."""
    return [word for word in _WORD.findall(formula) if word not in _FUNCTIONS]


def calculate(formula: str, values: Mapping[str, Fraction]) -> Bounds:
    if len(formula) > MAX_LENGTH or len(operands(formula)) > MAX_OPERANDS:
        raise CheckError("its formula is too long.")
    slots: dict[str, Fraction] = {}

    # Python never sees an input's name, which could be a keyword, or a decimal, which it would
    # turn into a float.
    def slot(match: re.Match[str]) -> str:
        word = match[0]
        if word in _FUNCTIONS:
            return f" {word} "
        if not word[0].isdigit() and word not in values:
            raise CheckError(f"its formula names {word[:50]}, which is not an input.")
        name = f"v{len(slots)}"
        slots[name] = _number(word) if word[0].isdigit() else values[word]
        return f" {name} "

    if re.search(r"[^-+*/(), \t\r\n]", _WORD.sub("", formula)):
        raise CheckError(_UNGRAMMATICAL)
    try:
        tree = ast.parse(" ".join(_WORD.sub(slot, formula).split()), mode="eval")
        return _bounds(tree.body, slots)
    except (SyntaxError, RecursionError, MemoryError):  # All three are how `ast` refuses.
        raise CheckError(_UNGRAMMATICAL) from None


def _check_value(figure: Figure) -> None:
    if not 0 <= figure.places <= MAX_PLACES:
        raise CheckError(f"it must have from 0 to {MAX_PLACES} decimal places.")
    bounds = calculate(figure.formula, amounts(figure))
    _check_constants(figure)
    step = _power(figure.scale) / 10**figure.places
    low, high = bounds.low / step, bounds.high / step
    if high - low > Fraction(1, 10**30):
        raise CheckError("its roots cannot be bounded closely enough to round.")
    # Bounds this close round differently only around a half, which goes away from zero.
    steps = floor(max(abs(low), abs(high)) + Fraction(1, 2))
    if steps >= 10 ** (30 + figure.places + 1):
        raise CheckError("its result is too large.")
    digits = str(steps).rjust(figure.places + 1, "0")
    whole, decimals = digits[: len(digits) - figure.places], digits[len(digits) - figure.places :]
    expected = ("-" if steps and low < 0 else "") + f"{whole}.{decimals}".rstrip(".")
    if figure.value != expected:
        raise CheckError(f"its formula gives {expected}, not {figure.value[:60]}.")


def _check_constants(figure: Figure) -> None:
    words = operands(figure.formula)
    if all(word[0].isdigit() for word in words):
        raise CheckError("its formula uses no input.")
    if len(figure.constants) > MAX_OPERANDS:
        raise CheckError("it lists too many constants.")
    permitted = {
        "one": {1},
        "percent": {100},
        "days_in_year": {360, 365, 366},
        "period_count": set(range(1, max(MAX_DEGREE, MAX_INPUTS) + 1)),
    }
    declared = set()
    for constant in figure.constants:
        value = _number(constant.value)
        if constant.ground != "question" and value not in permitted[constant.ground]:
            raise CheckError(f"{constant.value} cannot stand on the ground {constant.ground}.")
        declared.add(value)
    for word in words:
        if word[0].isdigit() and _number(word) not in declared:
            raise CheckError(f"its formula holds {word}, which is not among its constants.")


def _number(text: str) -> Fraction:
    if len(text) > MAX_DIGITS:
        raise CheckError(f"it has a number of over {MAX_DIGITS} characters.")
    return Fraction(text)


def _power(scale: int) -> Fraction:
    if abs(scale) > MAX_SCALE:
        raise CheckError(f"it has a scale beyond 10 to the {MAX_SCALE}.")
    return Fraction(10) ** scale


def _bounds(node: ast.expr, slots: Mapping[str, Fraction]) -> Bounds:
    match node:
        case ast.Name(name) if name in slots:
            return Bounds(slots[name], slots[name])
        case ast.UnaryOp(ast.USub(), operand):
            low, high = _bounds(operand, slots)
            return Bounds(-high, -low)
        case ast.BinOp(left, operator, right):
            return _combine(_bounds(left, slots), operator, _bounds(right, slots))
        case ast.Call(ast.Name("abs"), [operand], []):
            low, high = _bounds(operand, slots)
            return Bounds(max(low, -high, Fraction(0)), max(-low, high))
        case ast.Call(ast.Name("root"), [operand, ast.Name(degree)], []) if degree in slots:
            return _root(_bounds(operand, slots), slots[degree])
    raise CheckError(_UNGRAMMATICAL)


def _combine(left: Bounds, operator: ast.operator, right: Bounds) -> Bounds:
    pairs = [(a, b) for a in set(left) for b in set(right)]
    match operator:
        case ast.Add():
            corners = [a + b for a, b in pairs]
        case ast.Sub():
            corners = [a - b for a, b in pairs]
        case ast.Mult():
            corners = [a * b for a, b in pairs]
        case ast.Div() if right.low <= 0 <= right.high:
            raise CheckError("its formula divides by zero.")
        case ast.Div():
            corners = [a / b for a, b in pairs]
        case _:
            raise CheckError(_UNGRAMMATICAL)
    if any(max(abs(x.numerator), x.denominator).bit_length() > _MAX_BITS for x in corners):
        raise CheckError("its numbers grow too large.")
    return Bounds(min(corners), max(corners))


def _root(operand: Bounds, degree: Fraction) -> Bounds:
    if degree.denominator != 1 or not 1 <= degree <= MAX_DEGREE:
        raise CheckError(f"a root's degree must be a whole number from 1 to {MAX_DEGREE}.")
    if operand.low < 0 and degree % 2 == 0:
        raise CheckError("its formula takes an even root of a negative number.")
    if max(map(abs, operand)) > _GRID:
        raise CheckError("its numbers grow too large.")
    ends = [bound for value in set(operand) for bound in _root_bounds(value, int(degree))]
    return Bounds(min(ends), max(ends))


def _root_bounds(value: Fraction, degree: int) -> list[Fraction]:
    """Neighbours on the grid whose powers lie either side of the value; one, if it is exact."""
    target = abs(value) * _GRID**degree
    whole = floor(target)
    root = 1 << -(-whole.bit_length() // degree)
    while root**degree > whole:  # Newton's method, which from above never undershoots.
        root = ((degree - 1) * root + whole // root ** (degree - 1)) // degree
    sign = -1 if value < 0 else 1
    steps = [root] if root**degree == target else [root, root + 1]
    return [Fraction(sign * step, _GRID) for step in steps]
