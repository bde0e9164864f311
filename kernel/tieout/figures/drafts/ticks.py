"""The host's ruling on a claim. A proposer says only which figure the claim is about."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from itertools import combinations

from tieout.figures.direction import senses
from tieout.figures.display import display
from tieout.figures.drafts.claims import Stated
from tieout.figures.drafts.trends import Trend
from tieout.figures.evaluate import CONTEXT, amount, evaluate
from tieout.figures.formula import parse
from tieout.figures.matching import MAX_DIGITS, rounds_to, same_currency, same_unit, same_year
from tieout.figures.years import years_labelled, years_of_figure
from tieout.ledger.figure import Figure, FigureUnit
from tieout.ledger.papers import Claim, Slip, Sort, Tick

_ABOUT = Decimal("0.05")
"""How far off a round number may be, if the draft says "about"."""
_FURTHEST = Decimal("0.2")
"""How far beyond a round number its figure may be, if the draft says "over" or "under"."""
_BOUNDS = {"over": 1, "at_least": 1, "under": -1, "at_most": -1}
_SHIFTS = tuple(power * way for power in (3, 6, 9, 4, 8, 2, 1, 5, 7) for way in (1, -1))
_WRITTEN = re.compile(r"(\D*?)(\d[\d,]*(?:\.\d+)?|\.\d+)(.*)", re.DOTALL)
_SIGNS = re.compile(r"[()（）]|\A[-+−–]|[-+−–]\Z")
_SCALED = ("money", "shares", "number")


def unsupported(claim: Stated, reason: str) -> Claim:
    return _ticked(claim, "unsupported", reason=reason)


def rule(
    claim: Stated,
    figure: Figure,
    sort: Sort = "level",
    trend: Figure | None = None,
    others: Sequence[Figure] = (),
) -> Claim:
    """Hold a claim to the figure of its item and period."""
    if fault := _unlike(claim, figure):
        return _differs(claim, figure, display(figure), None, fault)
    value, written = exact(figure), _written(claim, figure)
    sized, signed = _fits(abs(value), written, claim), _has_sign(claim, value, sort, figure)
    if sized and signed:
        return _otherwise_sound(claim, figure, sort, trend)
    if signed and _is_finer_than(figure, value, written):
        reason = f"The source gives it less precisely, as {display(figure)}."
        return _ticked(claim, "unsupported", figure, reason=reason)
    if signed and _FURTHEST * written < _beyond(abs(value), written, claim) < written / 2:
        reason = f"It is true, but too far from {display(figure)} to be a statement of it."
        return _ticked(claim, "unsupported", figure, reason=reason)
    right = _as_the_draft_would(claim, figure, value, written, signed=signed)
    return _differs(claim, figure, right, *_slip(claim, figure, sort, others, sized=sized))


def exact(figure: Figure) -> Decimal:
    """A figure before it was rounded, since to round it twice could change its last digit."""
    return evaluate(parse(figure.formula), {cell.name: amount(cell) for cell in figure.inputs})


def could_be(claim: Stated, size: Decimal, unit: FigureUnit, scale: int) -> bool:
    """Whether a claim's digits fit a value, so that it is worth offering among `others`."""
    return _fits(size, _in_full(claim, unit, scale), claim)


def _ticked(claim: Stated, verdict: Tick, figure: Figure | None = None, **said: object) -> Claim:
    place = {"block": claim.block, "cell": claim.cell, "start": claim.numeral.start}
    ruling = {"verdict": verdict, "figure": figure and figure.name}
    return Claim.model_validate({"text": claim.numeral.text, **place, **ruling, **said})


def _differs(claim: Stated, figure: Figure, right: str, slip: Slip | None, why: str) -> Claim:
    return _ticked(claim, "differs", figure, right=right, slip=slip, reason=why or None)


def _unlike(claim: Stated, figure: Figure) -> str | None:
    numeral = claim.numeral
    if not (same_unit(numeral, figure.unit) or (claim.alone and numeral.kind == "plain")):
        if {numeral.kind, figure.unit} != {"percent", "points"}:
            return "The draft has another unit."
        if figure.unit == "points":
            return "A change in a percentage is in points, and not in percent."
        return "That is a percentage, and not a number of points."
    if figure.currency and not same_currency(numeral, figure.currency):
        return "The draft has another currency."
    return None


