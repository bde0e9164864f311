"""The analyst's calls in a check: read the files, list the claims, trace them, and conclude."""

from tieout.models.proposer import Briefing, Call, Moves

_STEPS = ("Read the files", "Find the draft's claims", "Trace each claim", "Tick the draft")
_READ, _FIND, _TRACE, _TICK = range(1, len(_STEPS) + 1)


def check(run: Briefing) -> Moves:
    """It stops at a step that is not done, since a check on part of the evidence would mislead."""
    yield Call.of("plan", steps=_STEPS)
    for name in run.files:
        if (yield Call.of("ingest", step=_READ, file=name)).outcome != "done":
            return
    reply = yield Call.of("claims", step=_FIND)
    if reply.outcome == "done" and reply.output:
        reply = yield Call.of("trace_claims", step=_TRACE)
    if reply.outcome == "done":
        yield Call.of("tick", step=_TICK, grounds=reply.output)
