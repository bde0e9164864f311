"""Making what is spent positive, however it is printed, without hiding money that came in."""

import re
from itertools import product

from tieout.finance.analyst.evidence import Cell
from tieout.finance.analyst.quantity import Quantity
from tieout.finance.filing import Line, Statement
from tieout.finance.question import UnansweredError
from tieout.finance.vocabulary import vocabulary
from tieout.finance.vocabulary.language import say
from tieout.finance.vocabulary.words import plain

_MOST_PARTS = 10


def signed(quantity: Quantity, sign: str) -> Quantity:
    """Apply an item's `sign` to a quantity of one cell."""
    [cell] = quantity.inputs.values()
    if cell.statement.from_facts and sign != "positive":
        return quantity  # Tags give an expense or a payment as positive.
    if sign == "positive" or (sign == "outflow" and quantity.estimate < 0):
        return quantity.absolute() if quantity.estimate < 0 else quantity
    if sign == "outflow":
        as_printed = not quantity.estimate or not _is_inflow(cell)
    elif sign == "owed":
        as_printed = not _deducts_liabilities(cell.statement)
    elif sign == "paid":
        as_printed = _payments_are_positive(cell.line)
    else:
        as_printed = sign == "printed" or cell.statement.kind == "cash_flow" or _is_charge(cell)
    return quantity if as_printed else quantity.negated()


def _is_inflow(cell: Cell) -> bool:
    """Whether a positive amount is one, since its row or its sum shows outflows as negative."""
    totals = (at for at, line in enumerate(cell.statement.lines) if cell.row in line.parts)
    lines = [
        cell.statement.lines[at] for total in totals for at in cell.statement.lines[total].parts
    ]
    return any(value < 0 for line in (cell.line, *lines) for value in _values(line))


def _deducts_liabilities(statement: Statement) -> bool:
    owed = vocabulary().rows["always_owed"]
    lines = (line for line in statement.lines if re.fullmatch(owed, plain(line.label)))
    values = [value for line in lines for value in _values(line) if value]
    return bool(values) and max(values) < 0


def _payments_are_positive(line: Line) -> bool:
    words = " ".join((*line.section[-1:], line.label)).lower()
    if re.search(vocabulary().rows["paid_in_brackets"], words):
        return False
    return max(_values(line)) > 0 or bool(re.search(vocabulary().rows["refund_in_brackets"], words))


def _is_charge(cell: Cell) -> bool:
    """Whether a positive amount in this row is an expense."""
    for line in cell.statement.lines:
        if re.fullmatch(vocabulary().rows["always_spent"], plain(line.label)):
            return max(_values(line)) > 0
    positive = _charges_are_positive(cell.statement, cell.row)
    if positive is not None:
        return positive
    signs = {value > 0 for value in _values(cell.line) if value}
    if len(signs) > 1 or re.search(vocabulary().rows["credit"], cell.line.label.lower()):
        raise UnansweredError(say("It is not clear whether {} is an expense.", cell.description))
    return signs != {False}


def _charges_are_positive(statement: Statement, index: int) -> bool | None:
    """Whether this line prints an expense as positive, going by the sums that it enters."""
    sign = 1
    for total in range(index + 1, len(statement.lines)):
        if index in statement.lines[total].parts:
            sign *= _sign_in(statement, index, total)
            if re.search(vocabulary().rows["profit"], plain(statement.lines[total].label)):
                return sign < 0 if sign else None
            index = total
    return None


def _sign_in(statement: Statement, part: int, total: int) -> int:
    """+1 if the total adds the part, -1 if it subtracts it, and 0 if the numbers do not say."""
    parts = statement.lines[total].parts
    if len(parts) > _MOST_PARTS:
        return 0
    rows = [_values(statement.lines[index]) for index in (*parts, total)]
    columns = list(zip(*rows, strict=True))
    fits = {
        signs[parts.index(part)]
        for signs in product((1, -1), repeat=len(parts))
        if all(
            abs(sum(sign * value for sign, value in zip(signs, column, strict=False)) - column[-1])
            <= len(parts) / 2
            for column in columns
        )
    }
    return fits.pop() if len(fits) == 1 else 0


def _values(line: Line) -> list[float]:
    return [float(amount.value) if amount else 0 for amount in line.amounts]
