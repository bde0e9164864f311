"""Scores in words, which the terminal and the page share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from tieout.evaluation.scores import Score, Trial
from tieout.runtime.state import Status

_ENDINGS: dict[Status, str] = {
    "unanswered": "declined",
    "needs_approval": "paused for approval",
    "needs_budget": "out of budget",
    "needs_user": "paused to ask",
    "needs_reconcile": "reply lost",
}
_NOTHING = "–"


@dataclass(frozen=True)
class Measure:
    """A row of the summary, with a cell for each model."""

    label: str
    cells: Sequence[str]
    kind: Literal["main", "part", "alarm"] = "main"
    """A part belongs to the main row above it, and so does an alarm, which ought to be 0."""


def measures(scores: Sequence[Score]) -> Iterator[Measure]:
    yield Measure("Correct", [f"{s.correct} of {len(s.trials) + s.not_asked}" for s in scores])
    yield Measure("Wrong", [f"{s.wrong}" for s in scores])
    yield Measure("but verified", [f"{s.wrong_but_verified}" for s in scores], "alarm")
    yield Measure("Refused", [f"{s.refused}" for s in scores])
    for status in dict.fromkeys(status for s in scores for status in s.refusals):
        yield Measure(ending(status), [f"{s.refusals.get(status, 0)}" for s in scores], "part")
    if any(s.not_asked for s in scores):
        yield Measure("Not asked", [f"{s.not_asked}" for s in scores])
    yield Measure("Model calls", [f"{s.model_calls:,}" for s in scores])
    if any(s.model_calls for s in scores):
        yield from _of_calls(scores)
    yield Measure("Cost", [_dollars(s.cost) for s in scores])
    yield Measure("Time", [f"{s.seconds:,.1f} s" for s in scores])
    yield Measure("Valid chains", [f"{s.chains_valid} of {len(s.trials)}" for s in scores])


def _of_calls(scores: Sequence[Score]) -> Iterator[Measure]:
    def row(label: str, amounts: Sequence[int | str]) -> Measure:
        cells = [
            (each if isinstance(each, str) else f"{each:,}") if s.model_calls else _NOTHING
            for s, each in zip(scores, amounts, strict=True)
        ]
        return Measure(label, cells, "part" if label[0].islower() else "main")

    yield row("with no usable reply", [s.faults for s in scores])
    yield row("Repairs", [s.repairs for s in scores])
    yield row("Input tokens", [s.tokens.input for s in scores])
    yield row("read from cache", [s.tokens.cache_read for s in scores])
    yield row("written to cache", [s.tokens.cache_written for s in scores])
    yield row("Output tokens", [s.tokens.output for s in scores])
    yield row("reasoning", [s.tokens.reasoning for s in scores])
    yield row("Mean packet, bytes", [s.packet_mean for s in scores])
    yield row("largest", [s.packet_largest for s in scores])
    yield row("Prompt bytes, packets", [s.bytes_with_packets for s in scores])
    yield row("as full transcripts", [s.bytes_with_transcripts for s in scores])
    yield row("saved by packets", [_saving(s) for s in scores])


def ending(status: Status) -> str:
    return _ENDINGS.get(status, status)


def verdict(trial: Trial) -> str:
    return "wrong but verified" if trial.wrong_but_verified else trial.outcome


def finding(trial: Trial) -> str:
    """What a run came to, beside what was expected where that differs."""
    if trial.status != "succeeded":
        return ending(trial.status)
    if trial.outcome == "correct":
        return trial.value or ""
    return f"{trial.value or 'no figure'}, expected {trial.expect or 'no answer'}"


def name_and_server(score: Score) -> tuple[str, str]:
    name, _, url = score.model.partition("@http")
    return name, url.partition("//")[2].partition("/")[0]


def manner(score: Score) -> str:
    """How the model was driven."""
    sent = ", full transcripts" * score.transcript
    return f"{score.form} form{sent}" if score.form else ""


def _saving(score: Score) -> str:
    whole = score.bytes_with_transcripts
    return f"{1 - score.bytes_with_packets / whole:.1%}" if whole else _NOTHING


def _dollars(cost: str) -> str:
    amount = Decimal(cost)
    if not amount:
        return "$0"
    return f"${amount:,.4f}" if amount >= Decimal("0.0001") else f"${cost}"