def _otherwise_sound(claim: Stated, figure: Figure, sort: Sort, trend: Figure | None) -> Claim:
    """The number is right, but the words beside it may not be."""
    years = years_of_figure(figure, figure.name)
    if not same_year(claim.years, years, years_labelled(figure.inputs)):
        reason = "The figure that it was traced to is not of the year that the draft gives."
        return unsupported(claim, reason)
    if sort == "change" and not claim.reached:
        if all(each.holds(exact(figure), Decimal(0)) for each in claim.trends if each.trails):
            return _ticked(claim, "ties", figure)
        return _ticked(claim, "unsupported", figure, reason="Its words give it two directions.")
    # In "the increase in cash was 5", the word is part of a row's name.
    named = {sense for cell in figure.inputs for sense in senses(cell.row)}
    said = [each for each in claim.trends if each.trails or trend or each.way not in named]
    if trend and not said and claim.moved:
        said = [Trend("up" if claim.moved == "up" else "down", "", trails=False)]
    return _as_it_moved(claim, figure, said, trend) if said else _ticked(claim, "ties", figure)


def _as_it_moved(
    claim: Stated, figure: Figure, said: Sequence[Trend], trend: Figure | None
) -> Claim:
    if trend is None or not _cells(figure) < _cells(trend):
        reason = "The amount is right, but what the draft says of its change was not checked."
        return _ticked(claim, "unsupported", figure, reason=reason)
    change, size = exact(trend), abs(exact(figure))
    earlier = size if _last_period(figure) < _last_period(trend) else size - change
    if all(each.holds(change, earlier) for each in said):
        return _ticked(claim, "ties", figure)
    if all(each.way in ("up", "down") for each in said):
        why = "That is the change: the draft has the amount right, but not the direction."
        return _differs(claim, trend, _signed(trend), "sign", why)
    why = "That is the change: the draft has the amount right, but not how far it moved."
    return _differs(claim, trend, _signed(trend), None, why)


def _cells(figure: Figure) -> set[tuple[str, str]]:
    return {(cell.sha256, cell.cell) for cell in figure.inputs}


def _last_period(figure: Figure) -> tuple[int, date]:
    periods = (cell.period for cell in figure.inputs if cell.period)
    return max(((each.year, each.end or date.min) for each in periods), default=(0, date.min))


def _signed(figure: Figure) -> str:
    return f"{'+' * (Decimal(figure.value) > 0)}{display(figure)}"


def _written(claim: Stated, figure: Figure) -> Decimal:
    return _in_full(claim, figure.unit, max(cell.scale for cell in figure.inputs))


def _in_full(claim: Stated, unit: FigureUnit, printed: int) -> Decimal:
    """The size claimed. Where a draft gives no scale at all, it has copied the source's digits."""
    numeral, noted = claim.numeral, claim.scales
    if numeral.scale or unit not in _SCALED:
        return numeral.amount
    if noted:
        scale = {"money": noted.money, "shares": noted.shares}.get(unit) or 0
    else:
        scale = printed if claim.alone or numeral.kind == "plain" else 0
    return replace(numeral, scale=scale).amount


def _fits(size: Decimal, written: Decimal, claim: Stated) -> bool:
    if claim.numeral.kind == "points" and claim.numeral.scale and _ends_in_zero(claim):
        written = written.quantize(Decimal("0.1"), context=CONTEXT)  # 50 basis points is 0.5.
    if claim.hedge is None or not written or len(written.as_tuple().digits) > MAX_DIGITS:
        return rounds_to(size, written)
    # Under a hedge, the zeros that end a whole number are no part of its precision.
    whole = claim.numeral.digits.as_tuple().exponent == 0
    rounded = written.normalize(CONTEXT) if whole else written
    step = Decimal(1).scaleb(int(rounded.as_tuple().exponent))
    match claim.hedge:
        case "about":
            near = rounds_to(size, rounded) and abs(size - written) <= _ABOUT * size
            return near or rounds_to(size, written)
        case "nearly":
            near = written - size <= min(step, _ABOUT * written) or rounds_to(size, written)
            return size < written and near
    if size == written:
        return claim.hedge in ("at_least", "at_most")
    reach = min(max(step, _ABOUT * written), _FURTHEST * written)
    return 0 < _beyond(size, written, claim) <= reach


