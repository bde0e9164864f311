"""Telling a request for a whole working paper from a question about one figure."""

import re
from typing import Literal, get_args

from tieout.evidence.wording import Wording
from tieout.language import Language

Paper = Literal["footing", "credit_review"]

_WORDING = Wording(__package__, "wording.toml")
_LONGEST = 200


def paper_asked(task: str) -> Paper | None:
    words = " ".join(task.split()).rstrip(".?!。？！ ")
    if len(words) > _LONGEST:
        return None
    papers: tuple[Paper, ...] = get_args(Paper)
    return next((each for each in papers if _WORDING[f"request.{each}"].fullmatch(words)), None)


def language_of(task: str) -> Language:
    return "zh-Hans" if re.search("[一-鿿]", task) else "en"
