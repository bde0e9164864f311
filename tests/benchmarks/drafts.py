"""Write a draft over each filing, spoil a third of its claims, and count the verdicts.

    python tests/benchmarks/drafts.py FILE... [--seed N] [--keep FOLDER]

True values are the rebuilt statements' rows, chosen by their printed labels and worked here in
Decimal. So this measures the reading of drafts and the ruling, and not the reading of tables.
"""

import argparse
import random
import re
import string
import tempfile
import tomllib
from collections import Counter
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

import tieout
from tieout.evidence.formats import media_type_of, sheet_document
from tieout.evidence.pdf import PdfDocument
from tieout.finance.statements import read_filing
from tieout.ledger.media import PDF
from tieout.ledger.record import digest

WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
SLIPS = ("year", "scale", "sign", "digits", "item")
SCALES = {"en": {3: " thousand", 6: " million", 9: " billion"}, "zh": {4: "万元", 8: "亿元"}}
CHANGES = ("growth", "change", "points")


@dataclass(frozen=True)
class Item:
    names: list[str]
    now: Decimal
    then: Decimal
    sales: tuple[Decimal, Decimal] | None

    def value(self, slot):
        shares = self.sales and (100 * self.now / self.sales[0], 100 * self.then / self.sales[1])
        return {
            "now": self.now,
            "then": self.then,
            "change": self.now - self.then,
            "growth": 100 * (self.now / self.then - 1),
            "share": shares and shares[0],
            "share_then": shares and shares[1],
            "points": shares and shares[0] - shares[1],
        }[slot]


def filing_in(path):
    data = path.read_bytes()
    kind = media_type_of(path.name, data)
    if kind == PDF:
        return read_filing(PdfDocument(data, path.name, digest(data)))
    return read_filing(sheet_document(data, path.name, digest(data), kind))


def items_of(filing, language, last):
    """Each item that one row gives, as a positive amount, for the last period and a year before."""
    found = {}
    for key, item in WORDS["items"].items():
        for table in [each for each in filing.statements if each.kind == item["in"]][:1]:
            rows = [x for x in table.lines if re.fullmatch(item["label"], x.label.lower())]
            barred = language == "en" and "unless" in item
            if barred and any(re.search(item["unless"], x.label.lower()) for x in table.lines):
                continue
            values = {
                period.year: Decimal(amount.value).scaleb(amount.scale)
                for row in rows
                for period, amount in zip(table.periods, row.amounts, strict=True)
                if amount and period.quarter == last.quarter
                if period.months in (None, last.months)
            }
            pair = values.get(last.year, 0), values.get(last.year - 1, 0)
            if len(rows) == 1 and min(pair) > 0 and pair[0] != pair[1] and language in item:
                sales = found.get("sales") if item["in"] == "income" else None
                found[key] = Item(item[language], *pair, sales and (sales.now, sales.then))
    return list(found.values())


