"""Formula grammar, version 1.

sum     = product {("+" | "-") product}
product = factor {("*" | "/") factor}
factor  = ["-"] (NAME | NUMBER | "(" sum ")" | "abs(" sum ")" | "root(" sum "," DIGITS ")")
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import NoReturn, assert_never

from tieout.errors import CheckError

MAX_LENGTH = 4_000
MAX_OPERANDS = 200
MAX_NESTING = 20
MAX_DIGITS = 40
MAX_DEGREE = 50

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_TOKEN = re.compile(rf"{_NAME.pattern}|{_NUMBER.pattern}|[^ \t\r\n]")


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Number:
    value: Decimal


@dataclass(frozen=True)
class Sum:
    """Terms, each with its sign. A unary minus is a sum of one term."""

    terms: tuple[tuple[int, "Node"], ...]


@dataclass(frozen=True)
class Product:
    """Factors, each with its power: 1 multiplies and -1 divides."""

    factors: tuple[tuple[int, "Node"], ...]


@dataclass(frozen=True)
class Abs:
    operand: "Node"


@dataclass(frozen=True)
class Root:
    operand: "Node"
    degree: int


Node = Name | Number | Sum | Product | Abs | Root


def parse(formula: str) -> Node:
    if len(formula) > MAX_LENGTH:
        raise CheckError(f"The formula is over {MAX_LENGTH:,} characters. Shorten it.")
    return _Parser(_TOKEN.findall(formula)).formula()


def children(node: Node) -> list[Node]:
    match node:
        case Name() | Number():
            return []
        case Sum(parts) | Product(parts):
            return [part for _, part in parts]
        case Abs(operand) | Root(operand):
            return [operand]
        case _:
            assert_never(node)


def walk(node: Node) -> Iterator[Node]:
    """Every part of a formula, left to right, each before the part that holds it."""
    for child in children(node):
        yield from walk(child)
    yield node


def names(node: Node) -> list[str]:
    """The input names used, in order, repeats included."""
    return [part.name for part in walk(node) if isinstance(part, Name)]


def write(node: Node) -> str:
    """Spell a part of a formula, for a message."""
    match node:
        case Name(name):
            return name
        case Number(value):
            return f"{value:f}"
        case Sum(terms):
            text = " ".join(f"{'+' if sign > 0 else '-'} {_inner(t, Sum)}" for sign, t in terms)
            return text[2:] if terms[0][0] > 0 else f"-{text[2:]}"
        case Product(factors):
            return " ".join(
                f"{'*' if power > 0 else '/'} {_inner(factor, Sum, Product)}"
                for power, factor in factors
            )[2:]
        case Abs(operand):
            return f"abs({write(operand)})"
        case Root(operand, degree):
            return f"root({write(operand)}, {degree})"
        case _:
            assert_never(node)


def _inner(node: Node, *bracketed: type) -> str:
    return f"({write(node)})" if isinstance(node, bracketed) else write(node)


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self._ahead = ["", *reversed(tokens)]
        self._operands = 0

    def formula(self) -> Node:
        node = self._sum(0)
        if self._ahead[-1]:
            self._fail("an operator (+ - * /)")
        return node

    def _sum(self, depth: int) -> Node:
        if depth > MAX_NESTING:
            raise CheckError(f"The formula nests over {MAX_NESTING} deep. Flatten it.")
        terms = [(1, self._product(depth))]
        while self._ahead[-1] in ("+", "-"):
            terms.append((1 if self._ahead.pop() == "+" else -1, self._product(depth)))
        return Sum(tuple(terms)) if len(terms) > 1 else terms[0][1]

    def _product(self, depth: int) -> Node:
        factors = [(1, self._factor(depth))]
        while self._ahead[-1] in ("*", "/"):
            factors.append((1 if self._ahead.pop() == "*" else -1, self._factor(depth)))
        return Product(tuple(factors)) if len(factors) > 1 else factors[0][1]

    def _factor(self, depth: int) -> Node:
        return Sum(((-1, self._atom(depth)),)) if self._take("-") else self._atom(depth)

    def _atom(self, depth: int) -> Node:
        node: Node
        if self._take("abs"):
            self._expect("(")
            node = Abs(self._sum(depth + 1))
        elif self._take("root"):
            self._expect("(")
            node = Root(self._sum(depth + 1), self._degree())
        elif self._take("("):
            node = self._sum(depth + 1)
        else:
            return self._operand()
        self._expect(")")
        return node

    def _operand(self) -> Node:
        self._count_operand()
        if _NAME.fullmatch(self._ahead[-1]):
            return Name(self._ahead.pop())
        if not _NUMBER.fullmatch(self._ahead[-1]):
            self._fail("an input's name or a number")
        if len(self._ahead[-1]) > MAX_DIGITS:
            self._fail(f"a number of at most {MAX_DIGITS} characters")
        return Number(Decimal(self._ahead.pop()))

    def _degree(self) -> int:
        self._expect(",")
        self._count_operand()
        if self._ahead[-1] not in map(str, range(1, MAX_DEGREE + 1)):
            self._fail(f"a root's degree, from 1 to {MAX_DEGREE}")
        return int(self._ahead.pop())

    def _count_operand(self) -> None:
        self._operands += 1
        if self._operands > MAX_OPERANDS:
            raise CheckError(f"The formula has over {MAX_OPERANDS} names and numbers. Split it.")

    def _take(self, token: str) -> bool:
        return self._ahead[-1] == token and bool(self._ahead.pop())

    def _expect(self, token: str) -> None:
        if not self._take(token):
            self._fail(repr(token))

    def _fail(self, wanted: str) -> NoReturn:
        found = f"has {self._ahead[-1][:50]!r}" if self._ahead[-1] else "ends"
        raise CheckError(
            f"The formula {found} where it needs {wanted}. Use only input names, numbers, "
            "+ - * /, parentheses, abs(x) and root(x, n)."
        )
