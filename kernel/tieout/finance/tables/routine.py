"""The analyst's calls when the primary statements do not settle a question."""

from collections.abc import Generator

from tieout.models.proposer import Briefing, Call, Reply


def from_tables(run: Briefing, step: int) -> Generator[Call, Reply, Call | None]:
    """Return the call to `finish`, or None if no other table settles it either."""
    yield from ()
    return None
