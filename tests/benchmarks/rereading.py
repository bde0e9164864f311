"""Have the verifier reread every cell of every statement in the PDFs of some folders.

python tests/benchmarks/rereading.py FOLDER...

A true cell that is refused is a false alarm, which would cost a right answer. One cell in seven is
also spoiled in each way that a reader could go wrong, and a spoiled cell that passes is a miss.
"""

import argparse
from collections import Counter
from decimal import Decimal
from pathlib import Path

from tieout.errors import CheckError
from tieout.evidence.pdf import PdfDocument
from tieout.figures.request import CellRequest
from tieout.figures.tie import tie
from tieout.figures.verifier.page import Pages
from tieout.figures.verifier.verdict import check_cell
from tieout.finance.statements import read_filing
from tieout.ledger.record import digest

STRIDE = 7


def tied_lines(document, statement):
    def tied(amount, period):
        request = CellRequest(document=document.name, cell=amount.cell, period=period.printed)
        return tie(request, {document.name: document})

    return [
        [tied(*pair) for pair in zip(line.amounts, statement.periods, strict=True) if pair[0]]
        for line in statement.lines
    ]


def spoilings(cell, line, next_line):
    """Each way to misread a cell, as the fields that it would change."""
    neighbour = next_line[0]
    if neighbour.row != cell.row:
        yield "next row's label", {"row": neighbour.row, "row_marks": neighbour.row_marks}
    if beside := next((other for other in line if other.period != cell.period), None):
        heading = {"column": beside.column, "column_marks": beside.column_marks}
        yield "next column's heading", {**heading, "period": beside.period}
        yield "next column's period", {"period": beside.period}
    yield "scale", {"scale": 3 if cell.scale == 6 else 6}
    if cell.scale:
        yield "scale left out", {"scale": 0, "scale_mark": None}
    if value := Decimal(cell.value):
        yield "sign", {"value": str(-value)}
    yield "value", {"value": str(value + 1)}


def refusal(cell, pages):
    try:
        check_cell(cell, pages)
    except CheckError as error:
        return str(error)
    return None


def reread_statement(lines, pages, tried, refused):
    for line, next_line in zip(lines, [*lines[1:], *lines[-2:-1]], strict=False):
        for cell in line:
            tried["true"] += 1
            place = f"{cell.document} {cell.cell} {cell.row[:40]!r}"
            if reason := refusal(cell, pages):
                refused["true"] += 1
                print(f"False alarm: {place}: {reason}")
            elif tried["true"] % STRIDE == 0:
                for kind, change in spoilings(cell, line, next_line):
                    tried[kind] += 1
                    if refusal(cell.model_copy(update=change), pages):
                        refused[kind] += 1
                    else:
                        print(f"Missed {kind}: {place}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folders", nargs="+", type=Path)
    tried, refused = Counter(), Counter()
    for path in sorted(p for folder in parser.parse_args().folders for p in folder.glob("*.pdf")):
        data = path.read_bytes()
        document = PdfDocument(data, path.name, digest(data))
        with Pages(data, path.name) as pages:
            for statement in read_filing(document).statements:
                reread_statement(tied_lines(document, statement), pages, tried, refused)
    print(f"{'Cells':24}{'tried':>8}{'refused':>9}")
    for kind, count in tried.items():
        print(f"{kind:24}{count:8,}{refused[kind]:9,}{refused[kind] / count:9.2%}")


if __name__ == "__main__":
    main()
