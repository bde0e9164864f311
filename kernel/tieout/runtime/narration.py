"""Events in words, for the terminal and the report alike."""

from tieout.figures.display import display
from tieout.ledger import events as e
from tieout.ledger.terms import Usage

_VERDICTS = {
    "approved": "approved the call to {tool}",
    "allowed_for_run": "allowed {tool} on that target for the rest of the run",
    "rejected": "rejected the call to {tool}",
    "timed_out": "ran out on the call to {tool}, which denies it",
}
_MODES = {"key": "key steps", "every": "every step", "auto": "no step"}


def narrate(event: e.Event) -> str:
    """One line that says no more than the event's own payload does."""
    if isinstance(event, e.Decision):
        return f"{event.by} {deed(event)}"
    if isinstance(event, e.CallEvent):
        return _of_call(event)
    match event:
        case e.RunStarted():
            return f"{event.by} started the run; {_MODES[event.approve]} to be approved"
        case e.RunEnded():
            return event.status
        case e.CallProposed():
            return f"{event.tool} {event.arguments}"
        case e.PlanRevised():
            return "; ".join(event.steps)
        case e.FigureVerified(figure=figure):
            return f"{figure.name}: {display(figure)}"
        case e.PaperAppended(text=text) | e.QuestionPut(question=text):
            return text.strip()
        case e.AnswerChecked(answer=text) | e.AnswerDeclined(missing=text):
            return text
    return ""


def deed(decision: e.Decision) -> str:
    """What a person did, as the rest of a sentence that starts with their name."""
    match decision:
        case e.ApprovalDecided(verdict=verdict, tool=tool):
            return _VERDICTS[verdict].format(tool=tool)
        case e.ApprovalModeSet(approve=approve):
            return f"set {_MODES[approve]} to be approved"
        case e.AllowanceWithdrawn(tool=tool):
            return f"withdrew the allowance for {tool}"
        case e.GrantRevoked(tool=tool):
            return f"revoked the grant for {tool}"
        case e.BudgetSet(budget=budget):
            return f"set the budget to {amounts(budget)}"
        case e.StepClosed(title=title, how=how):
            return f"{'skipped' if how == 'skipped' else 'advanced past'} the step “{title}”"
        case e.MessageSent(text=text):
            return f"said: “{text}”"
        case e.StopRequested():
            return "stopped the run"
        case e.CallReconciled(call=call, happened=happened, witness=witness):
            ground = f"by a receipt from {witness.id}" if witness else "on their own word"
            return f"recorded that {call} {'happened' if happened else 'did not happen'}, {ground}"
    return decision.type


def amounts(usage: Usage) -> str:
    return ", ".join(f"{meter}={amount}" for meter, amount in usage)


def _of_call(event: e.CallEvent) -> str:
    match event:
        case e.CallRefused():
            return event.message
        case e.ApprovalRequested():
            return f"waits for approval {event.approval}"
        case e.BudgetExhausted():
            return f"would need {amounts(event.needed)}"
        case e.CallIntended():
            again = f", in place of {event.retry_of}" if event.retry_of else ""
            return f"{event.call}: {event.tool} v{event.version}, {event.effect}{again}"
        case e.CallReturned():
            return event.summary or event.text or "a long output, stored apart"
        case e.CallSettled(receipt=receipt):
            return f"{receipt.call}: {receipt.outcome}, receipt signed"
        case e.CallUnknown():
            return f"{event.call}: outcome unknown"
    return ""
