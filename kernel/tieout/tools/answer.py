"""Tools that make figures and conclude a run. Nothing they record is on the proposer's word."""

from collections.abc import Sequence

from tieout.errors import ToolError
from tieout.figures.prose import check_prose
from tieout.figures.quotations import cite
from tieout.figures.request import CitationRequest, FigureRequest, SetAsideRequest
from tieout.figures.sentences import unmarked
from tieout.figures.tie import tie
from tieout.figures.verifier import reread
from tieout.gate.tools import tool
from tieout.ledger.events import AnswerChecked, AnswerDeclined
from tieout.ledger.figure import Figure, SetAside
from tieout.runtime.context import Computed, KernelContext


@tool(effect="read", reads=0, brief=lambda _: "")  # A packet lists each verified figure.
def compute(context: KernelContext, figure: FigureRequest) -> Computed:
    """Compute a figure from cells and a formula. The host reads the cells, and checks it apart."""
    return context.compute(figure)


@tool(effect="read", reads=0)
def finish(
    context: KernelContext,
    answer: str | None = None,
    figures: tuple[str, ...] = (),
    citations: tuple[CitationRequest, ...] = (),
    set_aside: tuple[SetAsideRequest, ...] = (),
    missing: str | None = None,
    found: tuple[str, ...] = (),
    instead: tuple[str, ...] = (),
) -> str:
    """Offer an answer with its figures, the one asked for first; or else say what is missing."""
    if missing and not answer:
        context.findings.append(AnswerDeclined(missing=missing, found=found, instead=instead))
        context.summary = "No answer; what is missing is on record"
        return "unanswered"
    if missing or not answer:
        raise ToolError("Give either an answer or what is missing.")
    verified = _verified(context, figures, bool(citations))
    library = context.documents
    cited = tuple(
        cite(
            each.quote,
            [*map(library.open, [each.document] if each.document else library)],
            each.page,
        )
        for each in citations
    )
    check_prose(unmarked(answer), verified)
    aside = tuple(_set_aside(context, request, verified) for request in set_aside)
    names = tuple(figure.name for figure in verified)
    context.findings.append(
        AnswerChecked(
            answer=answer,
            figures=names,
            set_aside=aside,
            citations=cited,
            interpreted=context.state.rounds[-1].proposal.origin == "model",
        )
    )
    context.summary = "Each number in the answer matches a verified figure or input"
    return "checked"


def _verified(context: KernelContext, names: Sequence[str], cites: bool) -> list[Figure]:
    state = context.state
    for name in names:
        if name not in state.figures:
            raise ToolError(f"No figure named {name!r} has been computed.")
    if state.started.kind == "question" and not (names or cites):
        raise ToolError("An answer must rest on a computed figure. Name it in `figures`.")
    if not any(round.outcome == "done" and round.proposal.tool != "plan" for round in state.rounds):
        raise ToolError("Nothing has been done that an answer could rest on.")
    return [state.figures[name].figure for name in dict.fromkeys(names)]


def _set_aside(
    context: KernelContext, request: SetAsideRequest, figures: Sequence[Figure]
) -> SetAside:
    cell = tie(request, context.documents)
    reread(cell, context.documents.data(cell.sha256))
    check_prose(request.reason, figures, [cell])
    return SetAside(cell=cell, reason=request.reason)
