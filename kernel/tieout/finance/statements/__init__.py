"""A filing's primary statements: found, joined across pages, dated and footed."""

from tieout.finance.statements.reading import read_filing

__all__ = ["read_filing"]
