"""Report which primary statements are found, and foot, in every PDF of some folders.

python tests/benchmarks/layouts.py FOLDER...
"""

import argparse
import time
from pathlib import Path

from tieout.errors import InputError
from tieout.evidence.pdf import PdfDocument, check
from tieout.finance.filing import Filing
from tieout.finance.statements import read_filing
from tieout.ledger.record import digest

KINDS = ("income", "balance", "cash_flow")


def verdict(filing: Filing, kind: str) -> str:
    statements = [statement for statement in filing.statements if statement.kind == kind]
    if not statements:
        return "missing"
    word = "foots" if all(statement.foots for statement in statements) else "FAILS"
    return f"{word} p{statements[0].pages[0]}"


def measure(path: Path) -> bool:
    """Print a file's row, and the sums that fail. Say whether all three statements foot."""
    data = path.read_bytes()
    try:
        check(data, path.name)
    except InputError as error:
        print(error)
        return False
    document = PdfDocument(data, path.name, digest(data))
    start = time.process_time()
    pages = len(document.pages)
    text = time.process_time() - start
    filing = read_filing(document)
    rest = time.process_time() - start - text
    verdicts = [verdict(filing, kind) for kind in KINDS]
    cells = "".join(f"{word:12}" for word in verdicts)
    print(f"{path.name:36}{cells}{pages:5}{text:8.2f}{rest:8.2f}")
    for statement in filing.statements:
        for footing in statement.footings:
            if not footing.holds:
                print(
                    f"    {statement.kind} p{statement.pages[0]}: {footing.check}. {footing.detail}"
                )
    return all(word.startswith("foots") for word in verdicts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folders", nargs="+", type=Path)
    for folder in parser.parse_args().folders:
        print(f"{folder.name:36}{''.join(f'{kind:12}' for kind in KINDS)}pages  text s  rest s")
        results = [measure(path) for path in sorted(folder.glob("*.pdf"))]
        print(f"All three found and footing: {sum(results)} of {len(results)}\n")


if __name__ == "__main__":
    main()
