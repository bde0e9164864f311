"""The ways of writing a period, and a number of years, in Chinese."""

import re
from calendar import monthrange

from tieout.finance.question.syntax import OPEN_YEAR, When, day

_DIGITS = dict(zip("〇零一二两三四五六七八九", "001223456789", strict=True))
_FIGURE = f"[{''.join(_DIGITS)}]"
_SMALL = rf"(?:[0-9]{{1,2}} |(?:[二三] )?十 (?:{_FIGURE} )?|{_FIGURE} )"
_YEARLY = r"(?:年 (?:度 )?|(?:财 政|会 计) 年 度 |财 年 )"
_YEAR = (
    rf"(?:fy (?=[0-9]{{4}} {_YEARLY}))?"
    rf"(?P<year>(?:19|20)[0-9]{{2}} |(?:{_FIGURE} ){{4}}|(?:1[5-9]|[23][0-9]) ){_YEARLY}"
)
_MONTH = rf"(?P<month>{_SMALL})月 (?:份 )?"
_LENGTH = rf"(?:[止的] ){{0,2}}(?:(?:的 )?(?P<months>{_SMALL})个 月 |(?P<whole>{_YEARLY}))"
_PARTS = (
    rf"(?:的 )?前 (?P<so_far>{_SMALL})(?:个 )?季 (?:度 )?",
    rf"(?:的 )?前 (?P<first_months>{_SMALL})个 月 ",
    # The third quarter's report is known by the nine months that it covers.
    r"(?:第 )?(?P<so_far>三 )季 (?:度 )?(?=报 )",
    rf"(?:的 )?(?:第 )?(?P<quarter>{_SMALL})(?:个 )?(?:财 )?季 (?:度 )?(?:单 季 (?:度 )?)?",
    r"(?:的 )?(?P<first_half>上 半 (?:财 )?年 |半 年 (?:度 )?|中 期 |中 (?=报 ))",
    r"(?:的 )?(?P<second_half>下 半 (?:财 )?年 )",
)
PERIODS = [
    re.compile(pattern)
    for pattern in (
        rf"{_YEAR}(?!1 月 1 日 ){_MONTH}(?P<day>{_SMALL})[日号] (?:{_LENGTH})?",
        rf"{_YEAR}{_MONTH}[末底] ",
        rf"{_YEAR}(?P<since>{_SMALL})(?:月 )?(?:[-至到] )?{_MONTH}",
        *(_YEAR + part for part in _PARTS),
        rf"{_YEAR}q (?P<quarter>[1-4] )",
        rf"{_YEAR}(?P<first_half>h 1 )",
        _YEAR,
        *_PARTS,
    )
]
"""Each matches words that are followed by one space."""
YEARS = re.compile(rf"(?:(?:最 )?近 |过 去 |这 )?(?!一 |1 )({_SMALL})(?:个 )?{_YEARLY}")


def when(match: re.Match[str]) -> When:
    part = {name: text for name, text in match.groupdict().items() if text}
    year = number(part["year"]) if "year" in part else OPEN_YEAR
    year += 2000 if 0 < year < 100 else 0
    if "month" in part:
        return _dated(year, part, match[0].replace(" ", ""))
    if "quarter" in part:
        return When(year, number(part["quarter"]), 3)
    if "second_half" in part:
        return When(year, 4, 6)
    months = 3 * number(part["so_far"]) if "so_far" in part else 6 if "first_half" in part else 12
    months = number(part["first_months"]) if "first_months" in part else months
    return When(year, max(1, months // 3), months)


def number(words: str) -> int:
    """Digits, or a Chinese numeral that is under a hundred or is read figure by figure."""
    text = "".join(_DIGITS.get(word, word) for word in words.split())
    tens, ten, units = text.partition("十")
    return int(tens or 1) * 10 + int(units or 0) if ten else int(text)


def _dated(year: int, part: dict[str, str], written: str) -> When:
    month = number(part["month"])
    first = day(year, month, 1, written)
    last = number(part["day"]) if "day" in part else monthrange(first.year, first.month)[1]
    months = number(part["months"]) if "months" in part else 12 * ("whole" in part)
    months = month - number(part["since"]) + 1 if "since" in part else months
    return When(
        year, months=months, end=day(year, month, last, written), in_month="day" not in part
    )
