"""Have the verifier reread the cells of the files in some folders, by format.

python tests/benchmarks/rereading.py FOLDER_OR_FILE... [--tatqa FILE.json] [--quiet]

In a PDF they are the cells of its statements, and in any other file those of all its tables.
TAT-QA's tables are read as CSV, and again as each other format that can be written here.

A true cell that is refused is a false alarm, which would cost a right answer. One cell in seven is
also spoiled in each way that a reader could go wrong, and a spoiled cell that passes is a miss.
"""

import argparse
import json
import sys
from collections import Counter
from decimal import Decimal
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from kernel.figures.typesetting import WRITERS, opened, tied_rows
from tieout.errors import CheckError, InputError
from tieout.evidence.formats import SUFFIXES
from tieout.figures.verifier import reread
from tieout.finance.statements import read_filing
from tieout.ledger.media import PDF

STRIDE = 7


def tables_of(document):
    """Each table as rows of tied cells."""
    pages, wanted = range(1, len(document.pages) + 1), None
    if document.media_type == PDF:
        filing = read_filing(document)
        statements = (*filing.statements, *filing.of_parent)
        pages = sorted({page for each in statements for page in each.pages})
        lines = (line for each in statements for line in each.lines)
        wanted = {amount.cell for line in lines for amount in line.amounts if amount}
    for table in (table for page in pages for table in document.tables(page)):
        rows = tied_rows(document, table)
        rows = ([cell for cell in row if wanted is None or cell.cell in wanted] for row in rows)
        yield list(filter(None, rows))


def spoilings(cell, row, next_row):
    """Each way to misread a cell, as the fields that it would change."""
    neighbour = next_row[0]
    if neighbour.row != cell.row:
        yield "next row's label", {"row": neighbour.row, "row_marks": neighbour.row_marks}
    others = (other for other in row if other.period and other.period != cell.period)
    if beside := next(others, None):
        heading = {"column": beside.column, "column_marks": beside.column_marks}
        yield "other column's heading", {**heading, "period": beside.period}
        yield "other column's period", {"period": beside.period}
    if cell.unit != "number":
        yield "scale", {"scale": 3 if cell.scale == 6 else 6}
    if cell.scale:
        yield "scale left out", {"scale": 0, "scale_mark": None}
    if value := Decimal(cell.value):
        yield "sign", {"value": f"{-value:f}"}
    yield "value", {"value": f"{value + 1:f}"}


def refusal(cell, data):
    try:
        reread(cell, data)
    except CheckError as error:
        return str(error)
    return None


def reread_table(rows, data, tried, refused, say):
    for row, next_row in zip(rows, [*rows[1:], *rows[-2:-1], *rows], strict=False):
        for cell in row:
            suffix = "scan" if cell.ocr else Path(cell.document).suffix
            tried[suffix, "true"] += 1
            if reason := refusal(cell, data):
                refused[suffix, "true"] += 1
                say(f"False alarm: {cell.row[:40]!r}: {reason}")
            elif tried[suffix, "true"] % STRIDE == 0:
                for kind, change in spoilings(cell, row, next_row):
                    tried[suffix, kind] += 1
                    if refusal(cell.model_copy(update=change), data):
                        refused[suffix, kind] += 1
                    else:
                        say(f"Missed {kind}: {cell.document} {cell.cell} {cell.row[:40]!r}")


def files(arguments):
    for place in arguments.places:
        for path in sorted(place.iterdir()) if place.is_dir() else [place]:
            if path.suffix in SUFFIXES:
                yield path.name, path.read_bytes()
    for each in json.loads(arguments.tatqa.read_text()) if arguments.tatqa else ():
        paragraphs = [paragraph["text"] for paragraph in each["paragraphs"]]
        for suffix in arguments.written_as:
            name = each["table"]["uid"][:8] + suffix
            yield name, WRITERS[suffix](paragraphs, each["table"]["table"])


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("places", nargs="*", type=Path)
    parser.add_argument("--tatqa", type=Path)
    parser.add_argument("--written-as", nargs="+", default=list(WRITERS))
    parser.add_argument("--quiet", action="store_true")
    arguments = parser.parse_args()
    say = str if arguments.quiet else print
    tried, refused = Counter(), Counter()
    for name, data in files(arguments):
        try:
            for rows in tables_of(opened(name, data)):
                reread_table(rows, data, tried, refused, say)
        except InputError as error:
            say(f"Not read: {error}")
    print(f"{'Cells':32}{'tried':>8}{'refused':>9}")
    for key, count in sorted(tried.items(), key=lambda each: each[0][0]):
        print(f"{key[0]:8}{key[1]:24}{count:8,}{refused[key]:9,}{refused[key] / count:9.2%}")


if __name__ == "__main__":
    main()
