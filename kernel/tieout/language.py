"""Tieout's own words in another language. The English text is the key."""

import json
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Literal

Language = Literal["en", "zh-Hans"]
Translate = Callable[[str], str]


@cache
def words(language: Language) -> Mapping[str, str]:
    path = Path(__file__).with_name(f"{language}.json")
    return {} if language == "en" else json.loads(path.read_bytes())


def translator(language: Language) -> Translate:
    return lambda english: words(language).get(english, english)
