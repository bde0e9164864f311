"""What headings and labels say of their numbers, in whatever format they are printed."""

from tieout.evidence.wording import Wording

WORDING = Wording(__name__, "wording.toml")
