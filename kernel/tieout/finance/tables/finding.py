"""The tables that a question could be about. A long file is sifted by its text first."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tieout.evidence.document import Document
from tieout.finance.filing import Filing
from tieout.finance.question import Company
from tieout.finance.tables import WORDING
from tieout.finance.tables.asking import Asked, picks
from tieout.finance.tables.labels import alike, content, is_chinese, listed, read_label, words_of
from tieout.finance.tables.series import Layout, Setting, sentences
from tieout.ledger.media import PDF

MOST_PAGES = 24
"""Of one file. A rival on a page that went unread would go unnoticed, so more is a refusal."""

_SHORT_FILE = 8
_HEADING_WORDS = 14
_LONGEST_NAME = 6
_STEM = 5

Source = tuple[Document, Filing]


class TooManyPagesError(Exception):
    """Its argument is the document's name."""


def about(question: str, sources: Sequence[Source]) -> tuple[str, list[tuple[Source, set[str]]]]:
    """The files of the company that a question names, with the words that name it.

    A Chinese name has no spaces to end it, so it is cut out of the question instead.
    """
    named = []
    for document, filing in sources:
        names = [name for name in (filing.entity or document.entity, *filing.aliases) if name]
        said = [name for name in names if is_chinese(name) and len(name) > 3 and name in question]
        words = set(_naming(question, Company.called(names[0], names[1:]))) if names else set()
        named.append(((document, filing), words, said))
    chosen = [each for each in named if each[1] or each[2]]
    # A file that names no company may be of any.
    chosen += [each for each in named if each not in chosen and not (chosen and each[0][0].entity)]
    for name in sorted({name for *_, said in named for name in said}, key=len, reverse=True):
        question = question.replace(name, " ")
    return question, [(source, words) for source, words, _ in chosen]


def layouts(asked: Asked, sources: Sequence[tuple[Source, set[str]]]) -> list[Layout]:
    found = []
    for (document, filing), company in sources:
        setting = _setting(document, filing, company)
        pages = range(1, len(document.pages) + 1)
        chosen = _sifted(document, asked, setting) if len(pages) > _SHORT_FILE else pages
        found += [
            Layout(table, setting)
            for page in chosen
            for table in document.tables(page)
            if table.rows and (not setting.is_filing or table.entity in (None, document.entity))
        ]
    documents = [document for (document, _), _ in sources]
    if len(found) == 1 and all(len(each.pages) <= _SHORT_FILE for each in documents):
        text = "\n".join(page for each in documents for page in each.pages)
        setting = found[0].setting
        alone = replace(
            setting, introduction=tuple(_introduction(text)), year=setting.year or _only_year(text)
        )
        return [Layout(found[0].table, alone)]
    return found


def _naming(question: str, company: Company) -> Iterator[str]:
    words = re.findall(r"[\w&.]+", question, re.ASCII)
    for start in range(len(words)):
        for stop in range(start + 1, start + _LONGEST_NAME + 1):
            if company.is_named(run := " ".join(words[start:stop])):
                yield from words_of(run)


def _setting(document: Document, filing: Filing, company: set[str]) -> Setting:
    periods = [period for statement in filing.statements for period in statement.periods]
    lines = (line for statement in filing.statements for line in statement.lines)
    report = WORDING["time.annual_report"].search("\n".join(document.pages[:2]))
    return Setting(
        document=document.name,
        has_pages=document.media_type == PDF,
        is_filing=len(document.pages) > _SHORT_FILE or len(filing.statements) > 1,
        is_scaled=any(each and each.scale for line in lines for each in line.amounts),
        calendar={period.printed.end: period for period in periods if period.printed.end},
        year=int(report[1]) if report else None,
        company=frozenset(company),
    )


def _sifted(document: Document, asked: Asked, setting: Setting) -> list[int]:
    """The pages that have every word of some reading, and a row that those words could name."""
    wanted = {
        frozenset(word for pick in picks(reading) for word in content(pick.words))
        for reading in asked.readings
    }
    said = alike({word for words in wanted for word in words})
    respelt = {word for key in WORDING.keys("spelling") for word in words_of(key)}
    idle = listed("slight") | listed("optional") | respelt | setting.company
    stems = {
        tuple(
            tuple(each[:_STEM].removesuffix("y") for each in alike([word])) for word in words - idle
        )
        for words in wanted
    }
    chosen = []
    for page, text in _of_the_group(document.pages):
        lower = text.lower().replace("non-", "non")
        has_words = any(all(any(s in lower for s in word) for word in words) for words in stems)
        if has_words and any(_could_be_named(line, said) for line in text.split("\n")):
            chosen.append(page)
    if len(chosen) > MOST_PAGES:
        raise TooManyPagesError(document.name)
    return chosen


def _of_the_group(pages: Sequence[str]) -> Iterator[tuple[int, str]]:
    """A Chinese report ends with notes on the parent company alone, under the group's labels."""
    of_parent = False
    for page, text in enumerate(pages, 1):
        of_parent = of_parent or (
            page > _SHORT_FILE and bool(WORDING["label.parent_notes"].search(text))
        )
        of_parent = of_parent and not WORDING["label.after_notes"].search(text)
        if not of_parent:
            yield page, text


def _could_be_named(line: str, said: set[str]) -> bool:
    row = WORDING["label.row"].match(line.strip())
    label = read_label(row[1] if row else line if is_chinese(line) else "")
    return bool(label.needed) and label.needed <= said


def _introduction(text: str) -> Iterator[str]:
    """The headings of some text, and the sentences that lead into a table."""
    for line in text.split("\n"):
        for sentence in sentences(line):
            is_heading = sentence == line.strip() and len(line.split()) <= _HEADING_WORDS
            if (is_heading and not line.endswith(".")) or WORDING["label.introduces"].search(
                sentence
            ):
                yield sentence


def _only_year(text: str) -> int | None:
    years = set(WORDING["time.digits"].findall(text))
    return int(years.pop()) if len(years) == 1 else None
