"""The cost of one question over few files and over ten times as many.

Usage: python tests/benchmarks/many_files.py
It needs a POSIX system, to learn a child's peak memory. The companies are fictional.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

COUNTS = (10, 100)
QUESTIONS = {
    "companies": "Which company has the highest FY2024 gross margin?",
    "years": "What was the FY2023 gross margin?",
    "reviews": "Credit review",
}
ASK = """
import sys, time, tieout
tieout.ask(sys.argv[1], sys.argv[2:4])  # Imports are no part of the cost.
began = time.process_time()
result = tieout.ask(sys.argv[1], sys.argv[2:])
assert result.status == "succeeded", result.reason
print(time.process_time() - began)
"""


def statement(company, last):
    def row(label, amount):
        return f"{label},{7 * amount(last)},{7 * amount(last - 1)}"

    return "\n".join(
        [
            f"Example {company} Ltd\nConsolidated Statements of Income\n(USD in millions)",
            f",FY{last},FY{last - 1}",
            row("Revenue", lambda year: year + company),
            row("Cost of revenue", lambda _: 900),
            row("Gross profit", lambda year: year + company - 900),
            row("Income tax expense", lambda _: 100),
            row("Net income", lambda year: year + company - 1000),
        ]
    )


def cost(kind, count):
    """The processor seconds of the question, and the peak megabytes of its process."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{index}.csv") for index in range(count)]
        for index, path in enumerate(paths):
            text = statement(0, 2024 - index) if kind == "years" else statement(index, 2024)
            path.write_text(text, encoding="utf-8")
        child = subprocess.Popen(
            [sys.executable, "-c", ASK, QUESTIONS[kind], *map(str, paths)],
            env={**os.environ, "TIEOUT_HOME": str(Path(folder, "home"))},
            stdout=subprocess.PIPE,
        )
        printed = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"The question over {count} {kind} did not succeed.")
    return float(printed), usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


if __name__ == "__main__":
    for kind in QUESTIONS:
        for count in COUNTS:
            seconds, megabytes = cost(kind, count)
            print(f"{count:4} {kind:10} {seconds:6.2f} s {megabytes:5.0f} MB")
