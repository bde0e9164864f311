"""The words by which statements and their lines are known."""

from tieout.evidence.wording import Wording

WORDING = Wording(__package__, "wording.toml")
