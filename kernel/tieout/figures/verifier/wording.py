"""What a heading's words say of time and basis. Spacing is ignored, since PDFs garble it."""

import re

from tieout.figures.verifier.page import squeeze
from tieout.ledger.figure import Basis

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:tember|t)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_YEAR = re.compile(
    r"(?<!\d)((?:19|20)\d\d)(?!\d)"
    r"|(?:(?:FY|Q[1-4]|[1-4]Q) ?['’]?|(?<!\d)\d\d?(?:/\d\d?/|-[a-z]{3}-))(\d\d)(?!\d)",
    re.IGNORECASE,
)
_COUNTS = {
    "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8,
    "nine": 9, "ten": 10, "eleven": 11, "twelve": 12, "thirteen": 13, "fourteen": 14,
    "sixteen": 16, "twentyfour": 24, "twentysix": 26, "twentyseven": 27, "twentyeight": 28,
    "thirtysix": 36, "thirtynine": 39, "forty": 40, "fiftytwo": 52, "fiftythree": 53,
}  # fmt: skip
_COUNTED = re.compile(rf"({'|'.join(_COUNTS)}|\d\d?)(?:fiscal)?(month|week)")
_NAMED_LENGTHS = {
    r"threequarters|九个月|19月|前三季": 9,
    r"twoquarters|half|^h[12]|半年|六个月|16月": 6,
    r"quarter|q[1-4]|[1-4]q|季度|三个月": 3,
}
_PERMITS: dict[Basis, str] = {
    "original": r"reported|previous|original|asfiled|before|调整前|更正前|重述前",
    "restated": r"restate|revis|recast|corrected|asadjusted|reclassified|调整后|更正后|重述",
    "adjusted": r"adjusted|non(?:gaap|ifrs)|proforma|underlying|core|excluding|调整|扣除",
    "adjustment": r"adjust|restate|reclass|correct|revis|effect|impact|reconcil|gaap|调整|更正",
}
_COMPELS: dict[Basis, str] = {
    "original": r"(?:previously|originally)(?:reported|stated|filed)|调整前|更正前|重述前",
    "restated": r"(?<!un)restated|调整后|更正后|重述后",
    "adjusted": r"(?<!un)(?<!as)adjusted|non(?:gaap|ifrs)",
    "adjustment": r"adjustments?$",
}


def years(text: str) -> set[int]:
    return {int(full or f"20{short}") for full, short in _YEAR.findall(text)}


def days(text: str) -> set[tuple[int, int]]:
    """Each month and day that the text names."""
    lower = text.casefold()
    named = re.findall(rf"{_MONTH}\.? ?(\d\d?)(?!\d)", lower) or [
        (month, day) for day, month in re.findall(rf"(?<!\d)(\d\d?)(?:\w\w)?[ -]?{_MONTH}", lower)
    ]
    found = {(_MONTHS.index(month[:3]) + 1, int(day)) for month, day in named}
    for month, day in re.findall(r"(\d\d?) ?月 ?(\d\d?) ?日", lower):
        found.add((int(month), int(day)))
    for month, day in re.findall(r"\d{4}[-/.](\d\d?)[-/.](\d\d?)", lower):
        found.add((int(month), int(day)))
    for one, other in re.findall(r"(?<!\d)(\d\d?)[-/.](\d\d?)[-/.]\d\d", lower):
        found |= {(int(one), int(other)), (int(other), int(one))}
    return found


def lengths(text: str) -> set[int]:
    """The length in months of the period that the text names. Weeks may round either way."""
    letters = _letters(text)
    if counted := _COUNTED.search(letters):
        count = _COUNTS.get(counted[1]) or int(counted[1])
        return {count} if counted[2] == "month" else {round(count * 12 / 52), 3 * round(count / 13)}
    for words, length in _NAMED_LENGTHS.items():
        if re.search(words, letters):
            return {length}
    return {12} if re.search(r"year(?!todate)|年度|112月", letters) else set()


def permits(text: str, basis: Basis) -> bool:
    """Whether the words could describe an amount on this basis."""
    return basis == "reported" or bool(re.search(_PERMITS[basis], _letters(text)))


def compelled(text: str) -> Basis | None:
    """The basis that the words leave no doubt of."""
    letters = _letters(text)
    return next((basis for basis, words in _COMPELS.items() if re.search(words, letters)), None)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", squeeze(text).casefold())
