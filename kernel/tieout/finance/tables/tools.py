"""The tools of this package. They import the rest of it only when called."""

from tieout.finance.library import filing_of
from tieout.finance.tables.outcome import Finding
from tieout.gate.tools import Tool, tool
from tieout.runtime.context import Context


@tool(effect="read")
def table_cells(context: Context, question: str) -> Finding:
    """Find a figure to `compute` in any other table, by its labels: "Europe net sales 2024"."""
    from tieout.finance.tables.answering import find

    library = context.documents
    finding = find(question, [(library.open(name), filing_of(context, name)) for name in library])
    context.summary = finding.figure.name if finding.figure else "No other table settles it"
    return finding


TOOLS: tuple[Tool, ...] = (table_cells,)
