"""What a person can do to a run from any process. Each act goes by way of the run's inbox."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from tieout.errors import InputError
from tieout.gate.budget import Limits, with_limits
from tieout.ledger import events as e
from tieout.ledger.home import Home, RunBusyError
from tieout.person import person
from tieout.runtime.attendant import Verdict
from tieout.runtime.run import own_run, read_run
from tieout.runtime.state import RunState
from tieout.text import storable

MAX_TEXT = 100_000


def send(home: Home, state: RunState, controls: Sequence[e.Control]) -> None:
    """Post to the run's owner. If it has none, take the controls into its chain here and now."""
    if state.ended:
        raise InputError(f"Run {state.id} has already ended: {state.status}.")
    for control in controls:
        topic = control.approval if isinstance(control, e.ApprovalDecided) else None
        home.store.post(state.id, control, topic)
    with suppress(RunBusyError), own_run(home, state.id, wait=0.2):
        pass


def pending(home: Home) -> list[RunState]:
    """The runs that wait for an approval, oldest first."""
    waiting = [each.run for each in home.store.listings() if each.status == "needs_approval"]
    states = (read_run(home, run).state for run in reversed(waiting))
    return [state for state in states if state.approval]


def decide(home: Home, approval: str, verdict: Verdict) -> RunState:
    """Answer an approval by its id, and return its run as it was."""
    for state in pending(home):
        if state.approval and state.approval.approval == approval:
            send(home, state, [decision(state, verdict)])
            return state
    raise InputError(f"No approval {approval!r} is waiting. `tieout approvals list` shows them.")


def decision(state: RunState, verdict: Verdict | Literal["timed_out"]) -> e.ApprovalDecided:
    assert state.approval is not None
    return e.ApprovalDecided(
        by="the clock" if verdict == "timed_out" else person(),
        approval=state.approval.approval,
        tool=state.rounds[-1].proposal.tool,
        verdict=verdict,
    )


def new_budget(state: RunState, limits: Limits) -> e.BudgetSet:
    budget = with_limits(state.budget.limit, limits)
    for meter in state.budget.spent.beyond(budget):
        spent = getattr(state.budget.spent, meter)
        raise InputError(f"The limit on {meter} cannot be less than the {spent} already spent.")
    return e.BudgetSet(by=person(), budget=budget)


def message(text: str) -> e.MessageSent:
    return e.MessageSent(by=person(), text=typed(text, "message"))


def closing(state: RunState, number: int, how: Literal["skipped", "advanced"]) -> e.StepClosed:
    steps = state.plan.steps
    if not 0 < number <= len(steps):
        raise InputError(f"The plan has {len(steps)} steps, so there is no step {number}.")
    step = steps[number - 1]
    if step.status not in ("open", "active"):
        raise InputError(f"Step {number} is already {step.status}.")
    return e.StepClosed(by=person(), title=step.title, how=how)


def revocation(state: RunState, tool: str) -> e.GrantRevoked:
    if tool not in state.policy.grants:
        raise InputError(f"Run {state.id} has no grant for {tool!r}.")
    return e.GrantRevoked(by=person(), tool=tool)


def withdrawal(state: RunState, tool: str) -> e.AllowanceWithdrawn:
    if all(allowed != tool for allowed, _ in state.policy.allowances):
        raise InputError(f"Nobody has allowed {tool!r} for the whole of run {state.id}.")
    return e.AllowanceWithdrawn(by=person(), tool=tool)


def typed(text: str, what: str) -> str:
    """Something that a person typed, fit for the ledger."""
    if not text.strip():
        raise InputError(f"The {what} is empty.")
    if len(text) > MAX_TEXT:
        raise InputError(f"The {what} is longer than the limit of {MAX_TEXT:,} characters.")
    return storable(text.strip())
