"""Full-text search over a run's documents."""

import re
import sqlite3
from contextlib import closing
from functools import partial

from tieout.evidence.document import Document
from tieout.evidence.library import Library
from tieout.ledger.record import Record

_PASSAGE_LINES = 4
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
                "SELECT rank, page, line, text FROM passages(?) ORDER BY rank LIMIT ?",
                (match, limit),
            )
            ranked += [
                (rank, Passage(document=document.name, page=page, line=line, text=text))
                for rank, page, line, text in rows
            ]
    return [passage for _, passage in sorted(ranked, key=lambda each: each[0])[:limit]]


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
