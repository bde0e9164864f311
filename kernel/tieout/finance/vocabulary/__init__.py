"""What the built-in analyst knows: line items, metrics and wording, all kept as TOML."""

from tieout.finance.vocabulary.entries import Item, Metric, Vocabulary, vocabulary

__all__ = ["Item", "Metric", "Vocabulary", "vocabulary"]
