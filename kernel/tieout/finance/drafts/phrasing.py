"""What the check says. It is made in both languages, and the claim's own is chosen last."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from tieout.finance.question import UnansweredError
from tieout.finance.vocabulary.language import both, told


@cache
def toml(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))


def phrased(table: str, key: str, *parts: str) -> str:
    english, chinese = toml("phrasing")[table][key]
    return both(english.format(*parts), chinese.format(*(told(each, "zh-Hans") for each in parts)))


def refusal(reason: str, *parts: str) -> UnansweredError:
    return UnansweredError(phrased("reasons", reason, *parts))
