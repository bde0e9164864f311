"""Turn a proposer's cells and formula into a figure, or say what to change."""

from collections.abc import Mapping

from tieout.errors import CheckError
from tieout.evidence.document import Document
from tieout.figures.bridges import check_bridges
from tieout.figures.constants import quotes
from tieout.figures.evaluate import amount, evaluate, round_once
from tieout.figures.formula import names, parse
from tieout.figures.prose import check_remark
from tieout.figures.request import FigureRequest
from tieout.figures.smuggling import check_smuggling
from tieout.figures.tie import tie
from tieout.figures.units import measure
from tieout.figures.years import check_years
from tieout.ledger.figure import Figure, Input

MAX_INPUTS = 64


def compute(request: FigureRequest, documents: Mapping[str, Document], question: str) -> Figure:
    """`question` must be the user's own words, since a formula may quote numbers from it."""
    formula = parse(request.formula)
    if missing := [name for name in names(formula) if name not in request.inputs]:
        raise CheckError(f"The formula names {missing[0]}. Add it to the inputs.")
    if request.scale and request.unit not in ("money", "shares", "number"):
        raise CheckError(f"A figure in {request.unit} has no scale. Set scale to 0.")

    inputs = _tie_inputs(request, documents)
    used = {name: inputs[name] for name in names(formula)}
    reconciling = check_bridges(request.bridges, inputs, used.values())
    if unused := [name for name in inputs if name not in used and name not in reconciling]:
        raise CheckError(f"The formula does not use {', '.join(unused)}. Use or remove each input.")
    check_years(request.name, inputs.values(), used.values())

    quoted = quotes(question)
    exchange = next((bridge for bridge in request.bridges if bridge.kind == "currency"), None)
    currency, constants = measure(formula, request.unit, used, quoted, exchange)
    check_smuggling(formula, used, {quote.value for quote in quoted})

    value = evaluate(formula, {name: amount(cell) for name, cell in used.items()})
    figure = Figure(
        name=request.name,
        value=round_once(value, request.scale, request.places),
        unit=request.unit,
        scale=request.scale,
        currency=currency,
        places=request.places,
        formula=request.formula,
        inputs=tuple(inputs.values()),
        constants=constants,
        bridges=request.bridges,
    )
    check_remark(figure.name, "the figure's name", question, [figure])
    for bridge in figure.bridges:
        check_remark(bridge.note, "a bridge's note", question, [figure])
    return figure


def _tie_inputs(request: FigureRequest, documents: Mapping[str, Document]) -> dict[str, Input]:
    if len(request.inputs) > MAX_INPUTS:
        raise CheckError(f"A figure may have at most {MAX_INPUTS} inputs. Split it.")
    return {
        name: Input(name=name, **dict(tie(cell, documents)))
        for name, cell in request.inputs.items()
    }
