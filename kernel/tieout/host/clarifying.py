"""Asking the model what it makes of a request. That is a small run, through the same door."""

from dataclasses import replace

from tieout.host.driving import start
from tieout.host.job import Job
from tieout.ledger.events import TaskUnderstood
from tieout.ledger.home import Home
from tieout.ledger.terms import Reach
from tieout.modules import Understanding
from tieout.runtime.attendant import Attendant
from tieout.runtime.controls import Controls, send
from tieout.runtime.result import Result
from tieout.runtime.run import read_run
from tieout.tools.clarify import understand

_CALLS = 5
_SECONDS = 60


def clarify(home: Home, job: Job) -> Result:
    """The model sees the request and the names of its files, and nothing of what they hold."""
    names = ", ".join(each.name for each in job.files)
    form = None if job.tuning.form == "choice" else job.tuning.form
    timeout = min(job.tuning.timeout or _SECONDS, _SECONDS)
    asking = replace(
        job,
        kind="clarification",
        task=f"{job.task}\n\nFiles: {names}" if names else job.task,
        files=(),
        tools=[understand],
        tuning=job.tuning.model_copy(update={"form": form, "timeout": timeout}),
        approve="auto",
        budget={**job.budget, "calls": _CALLS},
        deny=(),
        withheld=(),
        reach=Reach(),
        report=None,
    )
    result = start(home, asking, Attendant())
    if not result.ended:  # Nobody will come back to it.
        state = read_run(home, result.run).state
        send(home, state, [Controls(state, home.person).stop()])
    return result


def understanding_in(home: Home, run: str) -> Understanding | None:
    match read_run(home, run).state.conclusion:
        case TaskUnderstood(facts=facts, focuses=focuses, doubt=doubt):
            return Understanding(facts, doubt, focuses)
    return None
