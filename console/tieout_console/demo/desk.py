"""The demonstration's module: it sends a desk a notice, then hands over to the analyst.

The notice is a real outside effect, a line in a file, so that a repeat of it can be counted.
"""

from pathlib import Path

import tieout
from tieout.host.toolbox import Toolbox
from tieout.ledger.home import Home
from tieout.models.proposer import Briefing, Moves


def outbox(run: str) -> Path:
    with Home() as home:
        return home.path / "demo" / f"{run}.txt"


@tieout.tool(effect="external")
def notify_desk(context: tieout.Context, text: str) -> str:
    """Send a notice to the credit desk's outbox."""
    path = outbox(context.run)
    path.parent.mkdir(exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.write(text + "\n")
    return "sent"


def _play(run: Briefing) -> Moves:
    yield tieout.Call.of("notify_desk", text="The review has begun.")
    analyst = Toolbox().module_with_proposer("").proposer
    assert analyst is not None
    yield from analyst(run)


MODULE = tieout.Module(
    name="demo",
    tools=[notify_desk],
    proposer=_play,
    proposer_name="built-in analyst, after one scripted notice",
)
