"""Statements put together from a company's XBRL facts."""

from tieout.finance.facts.reading import filing_from_facts

__all__ = ["filing_from_facts"]
