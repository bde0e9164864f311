"""Every kind of event. A stored event is never rewritten, so a field may only ever be added."""

from typing import ClassVar, Literal, get_args

from pydantic import Field

from tieout.ledger.figure import Citation, Figure, SetAside
from tieout.ledger.papers import Block, Claim, Exhibit
from tieout.ledger.record import Digest, Record
from tieout.ledger.route import Fault, Route, Tokens
from tieout.ledger.signing import Envelope, PublicKey, Signature
from tieout.ledger.terms import (
    ApprovalMode,
    Card,
    Contract,
    Effect,
    Fact,
    Focus,
    Kind,
    Origin,
    Reach,
    Source,
    Usage,
)

Ending = Literal["succeeded", "unanswered", "failed", "denied", "stopped"]
Outcome = Literal["done", "failed", "drifted", "broke", "turned_away", "lost"]
"""A call `broke` if it has an outside effect and raised an error that it had not foreseen.

Two lead to a new attempt: `turned_away` before it was processed, and `lost` but paid for.
"""


class Payload(Record):
    type: ClassVar[str]


# The life of a run


class RunStarted(Payload):
    type = "run.started"
    kind: Kind
    task: str
    by: str
    software: str
    proposer: str
    retries: int
    """How many refusals or failures in a row the proposer may try again after."""
    sources: tuple[Source, ...]
    scope: tuple[Contract, ...]
    grants: tuple[str, ...]
    effects: tuple[Effect, ...]
    approve: ApprovalMode
    budget: Usage
    reach: Reach = Field(default_factory=Reach)
    route: Route | None = None
    draft: str | None = None
    """The name of the source that a check is of. It is no evidence for anything."""
    passed_over: tuple[str, ...] = ()
    """Why each document in a granted folder that is not among the sources could not be used."""


class RunLocated(Payload):
    """What resuming needs from this machine. It stands apart so that reports can withhold it."""

    type = "run.located"
    directory: str
    model: str
    script: Digest | None
    tool_files: tuple[str, ...]
    report: str | None


class ProposerFailed(Payload):
    type = "proposer.failed"
    error: str


class RunEnded(Payload):
    type = "run.ended"
    status: Ending
    reason: str | None
    spent: Usage


# A call's way through the door


class CallProposed(Payload):
    type = "call.proposed"
    tool: str
    arguments: str
    step: int | None
    origin: Origin | None = None
    """Given where a model is in the seat."""


class CallRefused(Payload):
    type = "call.refused"
    code: str
    message: str


class ApprovalRequested(Payload):
    type = "approval.requested"
    approval: str
    effect: Effect
    target: str
    defaults: str
    """The arguments that the proposal left to the tool, as JSON text."""
    about: str | None = None
    """What the call would do, where its arguments alone do not say. That is approved too."""
    picture: Digest | None = None


class BudgetExhausted(Payload):
    type = "budget.exhausted"
    needed: Usage


class CallIntended(Payload):
    type = "call.intended"
    call: str
    tool: str
    version: str
    effect: Effect
    repeatable: bool
    reserved: Usage
    retry_of: str | None


class CallReturned(Payload):
    """The tool's output as JSON text, or its failure in words; a blob where that is long."""

    type = "call.returned"
    text: str | None
    blob: Digest | None
    summary: str | None = None
    """The tool's own line for a person who watches."""


class CallShown(Payload):
    """What a call did online, in words and as a PNG."""

    type = "call.shown"
    caption: str
    said: str
    """How it went: where the page got to, any dialog, or what was wrong."""
    url: str | None
    picture: Digest | None
    blocked: tuple[str, ...]
    """The hosts that were refused meanwhile, and that a person could allow."""


class ModelReplied(Payload):
    """The host's account of a call to the model. The model's own words are the call's output."""

    type = "model.replied"
    tokens: Tokens | None
    """None if they were not counted, and the worst case is paid."""
    repairs: tuple[str, ...] = ()
    fault: Fault | None = None


class Receipt(Record):
    run: str
    call: str
    outcome: Outcome
    used: Usage
    head: Digest
    """The hash of the event before, which binds the arguments, the intent and the output."""


class CallSettled(Payload):
    type = "call.settled"
    receipt: Receipt
    signature: Signature


class CallUnknown(Payload):
    type = "call.unknown"
    call: str


# What the host's tools established


class PlanRevised(Payload):
    type = "plan.revised"
    steps: tuple[str, ...]


class FigureVerified(Payload):
    type = "figure.verified"
    figure: Figure
    cautions: tuple[str, ...]


class ExhibitAdded(Payload):
    type = "exhibit.added"
    exhibit: Exhibit


class PaperAppended(Payload):
    type = "paper.appended"
    text: str
    paper: Digest
    """The digest of the whole working paper, with this text at its end."""


