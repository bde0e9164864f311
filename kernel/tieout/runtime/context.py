"""What the host lends a tool for the length of one call."""

from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal

from tieout.errors import ToolError
from tieout.evidence.library import Library
from tieout.gate.tools import HostSupplied
from tieout.ledger.events import CallIntended, Finding
from tieout.ledger.figure import Figure
from tieout.ledger.terms import Usage
from tieout.runtime.state import RunState

Verifier = Callable[[Figure, "Context"], Iterable[str]]
"""A module's own check of a figure. It yields cautions, or raises CheckError to refuse it."""


class Context(HostSupplied):
    """Annotate a tool's parameter with this class, and the host fills it in."""

    def __init__(self, run: str, call: str, documents: Library) -> None:
        self.run = run
        self.call = call
        """With `run`, a key that no other attempt at any call has."""
        self.documents = documents
        self.summary: str | None = None
        """Set it to a line that tells a person what the call did."""
        self._stated: dict[str, Decimal] = {}

    def spend(self, *, tokens: int | None = None, cost: str | None = None) -> None:
        """Add to what this call really used. A meter that is never stated pays its worst case."""
        for meter, amount in (("tokens", tokens), ("cost", cost)):
            if amount is not None:
                if not 0 <= Decimal(str(amount)) <= 10**12:
                    raise ToolError(f"A tool cannot have used {amount} of {meter}.")
                self._stated[meter] = self._stated.get(meter, 0) + Decimal(str(amount))


class KernelContext(Context):
    """The rest of the run, for the kernel's own tools."""

    def __init__(
        self, state: RunState, intent: CallIntended, documents: Library, checks: Sequence[Verifier]
    ) -> None:
        super().__init__(state.id, intent.call, documents)
        self.state = state
        self.verifiers = checks
        self.findings: list[Finding] = []
        """Recorded together with the receipt if the call is done, and otherwise not at all."""
        self._reserved = intent.reserved

    @property
    def used(self) -> Usage:
        stated = {m: f"{n:f}" if m == "cost" else int(n) for m, n in self._stated.items()}
        return self._reserved.model_copy(update=stated) if stated else self._reserved
