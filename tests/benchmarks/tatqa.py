"""Ask the built-in analyst TAT-QA's arithmetic questions that a table alone answers.

python tests/benchmarks/tatqa.py tatqa-dev.json [--part tuned] [--paragraphs file] [--quick]

Each table is a CSV file. A third of the tables, chosen by a hash of their ids, were held out while
the rules were written.
"""

import argparse
import csv
import hashlib
import json
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from typing import Any, NamedTuple

import tieout
from tieout.errors import CheckError
from tieout.evidence.formats import media_type_of, sheet_document
from tieout.figures.compute import compute
from tieout.finance.statements import read_filing
from tieout.finance.tables.answering import find
from tieout.ledger.record import digest

Context = dict[str, Any]


class Answer(NamedTuple):
    value: str | None
    said: str
    by: str = "tables"


def part_of(context: Context) -> str:
    return "tuned" if hashlib.sha256(context["table"]["uid"].encode()).digest()[0] % 3 else "held"


def written(context: Context, folder: Path, paragraphs: str) -> list[Path]:
    """The paragraphs go above the table, below it, or in a file of their own."""
    prose = [[each["text"]] for each in context["paragraphs"]]
    rows = context["table"]["table"]
    files = [folder / "table.csv"]
    with files[0].open("w", newline="", encoding="utf-8") as file:
        together = {"above": [*prose, [], *rows], "below": [*rows, [], *prose]}
        csv.writer(file).writerows(together.get(paragraphs, rows))
    if paragraphs == "file":
        files.append(folder / "notes.txt")
        files[1].write_text("\n\n".join(text for (text,) in prose), encoding="utf-8")
    return files


def by_a_run(questions: list[str], files: list[Path]) -> Iterator[Answer]:
    for question in questions:
        result = tieout.ask(question, files, home=files[0].parent / "home")
        if result.status != "succeeded":
            yield Answer(None, result.reason or result.status)
            continue
        figure = result.figures[0]
        by_address = figure.inputs[0].name[1:2].isdigit()
        yield Answer(figure.value, result.answer or "", "tables" if by_address else "statements")


def quickly(questions: list[str], files: list[Path]) -> Iterator[Answer]:
    """With no run, no statements analyst and no verifier."""
    documents = {}
    for path in files:
        data = path.read_bytes()
        kind = media_type_of(path.name, data)
        documents[path.name] = sheet_document(data, path.name, digest(data), kind)
    sources = [(document, read_filing(document)) for document in documents.values()]
    for question in questions:
        finding = find(question, sources)
        try:
            value = finding.figure and compute(finding.figure, documents, question).value
            yield Answer(value, finding.missing or finding.before)
        except CheckError as error:
            yield Answer(None, str(error))


def verdict(answer: Answer, gold: float) -> str:
    if answer.value is None:
        return "refused"
    expected = Decimal(str(gold))
    same = Decimal(answer.value).quantize(expected, ROUND_HALF_UP) == expected
    return "right" if same else "wrong"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=["tuned", "held"])
    parser.add_argument("--paragraphs", choices=["above", "below", "file"], default="above")
    parser.add_argument("--quick", action="store_true", help=quickly.__doc__)
    parser.add_argument("--show", nargs="*", default=[], choices=["right", "wrong", "refused"])
    options = parser.parse_args()
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for index, context in enumerate(json.loads(options.data.read_bytes())):
        rows = [
            row
            for row in context["questions"]
            if (row["answer_type"], row["answer_from"]) == ("arithmetic", "table")
        ]
        if not rows or options.part not in (None, part_of(context)):
            continue
        with tempfile.TemporaryDirectory() as folder:
            files = written(context, Path(folder), options.paragraphs)
            ask = quickly if options.quick else by_a_run
            answers = list(ask([row["question"] for row in rows], files))
        for row, answer in zip(rows, answers, strict=True):
            outcome = verdict(answer, row["answer"])
            for group in ("all", part_of(context), *[f"by {answer.by}"] * bool(answer.value)):
                counts[group][outcome] += 1
            if outcome in options.show:
                print(f"{outcome} {index}: {row['question'].strip()} [{row['answer']}]")
                print(f"    {answer.value or ''} {answer.said}")
    for group, count in sorted(counts.items()):
        shares = (
            f"{count[each]:4} {each} ({count[each] / count.total():5.1%})"
            for each in ("right", "wrong", "refused")
        )
        print(f"{group:14}{count.total():4} questions:", *shares)


if __name__ == "__main__":
    main()
