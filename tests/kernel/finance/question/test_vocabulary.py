import re
from pathlib import Path

import pytest

from tieout.finance.question import read_formula
from tieout.finance.question.syntax import Term, walk
from tieout.finance.vocabulary import vocabulary
from tieout.finance.vocabulary.words import plain

MANUAL = Path(__file__).parents[4] / "docs" / "questions.md"


def test_every_built_in_formula_is_made_of_the_vocabulary():
    known = vocabulary()
    formulas = [metric.formula for metric in known.metrics.values()]
    formulas += [f for item in known.items.values() for f in (*item.otherwise, *item.may_mean)]
    for formula in formulas:
        terms = [node.key for node in walk(read_formula(formula)) if isinstance(node, Term)]
        assert terms, formula
        assert all(map(known.entry, terms)), formula


def test_every_pattern_compiles_and_every_link_leads_to_an_entry():
    known = vocabulary()
    for item in known.items.values():
        single = (item.heading, item.pieces, item.rivals, item.unless, item.leftovers, item.never)
        for pattern in filter(None, (*item.labels, *item.needs, *single)):
            re.compile(pattern)
        assert all(known.entry(key) for key in (item.variant_of, item.paid) if key), item.key


def test_the_manual_gives_every_metric_as_it_is_defined():
    rows = MANUAL.read_text(encoding="utf-8").lower()
    for metric in vocabulary().metrics.values():
        assert f"| {metric.title} | `{metric.formula}` |".lower() in rows


@pytest.mark.parametrize(
    ("label", "words"),
    [
        ("Receivables, less allowances of $800 and $692", "receivable net"),
        ("(Loss)/earnings from operations", "earning from operation"),
        ("Selling expense (including net gain/(loss) of $94)", "selling expense"),
        ("Property, plant & equipment — net", "property plant and equipment net"),
    ],
)
def test_labels_are_compared_without_asides_or_punctuation(label, words):
    assert plain(label) == words
