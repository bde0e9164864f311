"""Press a fictional Chinese report in many layouts, and count the statements that are read exactly.

PYTHONPATH=tests python tests/benchmarks/forms.py [--reports N] [--seed N]
"""

import argparse
import random
from collections import Counter
from dataclasses import replace

from kernel.evidence.form_press import AUDITOR, SHANGHAI, SHENZHEN, press_form
from kernel.evidence.press import opened
from kernel.finance.statements.qinghe import COVER, NAME, expected, lines_of, shanghai, shenzhen
from tieout.finance.statements import read_filing


def report(chance: random.Random) -> bytes:
    manner = chance.choice([SHANGHAI, SHENZHEN, AUDITOR])
    template = replace(
        manner,
        label_width=chance.randrange(130, 240),
        bottom=chance.randrange(640, 770),
        running=f"{NAME} 2023 年年度报告全文",
        repeats_headings=chance.random() < 0.25,
        indents=chance.random() < 0.8,
        level=chance.choice([manner.level, 0.5]),
        leading=chance.choice([manner.leading, 15.6]),
    )
    return press_form(template, COVER, shenzhen() if manner is SHENZHEN else shanghai())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--reports", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    chance, counts = random.Random(options.seed), Counter[str]()
    for number in range(options.reports):
        for statement, lines in expected(read_filing(opened(report(chance)))):
            read = lines_of(statement) if statement else []
            counts["statements"] += 1
            counts["found and footing"] += bool(statement and statement.foots)
            counts["every amount right"] += [each[1] for each in read] == [
                each[1] for each in lines
            ]
            counts["every label right too"] += read == lines
            if read != lines:
                print(
                    f"Report {number}:",
                    [each[0] for each in read if each not in lines] or "cut short",
                )
    for name, count in counts.items():
        print(f"{name:24}{count:5}")


if __name__ == "__main__":
    main()