def _beyond(size: Decimal, written: Decimal, claim: Stated) -> Decimal:
    """How far a value is on the side of a bound that the draft says."""
    return (size - written) * _BOUNDS.get(claim.hedge or "", 0)


def _ends_in_zero(claim: Stated) -> bool:
    _, digits, exponent = claim.numeral.digits.as_tuple()
    return exponent == 0 and digits[-1] == 0 and len(digits) <= MAX_DIGITS


def _has_sign(claim: Stated, value: Decimal, sort: Sort, figure: Figure) -> bool:
    sign = claim.numeral.sign
    if not value:
        return True
    if sort == "opposite" and sign != "+":
        return value < 0
    if sort != "change" and sign == "-" and value > 0:
        # What is spent is printed negative in one statement and positive in the next.
        printed = "/" not in figure.formula and all(amount(cell) <= 0 for cell in figure.inputs)
        return printed or (claim.deducted and sort == "outlay")
    if sign:
        return (value < 0) == (sign == "-")
    if sort == "change" and not claim.reached:
        return (value < 0) == (claim.moved in ("down", "negative"))
    return (value < 0) == claim.negative


def _is_finer_than(figure: Figure, value: Decimal, written: Decimal) -> bool:
    """Whether the draft has digits that its source lacks, and agrees with those that it has."""
    if figure.unit not in (*_SCALED, "money_per_share") or "/" in figure.formula:
        return False
    step = max(int(amount(cell).as_tuple().exponent) for cell in figure.inputs)
    half = Decimal(5).scaleb(step - 1)
    return int(written.as_tuple().exponent) < step and abs(abs(value) - written) <= half


def _slip(
    claim: Stated, figure: Figure, sort: Sort, others: Iterable[Figure], *, sized: bool
) -> tuple[Slip | None, str]:
    size, written = abs(exact(figure)), _written(claim, figure)
    if sized:
        return "sign", "The draft has the size right, but not the sign or the direction."
    for other in others:
        value = exact(other)
        fits = _fits(abs(value), _written(claim, other), claim)
        if fits and not _unlike(claim, other) and _has_sign(claim, value, sort, other):
            of_then = years_of_figure(other, other.name) != years_of_figure(figure, figure.name)
            return "year" if of_then else None, f"The draft has the figure for “{other.name}”."
    if claim.hedge and rounds_to(size, written):
        hedge = claim.hedge.replace("_", " ")
        return None, f"That rounds to the draft's number, but is not {hedge} it."
    telling = len(written.normalize(CONTEXT).as_tuple().digits) > 1
    shifts = _SHIFTS if telling else _SHIFTS[:2]
    if written and any(rounds_to(size.scaleb(shift, CONTEXT), written) for shift in shifts):
        return "scale", "The draft has the digits right, but not the scale."
    if _is_transposed(size, written):
        return "digits", "Two of the draft's digits have changed places."
    return None, ""


def _is_transposed(size: Decimal, written: Decimal) -> bool:
    _, digits, exponent = written.as_tuple()
    for one, other in combinations(range(min(len(digits), MAX_DIGITS)), 2):
        swapped = list(digits)
        swapped[one], swapped[other] = digits[other], digits[one]
        if rounds_to(size, Decimal((0, swapped, int(exponent)))):
            return True
    # A zero that was swapped to the front is not written.
    return len(digits) > 0 and rounds_to(
        size, Decimal((0, (digits[0], 0, *digits[1:]), int(exponent)))
    )


def _as_the_draft_would(
    claim: Stated, figure: Figure, value: Decimal, written: Decimal, *, signed: bool
) -> str:
    """The figure in the draft's own scale and precision, with more places if it would vanish."""
    numeral = claim.numeral
    parts = _WRITTEN.fullmatch(numeral.text)
    places = -int(numeral.digits.as_tuple().exponent)
    if parts is None or places > MAX_DIGITS:
        return display(figure)
    size = abs(value).scaleb(-int(written.as_tuple().exponent) - places, CONTEXT)
    if size and (size < 1 or claim.hedge):
        places = max(places, min(2 - size.adjusted(), MAX_DIGITS))
    digits = size.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP, CONTEXT)
    shown = f"{_SIGNS.sub('', parts[1])}{digits:,f}{_SIGNS.sub('', parts[3])}"
    if signed:
        return {"-": "−", "+": "+"}.get(numeral.sign, "") + shown
    return ("−" if value < 0 else "+") + shown
