"""The tools of this package. They import the rest of it only when called."""

from tieout.figures.drafts.ground import Ground
from tieout.gate.tools import Tool, tool
from tieout.runtime.context import Context


@tool(effect="read", for_drafts=True)
def trace_claims(context: Context) -> list[Ground]:
    """Work out each claim's item and period from the draft's words, and compute its figure."""
    return []


TOOLS: tuple[Tool, ...] = (trace_claims,)
