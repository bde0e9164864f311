"""The time and memory to read a sheet and place every cell, at one size and at ten times that.

Usage: python tests/benchmarks/rows.py [ROWS]
"""

import sys
import tracemalloc
from io import BytesIO
from time import process_time

import xlsxwriter

from tieout.evidence.formats import media_type_of, sheet_document

TRIALS = 2
MOST = 12


def ledger(count, first=0):
    """Rows under headings, with a total for every ten."""
    rows = [["(in thousands)", "2024", "2023", "2022"]]
    for row in range(first, first + count):
        group = f"Division {row // 10}"
        label = f"Total {group}" if row % 10 == 9 else f"Account {row}"
        rows += [[f"{group}:", "", "", ""]] * (row % 10 == 0)
        rows.append([label, 10_000 + row, 20_000.5 + row, -30_000 - row])
    return rows


def as_csv(rows):
    return "\n".join(",".join(map(str, row)) for row in rows).encode()


def as_xlsx(rows):
    data = BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for index, row in enumerate(rows):
            sheet.write_row(index, 0, row)
    return data.getvalue()


def as_html(rows):
    lines = ("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return f"<html><body><table>{''.join(lines)}</table></body></html>".encode()


def read(data, name):
    document = sheet_document(data, name, "0" * 64, media_type_of(name, data))
    tables = [table for page in range(len(document.sheets)) for table in document.tables(page + 1)]
    return [document.place(c.mark) for t in tables for row in t.rows for c in row.cells if c]


def measure(files, name, cells):
    """The mean processor time to read one of the files, and the peak of Python's memory."""
    times = []
    for _ in range(TRIALS):
        start = process_time()
        for data in files:
            assert len(read(data, name)) == cells
        times.append((process_time() - start) / len(files))
    tracemalloc.start()
    read(files[0], name)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(times), peak / 2**20


def main(count):
    within = True
    for name, write in (("rows.csv", as_csv), ("rows.xlsx", as_xlsx), ("rows.html", as_html)):
        read(write(ledger(10)), name)
        # Ten different files, since one that is read again finds its labels in the caches.
        tenths = [write(ledger(count, first)) for first in range(0, 10 * count, count)]
        few = measure(tenths, name, 3 * count)
        many = measure([write(ledger(10 * count))], name, 30 * count)
        time, memory = (large / small for small, large in zip(few, many, strict=True))
        within = within and max(time, memory) <= MOST
        print(
            f"{name}: {count:,} rows {few[0]:.2f} s, {few[1]:.0f} MB; "
            f"{10 * count:,} rows {many[0]:.2f} s, {many[1]:.0f} MB; "
            f"time x{time:.1f}, memory x{memory:.1f}"
        )
    return within


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else 500))
