import ast
import re
from pathlib import Path
from string import Formatter

import pytest

import tieout.finance
from tieout.finance.question import read_formula
from tieout.finance.question.syntax import Term, walk
from tieout.finance.vocabulary import vocabulary
from tieout.finance.vocabulary.language import messages
from tieout.finance.vocabulary.words import plain

MANUAL = Path(__file__).parents[4] / "docs" / "questions.md"
SAYS = re.compile(
    r"^def say\(template|vocabulary.language import (\([^)]*|.*)\bsay\b", re.MULTILINE
)


def test_every_built_in_formula_is_made_of_the_vocabulary():
    known = vocabulary()
    formulas = [f for each in known.metrics.values() for f in (each.formula, each.chinese) if f]
    formulas += [f for item in known.items.values() for f in (*item.otherwise, *item.may_mean)]
    for formula in formulas:
        terms = [node.key for node in walk(read_formula(formula)) if isinstance(node, Term)]
        assert terms, formula
        assert all(map(known.entry, terms)), formula


def test_every_pattern_compiles_and_every_link_leads_to_an_entry():
    known = vocabulary()
    for item in (each for both in known.items.values() for each in (both, both.chinese)):
        single = (item.heading, item.pieces, item.rivals, item.unless, item.leftovers, item.never)
        for pattern in filter(None, (*item.labels, *item.needs, *single)):
            re.compile(pattern)
        assert all(known.entry(key) for key in (item.variant_of, item.paid, item.total) if key), (
            item.key
        )


def test_the_manual_gives_every_metric_as_it_is_defined():
    rows = MANUAL.read_text(encoding="utf-8").lower()
    for metric in vocabulary().metrics.values():
        assert f"| {metric.title} | `{metric.formula}` |".lower() in rows
        assert not metric.chinese or f"| `{metric.chinese}` |".lower() in rows


def test_every_message_has_its_chinese_and_every_chinese_its_message():
    sources = Path(tieout.finance.__file__).parent.rglob("*.py")
    texts = (text for path in sources if SAYS.search(text := path.read_text("utf-8")))
    nodes = [node for text in texts for node in ast.walk(ast.parse(text))]
    calls = (n for n in nodes if isinstance(n, ast.Call) and getattr(n.func, "id", "") == "say")
    said = {call.args[0].value for call in calls if isinstance(call.args[0], ast.Constant)}
    assert said - messages().keys() == set()
    written = {node.value for node in nodes if isinstance(node, ast.Constant)}
    assert messages().keys() - written == set()
    for english, chinese in messages().items():
        assert _slots(english) == _slots(chinese), english


def _slots(template):
    return sum(name is not None for _, name, _, _ in Formatter().parse(template))


@pytest.mark.parametrize(
    ("label", "words"),
    [
        ("Receivables, less allowances of $800 and $692", "receivable net"),
        ("(Loss)/earnings from operations", "earning from operation"),
        ("Selling expense (including net gain/(loss) of $94)", "selling expense"),
        ("Property, plant & equipment — net", "property plant and equipment net"),
        ("三、营业利润（亏损以“－”号填列）", "营业利润"),
        ("（一）基本每股收益(元/股)", "基本每股收益"),
        ("減：營業成本", "营业成本"),
        ("一年内到期的非流动负债", "一年内到期的非流动负债"),
    ],
)
def test_labels_are_compared_without_asides_or_punctuation(label, words):
    assert plain(label) == words
