"""The analyst's calls through the gate: plan, read, compute, write the paper, finish."""

from collections.abc import Generator, Sequence

from tieout.finance.analyst import paper, phrasing
from tieout.finance.analyst.alternatives import alternatives
from tieout.finance.analyst.analysis import Analysis, Measure, Unanswered, analyse
from tieout.finance.analyst.focus import widened
from tieout.finance.analyst.phrasing import Computed
from tieout.finance.filing import Filing
from tieout.finance.papers.requests import paper_asked
from tieout.finance.papers.routine import write
from tieout.finance.tables.routine import from_tables
from tieout.models.proposer import Briefing, Call, Moves, Reply

_STEPS = (
    "Read the files",
    "Rebuild the statements",
    "Choose the rows and compute the figures",
    "Write the working paper",
)
_READ, _REBUILD, _COMPUTE, _WRITE = range(1, len(_STEPS) + 1)
_OUTCOMES = {"failed": "failed", "refused": "was refused", "skipped": "was skipped"}
# The host ends a run after four setbacks in a row, and the paper may be one more.
_MOST_SETBACKS = 2

Work = Generator[Call, Reply, Call]


def play(run: Briefing) -> Moves:
    """Answer the task from the files, or finish by saying what is missing."""
    yield Call.of("plan", steps=_STEPS if run.wants_paper else _STEPS[:_COMPUTE])
    reply = yield (yield from _work(run))
    if reply.outcome != "done":
        yield _shortfall("The answer was not accepted", reply)


def _work(run: Briefing) -> Work:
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
    if wanted := paper_asked(run.task):
        return (yield from write(run, wanted, _COMPUTE))
    analysis = analyse(run.task, filings)
    if isinstance(analysis, Unanswered):
        if not analysis.settled and (finish := (yield from from_tables(run, _COMPUTE))):
            return finish
        return Call.of(
            "finish",
            missing=analysis.missing,
            found=[*analysis.found, *scanned],
            instead=alternatives(run.task, analysis, filings),
        )
    return (yield from _answer(run, widened(analysis, run.focus)))


def _answer(run: Briefing, analysis: Analysis) -> Work:
    asked, *others = analysis.measures
    reply = yield Call.of("compute", step=_COMPUTE, figure=asked.figure)
    if reply.outcome != "done":
        return _shortfall(f"“{asked.figure.name}” was not computed", reply)
    computed = [(asked, reply.output), *(yield from _those_that_can_be_had(others))]
    notes = list(analysis.notes)
    if len(computed) < len(analysis.measures):
        notes.append("Some further figures were not computed, and are left out.")
    if run.wants_paper:
        yield Call.of("note", step=_WRITE, text=paper.entry(run.task, computed, notes))
    return Call.of(
        "finish",
        answer=phrasing.answer([(each.lead, result) for each, result in computed], notes),
        figures=[result["name"] for _, result in computed],
        set_aside=analysis.set_aside,
    )


def _those_that_can_be_had(
    measures: Sequence[Measure],
) -> Generator[Call, Reply, list[tuple[Measure, Computed]]]:
    computed, setbacks = [], 0
    for measure in measures:
        reply = yield Call.of("compute", step=_COMPUTE, figure=measure.figure)
        if reply.outcome == "done":
            computed.append((measure, reply.output))
        elif (setbacks := setbacks + 1) == _MOST_SETBACKS:
            break
    return computed


def _shortfall(what: str, reply: Reply) -> Call:
    why = f"the step {_OUTCOMES[reply.outcome]}: {reply.text}"
    return Call.of("finish", missing=f"{what}, because {why}", found=[])
