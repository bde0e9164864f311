"""An evaluation at the terminal: a line for each question, and then the table."""

import re
import shutil
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import zip_longest

from tieout.evaluation import summary
from tieout.evaluation.questions import Question
from tieout.evaluation.scores import Score, Trial
from tieout.evaluation.trials import Entrant, Watcher
from tieout_console.cli.output import one_line, say

_MARKS = {"correct": ("✓", "green"), "wrong": ("✕", "red"), "refused": ("○", "yellow")}
_LABEL, _NARROWEST, _WIDEST, _GAP = 23, 13, 28, 2
_MAX_ID = 28


class Progress(Watcher):
    def __init__(self, questions: Sequence[Question]) -> None:
        self._total = len(questions)
        self._id_width = min(max(len(each.id) for each in questions), _MAX_ID)
        self._done = 0

    def began(self, entrant: Entrant) -> None:
        _tell(entrant.model, bold=True)
        if entrant.stopped:
            _tell(entrant.stopped, fg="red")
        self._done = 0

    def marked(self, trial: Trial) -> None:
        self._done += 1
        mark, colour = _MARKS[trial.outcome]
        count = f"{self._done:{len(str(self._total))}}/{self._total}"
        id = one_line(trial.id, _MAX_ID).ljust(self._id_width)
        line = f"{count} {id} {trial.run} {mark} {summary.verdict(trial)}: {summary.finding(trial)}"
        _tell(line + ", and its chain does not hold" * (not trial.chain_valid), fg=colour)

    def waits(self, notice: str) -> None:
        _tell(notice)


def _tell(text: str, **style: object) -> None:
    with suppress(OSError):  # A closed pipe must not lose the scores.
        say(text, err=True, **style)


def print_scores(scores: Sequence[Score]) -> None:
    """Models stand side by side, in as many tables as the terminal's width calls for."""
    width = shutil.get_terminal_size().columns
    abreast = max((width - _LABEL) // (_NARROWEST + _GAP), 1)
    for start in range(0, len(scores), abreast):
        _print_table(scores[start : start + abreast], width)
    for score in scores:
        if notes := list(_notes(score)):
            say(f"\n{score.model}", bold=True)
            for note in notes:
                say(textwrap.fill(note, width, initial_indent="  ", subsequent_indent="    "))


def _print_table(scores: Sequence[Score], width: int) -> None:
    room = min(max((width - _LABEL) // len(scores) - _GAP, _NARROWEST), _WIDEST)
    heads = [list(_heading(score, room)) for score in scores]
    widths = [max(_NARROWEST, *map(len, head)) + _GAP for head in heads]

    def line(label: str, cells: Sequence[str]) -> str:
        return (label.ljust(_LABEL) + "".join(map(str.rjust, cells, widths))).rstrip()

    say()
    for cells in zip_longest(*heads, fillvalue=""):
        say(line("", cells), bold=True)
    say("─" * (_LABEL + sum(widths)))
    for measure in summary.measures(scores):
        alarming = measure.kind == "alarm" and set(measure.cells) != {"0"}
        label = measure.label if measure.kind == "main" else f"  {measure.label}"
        say(line(label, measure.cells), fg="red" if alarming else None)


def _heading(score: Score, room: int) -> Iterator[str]:
    name, server = summary.name_and_server(score)
    line = ""
    for piece in re.split(r"(?<=[:/-])", name):
        if len(line + piece) > room:
            yield from textwrap.wrap(line, room)
            line = ""
        line += piece
    yield from textwrap.wrap(line, room)
    if server:
        yield one_line(server, room)
    yield from textwrap.wrap(summary.manner(score), room)


def _notes(score: Score) -> Iterator[str]:
    """Why runs broke down, each reason once."""
    reasons: dict[str, list[str]] = {}
    for trial in score.trials:
        if trial.outcome == "refused" and trial.reason != score.stopped:
            reason = f"{summary.ending(trial.status).capitalize()}. {trial.reason or ''}"
            reasons.setdefault(one_line(reason, 300), []).append(trial.id)
    for reason, ids in reasons.items():
        yield f"{one_line(', '.join(ids), 100)}: {reason}"
    if score.stopped:
        yield f"Stopped early. {score.stopped}"
