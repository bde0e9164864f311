"""What the host lends a tool for the length of one call."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from tieout.errors import ToolError
from tieout.evidence.library import Library
from tieout.gate.tools import HostSupplied
from tieout.ledger.events import Finding
from tieout.ledger.figure import Figure
from tieout.ledger.terms import Usage
from tieout.runtime.state import RunState

Verifier = Callable[[Figure, "Context"], Iterable[str]]
"""A module's own check of a figure. It yields cautions, or raises CheckError to refuse it."""


@dataclass
class Context(HostSupplied):
    """Annotate a tool's parameter with this class, and the host fills it in.

    `run`, `call`, `summary` and `spend` are public. The rest serves Tieout's own tools.
    """

    run: str
    call: str
    """With `run`, a key that no other attempt at any call has."""
    documents: Library
    state: RunState
    verifiers: Sequence[Verifier]
    reserved: Usage
    used: Usage
    findings: list[Finding] = field(default_factory=list)
    """Recorded together with the receipt if the call is done, and otherwise not at all."""
    summary: str | None = None
    """Set it to a line that tells a person what the call did."""

    def spend(self, *, tokens: int = 0, cost: str = "0") -> None:
        """State what this call really used. A call that states nothing pays its worst case."""
        used = Usage(calls=1, reads=self.reserved.reads, tokens=tokens, cost=cost)
        if cost.startswith("-") or used.beyond(self.reserved):
            raise ToolError("The tool reported a use outside the worst case that it declares.")
        self.used = used
