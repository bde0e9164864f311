"""How a run ends. Only the host rules on that, and only from the log."""

from tieout.ledger.events import AnswerChecked, AnswerDeclined, Ending, RunEnded
from tieout.runtime.state import RunState
from tieout.text import storable, without_folders

_MAX_REASON = 4000


def ruling(state: RunState) -> RunEnded | None:
    """The ending that the run's events call for, if they call for one yet."""
    if state.ended:
        return None
    last = state.rounds[-1] if state.rounds else None
    if state.stop:
        reason = f"{state.stop.by} stopped the run."
        if last and last.intent:
            reason += f" The outcome of its call to {last.intent.tool} is unknown."
        return _ending(state, "stopped", reason)
    if last is None or last.outcome is None:
        return None
    if isinstance(state.conclusion, AnswerChecked):
        return _ending(state, "succeeded")
    if isinstance(state.conclusion, AnswerDeclined):
        # To give up straight after being forbidden says nothing of what the evidence holds.
        if len(state.rounds) > 1 and state.rounds[-2].forbidden:
            return _ending(state, "denied", state.reply(state.rounds[-2]).text)
        return _ending(state, "unanswered", state.conclusion.missing)
    if last.outcome == "drifted" or state.setbacks > state.started.retries:
        return _setback(state)
    return None


def last_ruling(state: RunState) -> RunEnded:
    """The ending of a run whose proposer has no more to propose, and gave no answer."""
    if state.setbacks:
        return _setback(state)
    if state.started.kind == "question":
        return _ending(state, "unanswered", "The proposer stopped without giving an answer.")
    if not any(round.outcome == "done" for round in state.rounds):
        return _ending(state, "failed", "No step was carried out.")
    return _ending(state, "succeeded")


def proposer_failed(state: RunState, error: Exception) -> RunEnded:
    return _ending(state, "failed", f"The proposer failed: {type(error).__name__}: {error}")


def _setback(state: RunState) -> RunEnded:
    last = next(round for round in reversed(state.rounds) if round.outcome != "skipped")
    why = state.reply(last).text
    if last.outcome == "refused":
        return _ending(state, "denied", why)
    return _ending(state, "failed", f"Call {last.number} ({last.proposal.tool}) failed. {why}")


def _ending(state: RunState, status: Ending, reason: str | None = None) -> RunEnded:
    # Reports disclose the reason, and a tool's own error may well name a path.
    shown = reason and storable(without_folders(reason[:_MAX_REASON]))
    return RunEnded(status=status, reason=shown, spent=state.budget.spent)
