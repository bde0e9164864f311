"""The tools of this package. They import the rest of it only when called."""

from tieout.gate.tools import Tool

TOOLS: tuple[Tool, ...] = ()
