"""Tools by which a proposer keeps its plan and working paper, and turns to the person."""

from typing import Annotated

from pydantic import Field

from tieout.errors import ToolError
from tieout.gate.tools import tool
from tieout.ledger.events import PaperAppended, PlanRevised, QuestionPut
from tieout.runtime.context import KernelContext
from tieout.text import counted

Title = Annotated[str, Field(min_length=1, max_length=300)]
Text = Annotated[str, Field(min_length=1, max_length=100_000)]


@tool(effect="read", reads=0)
def plan(context: KernelContext, steps: Annotated[tuple[Title, ...], Field(max_length=100)]) -> int:
    """Set or revise the to-do list. A step keeps its status for as long as it keeps its title."""
    if len(set(steps)) < len(steps):
        raise ToolError("Give each step a title of its own.")
    context.findings.append(PlanRevised(steps=steps))
    context.summary = f"A plan of {counted(len(steps), 'step')}"
    return len(steps)


# The paper lives in the ledger and grows in the same commit as the receipt. So an append with no
# receipt did not happen, and may be made again.
@tool(effect="write", repeatable=True)
def note(context: KernelContext, text: Text) -> str:
    """Append a paragraph to the working paper, and return the digest of the whole paper."""
    paragraph = text.strip() + "\n\n"
    paper = context.state.paper_hash.copy()
    paper.update(paragraph.encode())
    context.findings.append(PaperAppended(text=paragraph, paper=paper.hexdigest()))
    context.summary = "Added to the working paper"
    return paper.hexdigest()


@tool(effect="read", reads=0)
def ask_person(context: KernelContext, question: Text) -> None:
    """Pause the run until a person answers. The answer arrives as a message."""
    context.findings.append(QuestionPut(question=question))
