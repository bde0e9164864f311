"""The words that the host reads around a draft's numbers."""

from tieout.evidence.wording import Wording

WORDING = Wording(__package__, "wording.toml")
