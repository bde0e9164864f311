"""Turn the statements of some PDFs into scans, and compare what OCR gives with their text.

python tests/benchmarks/scans.py FILE.pdf... [--dpi 300] [--skew 0.7]

Each page is drawn, turned a little, blurred, greyed and saved as JPEG. A cell is given if its
statement foots, it takes part in a sum, and the verifier rereads it. It is wrong if the text has
no such amount for that year in that statement.
"""

import argparse
import io
import sys
from collections import Counter
from decimal import Decimal
from pathlib import Path

import pypdfium2
from PIL import Image, ImageFilter

sys.path.insert(0, str(Path(__file__).parents[1]))

from kernel.evidence.press import opened, tied
from tieout.errors import CheckError
from tieout.figures.verifier import reread
from tieout.finance.statements import read_filing

KINDS = ("income", "balance", "cash_flow")


def scanned(data, pages, dpi, skew):
    pictures, out = [], io.BytesIO()
    with pypdfium2.PdfDocument(data) as pdf:
        for page in pages:
            picture = pdf[page - 1].render(dpi / 72, grayscale=True).to_pil().convert("L")
            picture = picture.rotate(skew, Image.Resampling.BICUBIC, fillcolor=255)
            blurred = picture.filter(ImageFilter.GaussianBlur(0.4))
            pictures.append(blurred.point(lambda grey: 25 + 0.85 * grey))
    first, *rest = pictures
    first.save(out, "PDF", resolution=dpi, save_all=True, append_images=rest, quality=70)
    return out.getvalue()


def summed(statement):
    """Each amount that is in a sum that holds, with its period and what it stands for."""
    cells = statement.summed_cells
    for line in statement.lines:
        for amount, period in zip(line.amounts, statement.periods, strict=True):
            if amount and amount.cell in cells:
                yield amount, period, Decimal(amount.value).scaleb(amount.scale)


def compare(path, dpi, skew):
    data = path.read_bytes()
    true = [each for each in read_filing(opened(data)).statements if each.kind in KINDS]
    scan = scanned(data, sorted({page for each in true for page in each.pages}), dpi, skew)
    document = opened(scan)
    amounts = {
        (each.kind, period.printed.year, Decimal(amount.value).scaleb(amount.scale))
        for each in true
        for line in each.lines
        for amount, period in zip(line.amounts, each.periods, strict=True)
        if amount
    }
    counts = Counter(statements=len(true), cells=sum(1 for each in true for _ in summed(each)))
    for statement in read_filing(document).statements:
        if statement.kind not in KINDS or not statement.foots:
            continue
        counts["statements that foot"] += 1
        for amount, period, size in summed(statement):
            cell = tied(document, amount.cell, period.printed)
            try:
                reread(cell, scan)
            except CheckError as error:
                print(f"Refused: {error}")
                continue
            if cell.unit == "money" and cell.scale_mark is None:
                continue
            counts["cells given"] += 1
            if (statement.kind, period.printed.year, size) not in amounts:
                counts["cells wrong"] += 1
                print(f"Wrong: {path.name} {cell.row!r} {cell.column!r} {cell.value}")
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--dpi", type=int, default=300)
    parser.add_argument("--skew", type=float, default=0.7)
    arguments = parser.parse_args()
    total = Counter({"cells wrong": 0})
    for path in arguments.files:
        counts = compare(path, arguments.dpi, arguments.skew)
        print(path.name, dict(counts), flush=True)
        total.update(counts)
    print(dict(total))


if __name__ == "__main__":
    main()
