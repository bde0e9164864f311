"""Which of the digits in a draft's text claim something. A draft has more that do not."""

import re
from functools import lru_cache

from tieout.figures.numerals import MONTH, Numeral, find_numerals, fold
from tieout.figures.sentences import MARKER

_REFERENCE = (
    r"figures?|figs?\.|charts?|graphs?|slides?|appendix|annex|clauses?|paragraphs?|paras?\.?"
    r"|footnotes?|tables?|exhibits?|schedules?|notes?|sections?|items?|pages?|pp?\.|versions?"
    r"|drafts?|revision|rev\.|ref\.?|suite|room|floor|ext\.|§|\#"
)
_NAMES = r"S&P|Fortune|FTSE|Nasdaq|Russell|Nikkei|CSI|DAX|Windows|Office|Microsoft|iPhone|ISO|沪深"
_UNCLAIMED = re.compile(
    rf"""
    (?-x:{MARKER.pattern})|\[\^\w+\]|(?i:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]+@[\w.-]+
    |\b\d\d?:\d\d(?::\d\d)?\b|\b\d\d?[.-]\d\d?[.-](?:19|20)\d\d\b
    |\b\d\d?-{MONTH}(?:-\d\d(?:\d\d)?)?\b|\b{MONTH}[ ]?[-']\d\d\b|(?<!\d)'\d\d\b
    |(?:\+\d\d?[ -])?(?:\(\d{{3}}\)[ ]?|\b\d{{3}}[-.])\d{{3}}[-.]\d{{4}}\b
    |(?<![\d.,])(?:10,|0,?)?000s?(?![\d,.%])(?<!10,000)
    |\A(?:\d\d?(?:\.\d\d?)+\.?[ ](?=[A-Z\u3400-\u9fff])(?![百千万亿元倍个])
      |\(\d\d?\)[.、]?(?=[ ]*[^\W\d])(?![ ]*(?:[mb]illion|[百千万亿元个]|p[pto]))
      |\d\d?[、)]|\d\d?\.(?=[^\d]))
    |(?<=[;:。][ ])\(\d\)(?=[ ][a-z])|(?<=and[ ])\(\d\)(?=[ ][a-z])|(?<=,[ ])\(\d\)(?=[ ][a-z])
    |(?<=[A-Za-z\u3400-\u9fff%])\(\d\)|\(\d\d?\)(?=[\u3400-\u9fff])(?![百千万亿元个])
    |(?i:\b(?:{_REFERENCE})[ ]?)\d{{1,4}}(?:[.-]\d\d?)*(?:,?[ ](?:of|and|to)[ ]\d{{1,3}})?
      (?![\d%]|[.,]\d|[ ]?(?i:[mb]illion|thousand|percent))
    |(?:{_NAMES})[ ]?\d+|\b[1-4][QH](?:\d\d)?\b|\b(?:19|20)\d\d[AEF]\b|\b[2-6]G\b|\b[23]D\b
    |(?:附注|注释|附件|附表|[注表图])[ ]?(?:[一二三四五六七八九十]+[、.]?)?\(?[ ]?\d+(?:[.-]\d+)*\)?
      (?![\d,.%]|[ ]?[百千万亿元])
    |\([一二三四五六七八九十]+\)
    |第[ ]?\d+(?:[-至]\d+)?[ ]?[页章节条项款号期名位]|(?:代码|编号):?[ ]?\d+|\d{{6}}\.[A-Z]{{2}}
    |\d\d?[ ]?[-至~][ ]?\d\d?[ ]?月|(?<![\d.])\d\d?[ ]?(?:个月|个?季度|年|月|日|周|号)
    |\b\d\d?(?:[ ]?[-/][ ]?|-?[ ](?:or|and|to|versus|vs\.?)[ ])\d\d?[ -](?:week|month|year)
    |\b\d{{2,3}}-day\b|\b\d\d?M[ ]?(?:FY)?(?:20)?\d\d\b
    """,
    re.VERBOSE,
)
"""Markers, addresses, times, dates, scale notes, numbering, references, names and periods."""
_A_NAME = re.compile(r"\d[A-Z]")
_VAGUE = re.compile("[一十百千万亿]+|一[股天]")
"""Such as 万一 and 十分, which are words."""


@lru_cache(maxsize=1024)
def amounts(text: str) -> tuple[Numeral, ...]:
    """The numbers in a paragraph or a cell that claim something, in order."""
    plain = fold(text).replace("’", "'")
    masked = list(text)
    for match in _UNCLAIMED.finditer(plain):
        masked[match.start() : match.end()] = "_" * len(match[0])
    return tuple(
        each
        for each in find_numerals("".join(masked))
        if each.kind != "periods"
        and not (_A_NAME.fullmatch(each.text) or _VAGUE.fullmatch(each.text))
    )
