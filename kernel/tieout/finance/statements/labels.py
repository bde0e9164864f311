"""What a line is, going by its label."""

import unicodedata
from functools import cache, lru_cache

from tieout.finance.filing import Line
from tieout.finance.statements.wording import WORDING


def is_chinese(text: str) -> bool:
    return not text.isascii() and bool(WORDING["label.han"].search(text))


@lru_cache(maxsize=4096)
def simplified(text: str) -> str:
    """Chinese in simplified characters, with ASCII punctuation and no spaces. Other text stays."""
    if not is_chinese(text):
        return text
    return "".join(unicodedata.normalize("NFKC", text).split()).translate(_simpler())


@cache
def _simpler() -> dict[int, str]:
    pairs = "".join(WORDING.words("label.traditional")).split()
    return {ord(pair[0]): pair[1] for pair in pairs}


@lru_cache(maxsize=4096)
def bare(label: str) -> str:
    """The item's name: 营业利润 for 三、营业利润（亏损以“－”号填列）."""
    return WORDING["label.trimmings"].sub("", simplified(label))


def names(label: str, name: str) -> bool:
    return bool(WORDING[f"line.{name}"].search(bare(label)))


def is_line(line: Line, name: str) -> bool:
    return names(line.label, name)


def opens_with(line: Line, name: str) -> bool:
    """Whether a label begins with a word that places its line, such as 其中 or "Less"."""
    return bool(WORDING[f"opening.{name}"].match(simplified(line.label)))
