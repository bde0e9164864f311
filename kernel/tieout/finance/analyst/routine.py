"""The analyst's calls through the gate: plan, read, compute, finish."""

from collections.abc import Generator

from tieout.finance.analyst import phrasing
from tieout.finance.analyst.analysis import Unanswered, analyse
from tieout.finance.filing import Filing
from tieout.models.proposer import Briefing, Call, Moves, Reply

_STEPS = ("Read the files", "Rebuild the statements", "Choose the rows and compute the figures")
_READ, _REBUILD, _COMPUTE = range(1, len(_STEPS) + 1)
_OUTCOMES = {"failed": "failed", "refused": "was refused", "skipped": "was skipped"}


def play(run: Briefing) -> Moves:
    """Answer the task from the files, or finish by saying what is missing."""
    yield Call.of("plan", steps=_STEPS)
    reply = yield (yield from _work(run))
    if reply.outcome != "done":
        yield _shortfall("The answer was not accepted", reply)


def _work(run: Briefing) -> Generator[Call, Reply, Call]:
    """Make the calls that lead up to `finish`, and return that call."""
    scanned = []
    for name in run.files:
        reply = yield Call.of("ingest", step=_READ, file=name)
        if reply.outcome != "done":
            return _shortfall(f"{name} was not read", reply)
        if pages := len(reply.output["pages_without_text"]):
            scanned.append(f"{name} has no text on {pages} of its pages, which were not read.")
    filings = []
    for name in run.files:
        reply = yield Call.of("statements", step=_REBUILD, document=name)
        if reply.outcome != "done":
            return _shortfall(f"The statements in {name} were not rebuilt", reply)
        filings.append(Filing.model_validate_json(reply.text))
    analysis = analyse(run.task, filings)
    if isinstance(analysis, Unanswered):
        return Call.of("finish", missing=analysis.missing, found=[*analysis.found, *scanned])
    leads, results = [], []
    for lead, figure in zip(analysis.leads, analysis.figures, strict=True):
        reply = yield Call.of("compute", step=_COMPUTE, figure=figure)
        if reply.outcome == "done":
            leads.append(lead)
            results.append(reply.output)
        elif not results:  # The figures after the first only show its parts.
            return _shortfall(f"“{figure.name}” was not computed", reply)
    return Call.of(
        "finish",
        answer=phrasing.answer(leads, results, analysis.notes),
        figures=[result["name"] for result in results],
        set_aside=analysis.set_aside,
    )


def _shortfall(what: str, reply: Reply) -> Call:
    why = f"the step {_OUTCOMES[reply.outcome]}: {reply.text}"
    return Call.of("finish", missing=f"{what}, because {why}", found=[])
