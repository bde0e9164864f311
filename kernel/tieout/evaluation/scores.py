"""Marking an answer, and adding up a model's marks."""

from collections import Counter
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Literal

from tieout.evaluation.sizes import PromptSize
from tieout.ledger.record import Record
from tieout.ledger.route import Form, Route, Tokens
from tieout.runtime.result import Result
from tieout.runtime.state import Status

Outcome = Literal["correct", "wrong", "refused"]
_WIDE = Context(prec=1000, rounding=ROUND_HALF_UP)


class Trial(Record):
    """One question, put to one model."""

    id: str
    run: str
    outcome: Outcome
    wrong_but_verified: bool
    status: Status
    """As the model left it. A run that was paused has been stopped since."""
    reason: str | None
    answer: str | None
    value: str | None
    """Of the first figure."""
    expect: str | None
    model_calls: int
    repairs: int
    faults: int
    """Calls to the model that gave no move."""
    tokens: Tokens
    prompts: tuple[PromptSize, ...]
    cost: str
    seconds: float
    chain_valid: bool


class Score(Record):
    model: str
    form: Form | None
    transcript: bool
    correct: int
    wrong: int
    refused: int
    wrong_but_verified: int
    """These are among the wrong."""
    not_asked: int
    stopped: str | None
    """Why the model was not asked every question."""
    refusals: dict[Status, int]
    model_calls: int
    repairs: int
    faults: int
    tokens: Tokens
    packet_mean: int
    packet_largest: int
    bytes_with_packets: int
    """Of all the prompts, whole."""
    bytes_with_transcripts: int
    cost: str
    seconds: float
    chains_valid: int
    trials: tuple[Trial, ...]

    @property
    def passed(self) -> bool:
        return not self.not_asked and self.correct == self.chains_valid == len(self.trials)


def outcome_of(result: Result, expect: Decimal | None) -> Outcome:
    """Only a run that says what is missing has declined: one that breaks down has not."""
    if result.status != "succeeded":
        return "correct" if expect is None and result.status == "unanswered" else "refused"
    if expect is None or not result.figures:
        return "wrong"
    rounded = Decimal(result.figures[0].value).quantize(expect, context=_WIDE)
    return "correct" if rounded == expect else "wrong"


def score_of(
    model: str, route: Route | None, trials: Sequence[Trial], questions: int, stopped: str | None
) -> Score:
    outcomes = Counter(each.outcome for each in trials)
    prompts = [size for each in trials for size in each.prompts]
    packets = [size.packet for size in prompts] or [0]
    return Score(
        model=model,
        form=route.form if route else None,
        transcript=bool(route and route.transcript),
        correct=outcomes["correct"],
        wrong=outcomes["wrong"],
        refused=outcomes["refused"],
        wrong_but_verified=sum(each.wrong_but_verified for each in trials),
        not_asked=questions - len(trials),
        stopped=stopped,
        refusals=Counter(each.status for each in trials if each.outcome == "refused"),
        model_calls=sum(each.model_calls for each in trials),
        repairs=sum(each.repairs for each in trials),
        faults=sum(each.faults for each in trials),
        tokens=sum((each.tokens for each in trials), Tokens()),
        packet_mean=round(sum(packets) / len(packets)),
        packet_largest=max(packets),
        bytes_with_packets=sum(size.prefix + size.packet for size in prompts),
        bytes_with_transcripts=sum(size.prefix + size.transcript for size in prompts),
        cost=f"{sum((Decimal(each.cost) for each in trials), Decimal()).normalize():f}",
        seconds=round(sum(each.seconds for each in trials), 2),
        chains_valid=sum(each.chain_valid for each in trials),
        trials=tuple(trials),
    )
