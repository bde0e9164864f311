"""Full-text search over a run's documents."""

import re
import sqlite3
from contextlib import closing
from functools import partial

from tieout.evidence.document import Document
from tieout.evidence.library import Library
from tieout.ledger.record import Record

_PASSAGE_LINES = 4
_NEAR = 4
_ENDS = re.compile(r"[.。][”\")]?\s*$")
_MAX_WORDS = 32


class Passage(Record):
    document: str
    page: int
    line: int
    text: str


def search(library: Library, documents: list[Document], query: str, limit: int) -> list[Passage]:
    """The passages that best match any of the query's words. The query is never FTS syntax."""
    match = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query)[:_MAX_WORDS])
    ranked: list[tuple[float, Passage]] = []
    for document in documents if match else ():
        with closing(sqlite3.connect(":memory:")) as db:
            db.deserialize(library.reading(document.sha256, "index", partial(_index, document)))
            rows = db.execute(
                "SELECT rank, page, line FROM passages(?) ORDER BY rank LIMIT ?", (match, limit)
            )
            ranked += [(rank, _whole_sentences(document, page, line)) for rank, page, line in rows]
    return [passage for _, passage in sorted(ranked, key=lambda each: each[0])[:limit]]


def _whole_sentences(document: Document, page: int, line: int) -> Passage:
    """A hit, with the start and end of its sentences if those are near, so it can be quoted."""
    lines = document.pages[page - 1].split("\n")
    first, last = line - 1, min(line - 1 + _PASSAGE_LINES, len(lines)) - 1
    starts = (
        n for n in range(first, max(first - _NEAR, -1), -1) if not n or _ENDS.search(lines[n - 1])
    )
    ends = (n for n in range(last, min(last + _NEAR + 1, len(lines))) if _ENDS.search(lines[n]))
    first, last = next(starts, first), next(ends, last)
    text = "\n".join(lines[first : last + 1])
    return Passage(document=document.name, page=page, line=first + 1, text=text)


def _index(document: Document) -> bytes:
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(
            "CREATE VIRTUAL TABLE passages USING fts5"
            "(page UNINDEXED, line UNINDEXED, text, tokenize='porter unicode61')"
        )
        with db:
            for page, text in enumerate(document.pages, 1):
                lines = text.split("\n")
                db.executemany(
                    "INSERT INTO passages VALUES (?, ?, ?)",
                    (
                        (page, start + 1, "\n".join(lines[start : start + _PASSAGE_LINES]))
                        for start in range(0, len(lines), _PASSAGE_LINES)
                    ),
                )
        return db.serialize()