class QuestionPut(Payload):
    type = "question.put"
    question: str
    yes_or_no: bool = False
    """It asks only whether to go on, so "no" stops the run."""
    host: str | None = None
    """The host that "yes" would allow."""
    send_to: str | None = None
    """The model's host, to which "yes" would let the run's content go."""


class SourceAdded(Payload):
    type = "source.added"
    source: Source


class AnswerChecked(Payload):
    type = "answer.checked"
    answer: str
    figures: tuple[str, ...]
    set_aside: tuple[SetAside, ...]
    citations: tuple[Citation, ...] = ()
    """The answer's [1] is the first."""
    interpreted: bool = False
    """A model wrote the words. Only their numbers and quotations were checked."""


class AnswerDeclined(Payload):
    type = "answer.declined"
    missing: str
    found: tuple[str, ...]
    instead: tuple[str, ...] = ()
    """Questions that the proposer thinks the same files would answer."""


class DraftChecked(Payload):
    """How a check ends: with the draft's text, and a ruling on each number in it."""

    type = "draft.checked"
    blocks: tuple[Block, ...]
    claims: tuple[Claim, ...]


class TaskUnderstood(Payload):
    """How a clarification ends: with what the model makes of a request."""

    type = "task.understood"
    facts: tuple[Fact, ...]
    focuses: tuple[Focus, ...]
    doubt: str | None


# What people did


class Decision(Payload):
    by: str


class CardConfirmed(Decision):
    type = "card.confirmed"
    card: Card
    digest: Digest


class ApprovalDecided(Decision):
    type = "approval.decided"
    approval: str
    tool: str
    verdict: Literal["approved", "allowed_for_run", "rejected", "timed_out"]


class ApprovalModeSet(Decision):
    type = "approval.mode_set"
    approve: ApprovalMode


class AllowanceWithdrawn(Decision):
    type = "allowance.withdrawn"
    tool: str


class GrantRevoked(Decision):
    type = "grant.revoked"
    tool: str


class HostAllowed(Decision):
    type = "host.allowed"
    host: str


class ConsentGiven(Decision):
    type = "consent.given"
    host: str
    files: tuple[str, ...]
    sites: tuple[str, ...]
    """What the run fetches from these may go to the host as well."""
    expires: str


class BudgetSet(Decision):
    type = "budget.set"
    budget: Usage


class StepClosed(Decision):
    type = "step.closed"
    title: str
    how: Literal["skipped", "advanced"]


class MessageSent(Decision):
    type = "message.sent"
    text: str


class StopRequested(Decision):
    type = "stop.requested"


class CallReconciled(Decision):
    type = "call.reconciled"
    call: str
    happened: bool
    witness: PublicKey | None
    """The tool's key, where a signed receipt settled it rather than a person's word."""


class ReceiptPresented(Payload):
    """The tool's own receipt. It holds the result, so it stands apart from the decision."""

    type = "receipt.presented"
    envelope: Envelope


class PayloadsErased(Decision):
    type = "payloads.erased"
    through: int
    """Every payload up to and including this sequence number."""


# The home's own chain


class KeyCreated(Payload):
    type = "key.created"
    key: PublicKey


class KeyTrusted(Decision):
    type = "key.trusted"
    key: PublicKey
    name: str
    tool: str | None
    """With a tool, the key may sign that tool's receipts and nothing else; without, reports."""


class KeyDistrusted(Decision):
    type = "key.distrusted"
    keyid: str


Control = (
    ApprovalDecided
    | ApprovalModeSet
    | AllowanceWithdrawn
    | GrantRevoked
    | HostAllowed
    | ConsentGiven
    | BudgetSet
    | StepClosed
    | MessageSent
    | StopRequested
)
"""What any process may send to a run's inbox."""

CallEvent = (
    CallRefused
    | ApprovalRequested
    | BudgetExhausted
    | CallIntended
    | CallShown
    | ModelReplied
    | CallReturned
    | CallSettled
    | CallUnknown
    | CallReconciled
    | ReceiptPresented
)
"""What can befall the call last proposed."""

Finding = (
    PlanRevised
    | FigureVerified
    | ExhibitAdded
    | PaperAppended
    | QuestionPut
    | SourceAdded
    | AnswerChecked
    | AnswerDeclined
    | DraftChecked
    | TaskUnderstood
)
"""What a tool may have recorded together with its receipt."""

Conclusion = AnswerChecked | AnswerDeclined | DraftChecked | TaskUnderstood

RunEvent = (
    RunStarted
    | RunLocated
    | CardConfirmed
    | ProposerFailed
    | RunEnded
    | PayloadsErased
    | CallProposed
    | CallEvent
    | Finding
    | Control
)
HomeEvent = KeyCreated | KeyTrusted | KeyDistrusted
Event = RunEvent | HomeEvent

EVENT_TYPES: dict[str, type[Event]] = {event.type: event for event in get_args(Event)}
