"""The one tool of a clarification."""

from typing import Annotated

from pydantic import Field

from tieout.gate.tools import tool
from tieout.ledger.events import TaskUnderstood
from tieout.ledger.record import Record
from tieout.ledger.terms import Fact, Focus
from tieout.runtime.context import KernelContext

_Label = Annotated[str, Field(min_length=1, max_length=80)]
_Sentence = Annotated[str, Field(min_length=1, max_length=400)]


class Point(Record):
    label: _Label
    value: _Sentence


class Option(Record):
    title: _Label
    about: _Sentence


@tool(effect="read", reads=0)
def understand(
    context: KernelContext,
    facts: Annotated[tuple[Point, ...], Field(min_length=1, max_length=6)],
    focuses: Annotated[tuple[Option, ...], Field(min_length=2, max_length=4)],
    doubt: _Sentence | None = None,
) -> None:
    """Say what the request asks for.

    `facts`: up to 6, labelled such as Subject, Period and Result. `focuses`: 2 to 4 ways of taking
    the request, the plainest first. `doubt`: what she has left unclear, if that matters.
    """
    ways = {each.title: Focus(key=f"{each.title}: {each.about}", **dict(each)) for each in focuses}
    told = tuple(Fact(**dict(each)) for each in facts)
    context.findings.append(TaskUnderstood(facts=told, focuses=tuple(ways.values()), doubt=doubt))
