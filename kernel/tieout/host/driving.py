"""Starting and resuming runs."""

import secrets
from collections.abc import Sequence
from pathlib import Path

from tieout.errors import InputError
from tieout.evidence.sources import take_in
from tieout.gate.budget import Limits
from tieout.gate.tools import Tool
from tieout.host.job import Job, approval_mode, terms
from tieout.host.seat import Seat, seat
from tieout.host.toolbox import Toolbox
from tieout.ledger.events import ApprovalModeSet, Control, RunLocated
from tieout.ledger.home import Home
from tieout.ledger.terms import ApprovalMode
from tieout.models.script import Script
from tieout.person import person
from tieout.report.destination import check_destination
from tieout.runtime import controls
from tieout.runtime.attendant import Attendant
from tieout.runtime.door import Door
from tieout.runtime.loop import drive
from tieout.runtime.result import Result, result_of
from tieout.runtime.run import History, Run, read_run
from tieout.runtime.state import RunState
from tieout.text import storable


def start(home: Home, job: Job, attendant: Attendant) -> Result:
    """Check all that the job names, and only then open a run for it."""
    if job.report:
        check_destination(job.report)
    files = take_in(job.files)
    toolbox = Toolbox(job.tools)
    seated = seat(job.model, toolbox)
    started = terms(job, toolbox, seated, files)
    id = secrets.token_hex(6)
    with home.own(id):
        run = Run(home, History([], RunState(id, started, home.store.blobs.get)))
        run.record(started)
        for data in files.values():
            run.journal.attach(data)
        run.record(
            RunLocated(
                directory=storable(str(Path.cwd())),
                model=seated.model,
                script=seated.script and run.journal.attach(seated.script.data),
                tool_files=tuple(_whole(each) for each in job.tools if isinstance(each, Path)),
                report=job.report and _whole(job.report),
            )
        )
        return _drive(run, toolbox, seated, attendant, job.report)


def resume(
    home: Home,
    id: str,
    attendant: Attendant,
    *,
    budget: Limits | None = None,
    approve: ApprovalMode | None = None,
    answer: str | None = None,
    tools: Sequence[Tool | Path] = (),
    report: Path | None = None,
) -> Result:
    """Carry a run on from its log. One that has ended is only reported again."""
    with home.own(id):
        history = read_run(home, id)
        run, state, located = Run(home, history), history.state, history.state.located
        assert located is not None
        report = report or (Path(located.report) if located.report else None)
        if state.ended:
            return _conclude(run, report)
        toolbox = toolbox_of(state, tools)
        _check_contracts(state, toolbox)
        script = located.script and Script(home.store.blobs.get(located.script), "the script")
        seated = seat(script or located.model, toolbox)
        attendant.join(history.entries)
        run.observer = attendant.observe
        run.catch_up()
        for control in () if state.ended else _changes(state, budget, approve, answer):
            run.record(control)
        return _drive(run, toolbox, seated, attendant, report)


def toolbox_of(state: RunState, tools: Sequence[Tool | Path] = ()) -> Toolbox:
    """The tools given, or else those of the files that the run was started with."""
    assert state.located is not None
    given_files = any(isinstance(each, Path) for each in tools)
    return Toolbox([*tools, *(() if given_files else map(Path, state.located.tool_files))])


def _drive(
    run: Run, toolbox: Toolbox, seated: Seat, attendant: Attendant, report: Path | None
) -> Result:
    run.observer = attendant.observe
    run.commit()
    drive(run, seated.proposer, Door(run, toolbox.tools, toolbox.verifiers), attendant)
    return _conclude(run, report)


def _conclude(run: Run, report: Path | None) -> Result:
    written = None
    if report and run.state.ended:
        from tieout.report.issue import issue_report

        issue_report(run.home, run.state.id, report)
        written = storable(str(report))
    return result_of(run.state, run.journal.head, report=written)


def _changes(
    state: RunState, budget: Limits | None, approve: ApprovalMode | None, answer: str | None
) -> list[Control]:
    changes: list[Control] = []
    if budget:
        changes.append(controls.new_budget(state, budget))
    if approve and approve != state.policy.approve:
        changes.append(ApprovalModeSet(by=person(), approve=approval_mode(approve)))
    if answer is not None:
        changes.append(controls.message(answer))
    return changes


def _check_contracts(state: RunState, toolbox: Toolbox) -> None:
    """The gate would refuse a lost or changed tool and end the run. Keep it resumable instead."""
    for name in sorted(state.policy.grants):
        then, now = state.policy.scope[name], toolbox.tools.get(name)
        if now is None or now.contract != then:
            raise InputError(
                f"Run {state.id} needs the {then.effect} tool {name} at version {then.version}. "
                f"Bring it back, or go on without it: tieout steer {state.id} --revoke {name}"
            )


def _whole(path: Path) -> str:
    return storable(str(path.absolute()))
