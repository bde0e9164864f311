"""Questions about tables that are not primary statements, answered by row and column label."""

from tieout.evidence.wording import Wording

WORDING = Wording(__name__, "wording.toml")
