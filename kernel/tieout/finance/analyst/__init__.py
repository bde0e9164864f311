"""The built-in analyst: a rule-based reader of statements that refuses before it guesses."""

from tieout.finance.analyst.routine import play
from tieout.finance.analyst.understanding import understand

__all__ = ["play", "understand"]
