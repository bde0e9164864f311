"""The one door: gate, approval, budget, intent on disk, execution, signed receipt."""

import time
from collections.abc import Sequence

from tieout.evidence.library import Library
from tieout.gate.admission import Admitted, Refusal, admit
from tieout.gate.tools import Registry
from tieout.ledger import events as e
from tieout.ledger.signing import PayloadType
from tieout.ledger.terms import Usage
from tieout.runtime.attendant import Attendant
from tieout.runtime.context import KernelContext, Verifier
from tieout.runtime.execution import Returned, Unknown, execute, look_at
from tieout.runtime.rounds import Round
from tieout.runtime.run import Run
from tieout.runtime.state import STEP_CLOSED

INLINE_LIMIT = 2000
"""Longer output is stored as a blob, and so only once however often it is returned."""
_POLL_SECONDS = 0.1


class Door:
    def __init__(
        self, run: Run, tools: Registry, verifiers: Sequence[Verifier], attendant: Attendant
    ) -> None:
        self._run = run
        self._tools = tools
        self._verifiers = verifiers
        self._library = Library(
            run.home, run.state.sources, attendant.progress, run.state.started.draft
        )
        self._attendant = attendant

    def take(self, round: Round) -> None:
        """Take a proposal as far as it can go: to its receipt, a refusal or a wait.

        A round that waited, or was cut short by a crash, comes through here again from the top.
        """
        run, state, proposal = self._run, self._run.state, round.proposal
        if round.intent and not round.intent.repeatable:
            return run.record(e.CallUnknown(call=round.intent.call))
        if state.plan.is_closed(proposal.step):
            return run.record(e.CallRefused(code=STEP_CLOSED, message="A person closed this step."))

        call = admit(proposal.tool, proposal.arguments, state.policy, self._tools)
        if isinstance(call, Refusal):
            return run.record(e.CallRefused(code=call.code, message=call.message))

        id = round.call_id(round.attempts + 1)
        context = KernelContext(run, id, self._library, self._verifiers, self._attendant.stream)
        if call.tool.look:
            run.commit()  # Looking may take a while, and the last receipt must not wait for it.
        looked = look_at(call, context)
        if not isinstance(looked, Admitted):
            return run.record(*context.seen, looked)

        call, tool, seen = looked, looked.tool, round.approved
        approved = seen and (seen.defaults, seen.about) == (call.defaults, call.about)
        if not approved and state.policy.needs_approval(tool.name, tool.effect, call.target):
            return run.record(self._request(call, round))

        needed = state.budget.spent + tool.worst_case
        if needed.beyond(state.budget.limit):
            return run.record(e.BudgetExhausted(needed=needed))

        return self._send(call, round, context)

    def _request(self, call: Admitted, round: Round) -> e.ApprovalRequested:
        again = f".{round.requests + 1}" if round.requests else ""
        return e.ApprovalRequested(
            approval=f"{self._run.state.id}-{round.number}{again}",
            effect=call.tool.effect,
            target=call.target,
            defaults=call.defaults,
            about=call.about,
            picture=self._run.journal.attach(call.picture) if call.picture else None,
        )

    def _send(self, call: Admitted, round: Round, context: KernelContext) -> None:
        run, tool = self._run, call.tool
        intent = e.CallIntended(
            call=context.call,
            tool=tool.name,
            version=tool.version,
            effect=tool.effect,
            repeatable=tool.repeatable,
            reserved=tool.worst_case,
            retry_of=round.call_id(round.attempts) if round.attempts else None,
        )
        run.record(intent)
        run.commit()

        returned = execute(call, context)
        used = context.used(intent.reserved)
        run.record(*context.seen)
        if isinstance(returned, Unknown):
            why = e.CallReturned(text=returned.why[:INLINE_LIMIT], blob=None)
            return run.record(why, e.CallUnknown(call=intent.call))
        if used is not intent.reserved and used.beyond(intent.reserved):
            returned = Returned("drifted", "It used more than the worst case that it declares.")
        # Ctrl-C reaches a tool's child processes too, so a failure then says nothing of the call.
        if returned.outcome in ("done", "turned_away") or not self._attendant.leaving:
            settle(run, intent, returned, used, context.findings)
        return self._wait(returned.wait) if returned.wait else None

    def _wait(self, seconds: float) -> None:
        self._run.commit()
        end = time.monotonic() + seconds
        while time.monotonic() < end and not (self._attendant.leaving or self._run.is_to_stop()):
            time.sleep(_POLL_SECONDS)


def settle(
    run: Run,
    intent: e.CallIntended,
    returned: Returned,
    used: Usage,
    findings: Sequence[e.Finding] = (),
) -> None:
    """Record what a call gave, and sign its receipt."""
    long = len(returned.text) > INLINE_LIMIT
    blob = run.journal.attach(returned.text.encode()) if long else None
    text = None if long else returned.text
    run.record(e.CallReturned(text=text, blob=blob, summary=returned.summary))
    if returned.outcome == "done":
        run.record(*findings)
    receipt = e.Receipt(
        run=run.state.id,
        call=intent.call,
        outcome=returned.outcome,
        used=used,
        head=run.journal.head.head,
    )
    signature = run.journal.signer.sign(PayloadType.RECEIPT, receipt.canonical())
    run.record(e.CallSettled(receipt=receipt, signature=signature))
    if long:
        run.commit()  # The proposer is about to read the blob.