class Writer:
    def __init__(self, filing, chance):
        self.chance, self.expected = chance, []
        income = next(each for each in filing.statements if each.kind == "income")
        self.language = "en" if income.title.isascii() else "zh"
        self.last = max(income.periods, key=lambda p: (p.year, p.quarter, -(p.months or 0)))
        self.items = items_of(filing, self.language, self.last)

    def draft(self):
        shares = WORDS["sentences"][f"{self.language}_shares"]
        paragraphs = [
            self.sentence(template, item)
            for item in self.items
            for template in self.chance.sample(WORDS["sentences"][self.language], 2)
            + [self.chance.choice(shares)] * bool(item.sales)
        ]
        return "\n\n".join([*paragraphs, self.table()]) + "\n"

    def period(self, back):
        year = self.last.year - back
        if self.language == "zh":
            return self.chance.choice([f"{year}年", f"{year}年度"])
        if self.last.months != 12:
            return f"Q{self.last.quarter} {year}"
        return self.chance.choice([f"fiscal {year}", f"FY{year}", f"FY{year % 100}", str(year)])

    def sentence(self, template, item):
        name, fields = self.chance.choice(item.names), {}
        slots = [slot for _, slot, _, _ in string.Formatter().parse(template) if slot]
        changes = [slot for slot in slots if slot in CHANGES]
        turned = bool(changes) and self.chance.random() < 0.15
        for slot in slots:
            if slot in WORDS["ways"][self.language]:
                fell = item.value(changes[0]) < 0
                fields[slot] = self.chance.choice(WORDS["ways"][self.language][slot])[fell ^ turned]
            elif slot in ("now", "then", "share", "share_then", *CHANGES):
                fields[slot] = self.number(item, slot, "sign" if turned and slot in changes else "")
        names = {"item": name, "Item": name[0].upper() + name[1:]}
        return template.format(period=self.period(0), before=self.period(1), **names, **fields)

    def table(self):
        power = 6 if self.language == "en" else 4
        corner, change = ("$ millions", "Change") if power == 6 else ("单位：万元", "同比增减")
        rows = [[corner, self.period(0), self.period(1), change], ["---"] * 4]
        for item in self.items:
            cells = [self.number(item, slot, column=power) for slot in ("now", "then", "growth")]
            rows.append([item.names[0], *cells])
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def number(self, item, slot, slip="", column=None):
        """A claim's text. A slip counts only if it changes what is written."""
        value, scales = item.value(slot), SCALES[self.language]
        power = 0
        if slot in ("now", "then", "change"):
            fitting = [each for each in scales if abs(value) >= 10**each] or [min(scales)]
            power = column or self.chance.choice(fitting[-2:])
        size = abs(value).scaleb(-power)
        places = 0 if size > 1000 else self.chance.choice([1, 2]) if size > 1 else 2
        sound = text = self.written(value, slot, power, places, column)
        if not slip and self.chance.random() < 0.48:
            slip = self.chance.choice(SLIPS)
            text = self.spoiled(item, slot, slip, (power, places, column)) or sound
            slip = slip if text != sound else ""
        self.expected.append(slip if any(digit in sound for digit in "123456789") else None)
        return text

    def spoiled(self, item, slot, slip, manner):
        value, (power, places, column) = item.value(slot), manner
        if slip == "year" and slot not in CHANGES:
            swapped = replace(item, now=item.then, then=item.now)
            swapped = replace(swapped, sales=item.sales and item.sales[::-1])
            return self.written(swapped.value(slot), slot, *manner)
        if slip == "item":
            other = self.chance.choice([each for each in self.items if each is not item])
            return self.written((other.value(slot) or value).copy_sign(value), slot, *manner)
        if slip == "scale" and power and not column:
            wrong = self.chance.choice([each for each in SCALES[self.language] if each != power])
            return self.written(value.scaleb(wrong - power), slot, wrong, places, column)
        if slip == "sign" and column:
            return self.written(-value, slot, *manner)
        if slip == "digits":
            sound = self.written(value, slot, *manner)
            return re.sub(r"([1-9])([,.]?)(?!\1)([1-9])", r"\3\2\1", sound, count=1)
        return None

    def written(self, value, slot, power, places, column):
        digits = f"{abs(value).scaleb(-power).quantize(Decimal(10) ** -places, ROUND_HALF_UP):,}"
        if slot == "points":
            return digits + (" percentage points" if self.language == "en" else "个百分点")
        if power and not column:
            return "$" * (self.language == "en") + digits + SCALES[self.language][power]
        text = digits + "%" * (not power)
        return f"({text})" if column and value < 0 else text


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder for the drafts")
    given, counts = parser.parse_args(), Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for path in given.files:
            writer = Writer(filing_in(path), random.Random(f"{given.seed} {path.name}"))
            draft = (given.keep or Path(scratch)) / f"{path.stem}.md"
            draft.write_text(writer.draft(), encoding="utf-8")
            claims = tieout.check(draft, path, home=Path(scratch) / "home").claims
            if len(claims) != len(writer.expected):
                raise SystemExit(f"{path.name}: {len(claims)} claims of {len(writer.expected)}")
            for claim, slip in zip(claims, writer.expected, strict=True):
                if slip is not None:
                    counts[slip, claim.verdict] += 1
                    counts[slip, "named"] += claim.slip == slip
                    if (claim.verdict == "ties") == bool(slip):
                        print(f"{path.name}: {slip or 'sound'} {claim.text}: {claim.reason}")
    print("| Claims | Written | Tie | Differ | Unsupported | Slip named |")
    for slip in ("", *SLIPS):
        row = [counts[slip, verdict] for verdict in ("ties", "differs", "unsupported")]
        print(
            "|", " | ".join(map(str, [slip or "sound", sum(row), *row, counts[slip, "named"]])), "|"
        )


if __name__ == "__main__":
    main()
