"""What a run is permitted at this moment, and which of its steps wait for a person."""

from dataclasses import dataclass, field

from tieout.ledger.terms import ApprovalMode, Contract, Effect


@dataclass
class Policy:
    scope: dict[str, Contract]
    """The tools that the task asks for."""
    grants: set[str]
    """The tools that the host has given it."""
    effects: frozenset[Effect]
    approve: ApprovalMode
    hosts: list[str] = field(default_factory=list)
    allowances: set[tuple[str, str]] = field(default_factory=set)
    """Each tool and target that a person has allowed for the rest of the run."""

    def needs_approval(self, tool: str, effect: Effect, target: str) -> bool:
        due = self.approve == "every" or (self.approve == "key" and effect != "read")
        return due and (tool, target) not in self.allowances
