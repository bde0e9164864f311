"""The tool that draws up a working paper. It imports the rest of the package only when called."""

from tieout.finance.papers.requests import Paper
from tieout.gate.tools import tool
from tieout.ledger.record import Record
from tieout.runtime.context import Context


class Summary(Record):
    answer: str
    figures: list[str]


@tool(effect="read")
def working_paper(context: Context, kind: Paper, request: str = "") -> Summary:
    """Draw up a whole credit review, or foot every statement. Pass its output to `finish`."""
    from tieout.finance.papers.drawing_up import draw_up

    answer, figures = draw_up(context, kind, request)
    context.summary = "The paper is drawn up"
    return Summary(answer=answer, figures=figures)


TOOLS = (working_paper,)
