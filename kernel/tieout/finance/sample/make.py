"""Make the sample's PDFs. The same font and reportlab version give the same bytes.

    python -m tieout.finance.sample.make FONT [FOLDER]

FONT is a TrueType font with Chinese glyphs, of which a subset is embedded. The bundled files use
WenQuanYi Micro Hei (Debian's fonts-wqy-microhei) under the Apache License 2.0: copyright
2008-2009 The WenQuanYi Project Board of Trustees, based on the Droid fonts, copyright 2006-2008
Google Corporation.
"""

import argparse
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from reportlab.lib.pagesizes import A4
from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from tieout.finance.sample import FILES

COMPANY = "Paper Crane Optics Co., Ltd."
NOTICE = "Fictional company. Every figure is invented, as a sample for Tieout."
TEN_THOUSANDS = "Amounts in CNY ten thousands (单位：万元)"
MILLIONS = "Amounts in CNY millions"

REGULAR, BOLD, CHINESE = "Helvetica", "Helvetica-Bold", "Chinese"
INK, GREY = "#171717", "#5F5F5F"
WIDTH, HEIGHT = A4
LEFT, RIGHT = 64, WIDTH - 64
COLUMN = 84

Line = tuple[str, tuple[int, ...]]
"""A label and its amounts. One with no amounts is a heading; `=` before a label marks a total."""

# Columns: 2025 in millions, then 2024 and 2023 in ten thousands.
INCOME: list[Line] = [
    ("Revenue", (1_120, 86_400, 72_000)),
    ("Cost of sales", (-952, -70_848, -58_320)),
    ("=Gross profit", (168, 15_552, 13_680)),
    ("Selling expenses", (-38, -3_632, -3_000)),
    ("Administrative expenses", (-29, -2_600, -2_400)),
    ("Research and development expenses", (-33, -2_920, -2_480)),
    ("=Operating profit", (68, 6_400, 5_800)),
    ("Interest expense", (-4, -400, -360)),
    ("=Profit before income tax", (64, 6_000, 5_440)),
    ("Income tax expense", (-16, -1_500, -1_360)),
    ("=Net profit", (48, 4_500, 4_080)),
]
BALANCE: list[Line] = [
    ("Current assets", ()),
    ("Cash and cash equivalents", (132, 12_000, 9_800)),
    ("Accounts receivable, net", (182, 14_400, 12_000)),
    ("Inventories", (131, 10_800, 9_600)),
    ("=Total current assets", (445, 37_200, 31_400)),
    ("Non-current assets", ()),
    ("Property, plant and equipment, net", (305, 28_000, 26_000)),
    ("Intangible assets, net", (18, 2_000, 2_200)),
    ("=Total assets", (768, 67_200, 59_600)),
    ("Current liabilities", ()),
    ("Accounts payable", (149, 11_500, 9_900)),
    ("Short-term borrowings", (40, 4_000, 4_000)),
    ("=Total current liabilities", (189, 15_500, 13_900)),
    ("Non-current liabilities", ()),
    ("Long-term borrowings", (130, 10_000, 7_000)),
    ("=Total liabilities", (319, 25_500, 20_900)),
    ("Equity", ()),
    ("Share capital", (200, 20_000, 20_000)),
    ("Retained earnings", (249, 21_700, 18_700)),
    ("=Total equity", (449, 41_700, 38_700)),
    ("=Total liabilities and equity", (768, 67_200, 59_600)),
]
CASH_FLOW: list[Line] = [
    ("Cash flows from operating activities", ()),
    ("Net profit", (48, 4_500, 4_080)),
    ("Depreciation and amortization", (36, 3_200, 2_900)),
    ("Increase in accounts receivable", (-38, -2_400, -1_500)),
    ("Increase in inventories", (-23, -1_200, -900)),
    ("Increase in accounts payable", (34, 1_600, 1_020)),
    ("=Net cash provided by operating activities", (57, 5_700, 5_600)),
    ("Cash flows from investing activities", ()),
    ("Purchases of property, plant and equipment", (-59, -5_000, -4_200)),
    ("=Net cash used in investing activities", (-59, -5_000, -4_200)),
    ("Cash flows from financing activities", ()),
    ("Proceeds from long-term borrowings", (30, 3_000, 1_000)),
    ("Dividends paid", (-16, -1_500, -1_200)),
    ("=Net cash provided by (used in) financing activities", (14, 1_500, -200)),
    ("=Net increase in cash and cash equivalents", (12, 2_200, 1_200)),
    ("Cash and cash equivalents at beginning of year", (120, 9_800, 8_600)),
    ("=Cash and cash equivalents at end of year", (132, 12_000, 9_800)),
]
RECLASSIFIED = {"Cost of sales": -432, "=Gross profit": -432, "Selling expenses": 432}
RECONCILIATION: list[Line] = [
    ("Adjusted gross profit", (196,)),
    ("Start-up costs of the new coating line", (-28,)),
    ("=Gross profit", (168,)),
]


class Report:
    """A PDF, written from the top of each page down."""

    def __init__(self, path: Path, title: str) -> None:
        self.title = title
        self.canvas = Canvas(str(path), pagesize=A4, invariant=True)
        self.canvas.setTitle(f"{COMPANY} {title} (fictional)")
        self.canvas.setAuthor("Tieout")
        self.y = HEIGHT - 88

    def cover(self, subtitle: str) -> None:
        self.y = HEIGHT - 280
        self._line(COMPANY, BOLD, 26, 22)
        self._rule(LEFT, RIGHT, self.y, 1)
        self.y -= 34
        self._line(self.title, REGULAR, 20, 26)
        self._line(subtitle, REGULAR, 11, 0, GREY)
        self.end_page()

    def heading(self, text: str) -> None:
        self._line(COMPANY, REGULAR, 10, 24, GREY)
        self._line(text, BOLD, 16, 20)

    def paragraphs(self, *texts: str) -> None:
        for text in texts:
            self.y -= 9
            for line in simpleSplit(text, REGULAR, 10.5, RIGHT - LEFT):
                self._line(line, REGULAR, 10.5, 16)

    def table(
        self, title: str, unit: str, span: str, columns: Sequence[str], lines: Sequence[Line]
    ) -> None:
        """Fill a page with a table whose `span` stands over all its columns."""
        self.heading(title)
        self._line(unit, REGULAR, 9.5, 32, GREY)
        edges = [RIGHT - COLUMN * index for index in reversed(range(len(columns)))]
        start = edges[0] - COLUMN + 12
        width = stringWidth(span, BOLD, 9)
        self._text(min((start + RIGHT - width) / 2, RIGHT - width), span, BOLD, 9)
        self._rule(min(start, RIGHT - width), RIGHT, self.y - 5, 0.4)
        self.y -= 6
        for depth in range(-max(column.count("\n") for column in columns) - 1, 0):
            self.y -= 12
            for edge, column in zip(edges, columns, strict=True):
                if -depth <= len(pieces := column.split("\n")):
                    self._right(edge - 4, pieces[depth], BOLD, 9)
        self._rule(LEFT, RIGHT, self.y - 6, 0.8)
        self.y -= 4
        for label, amounts in lines:
            self._row(label, amounts, edges)
        self._rule(LEFT, RIGHT, self.y - 8, 0.8)
        self.end_page()

    def end_page(self) -> None:
        self._rule(LEFT, RIGHT, 62, 0.4)
        self.y = 48
        self._text(LEFT, NOTICE, REGULAR, 8.5, GREY)
        self._right(RIGHT, f"Page {self.canvas.getPageNumber()}", REGULAR, 8.5)
        self.canvas.showPage()
        self.y = HEIGHT - 88

    def _row(self, label: str, amounts: Sequence[int], edges: Sequence[float]) -> None:
        total = label.startswith("=")
        font = BOLD if total or not amounts else REGULAR
        self.y -= 20 if amounts else 26
        self._text(LEFT if font == BOLD else LEFT + 10, label.removeprefix("="), font, 10)
        for edge, amount in zip(edges, amounts, strict=False):
            printed = f"({-amount:,})" if amount < 0 else f"{amount:,}" if amount else "—"
            # A closing parenthesis hangs, so that digits line up.
            self._right(edge - (0.67 if amount < 0 else 4), printed, font, 10)
            if total:
                self._rule(edge - COLUMN + 12, edge, self.y + 13, 0.4)

    def _line(self, text: str, font: str, size: float, leading: float, ink: str = INK) -> None:
        self._text(LEFT, text, font, size, ink)
        self.y -= leading

    def _right(self, edge: float, text: str, font: str, size: float) -> None:
        self._text(edge - stringWidth(text, font, size), text, font, size)

    def _text(self, x: float, text: str, font: str, size: float, ink: str = INK) -> None:
        self.canvas.setFillColor(ink)
        run = self.canvas.beginText(x, self.y)
        for chinese, characters in groupby(text, lambda character: character >= "\u3000"):
            run.setFont(CHINESE if chinese else font, size)
            run.textOut("".join(characters))
        self.canvas.drawText(run)

    def _rule(self, left: float, right: float, y: float, weight: float) -> None:
        self.canvas.setStrokeColor(INK)
        self.canvas.setLineWidth(weight)
        self.canvas.line(left, y, right, y)


def annual_report_2024(path: Path) -> None:
    report = Report(path, "Annual Report 2024")
    report.cover("For the fiscal year ended December 31, 2024")
    report.heading("The year in review")
    report.paragraphs(
        "We grind, coat and assemble lenses for microscopes and survey instruments. Revenue grew "
        "by a fifth this year, led by orders for survey instruments.",
        "Optical glass cost more than in the year before, and the gross margin narrowed. We began "
        "to build a second coating line, paid for from operations and a long-term loan.",
    )
    report.end_page()
    for title, span, lines in (
        ("Consolidated Income Statement", "Year ended December 31,", INCOME),
        ("Consolidated Balance Sheet", "As of December 31,", BALANCE),
        ("Consolidated Statement of Cash Flows", "Year ended December 31,", CASH_FLOW),
    ):
        printed = [(label, amounts[1:]) for label, amounts in lines]
        report.table(title, TEN_THOUSANDS, span, ["2024", "2023"], printed)
    report.canvas.save()


def restatement_2024(path: Path) -> None:
    report = Report(path, "Notice of Restatement")
    report.heading("Notice of Restatement for Fiscal Year 2024")
    report.paragraphs(
        "Our annual report for 2024 counted the cost of delivering goods to customers among "
        "selling expenses. That cost is part of fulfilling a sale, and belongs in cost of sales.",
        "We have restated the year ended December 31, 2024 to correct this. Gross profit is lower "
        "than first reported. Revenue, operating profit, net profit, balances and cash flows are "
        "unchanged. The restated amounts on the next page replace those in the annual report.",
    )
    report.end_page()
    lines: list[Line] = []
    for label, (_, original, _) in INCOME:
        adjustment = RECLASSIFIED.get(label, 0)
        lines.append((label, (original, adjustment, original + adjustment)))
    report.table(
        "Restatement of the Consolidated Income Statement",
        TEN_THOUSANDS,
        "Year ended December 31, 2024",
        ["As previously\nreported", "Adjustment", "As restated"],
        lines,
    )
    report.canvas.save()


def annual_report_2025(path: Path) -> None:
    report = Report(path, "Annual Report 2025")
    report.cover("For the fiscal year ended December 31, 2025")
    report.heading("The year in review")
    report.paragraphs(
        "Our second coating line opened this year, and revenue passed CNY 1 billion. From this "
        "report on, we state amounts in millions.",
        "Adjusted gross profit, which leaves out the cost of starting the new line, was CNY 196 "
        "million. It is not a measure under accounting standards; the last page reconciles it to "
        "gross profit.",
    )
    report.end_page()
    year = "Year ended December 31,"
    income = [(label, amounts[:1]) for label, amounts in INCOME]
    balance = [(label, (a[0], a[1] // 100) if a else ()) for label, a in BALANCE]
    cash_flow = [(label, amounts[:1]) for label, amounts in CASH_FLOW]
    for title, span, columns, lines in (
        ("Consolidated Income Statement", year, ["2025"], income),
        ("Consolidated Balance Sheet", "As of December 31,", ["2025", "2024"], balance),
        ("Consolidated Statement of Cash Flows", year, ["2025"], cash_flow),
        ("Reconciliation of adjusted gross profit", year, ["2025"], RECONCILIATION),
    ):
        report.table(title, MILLIONS, span, columns, lines)
    report.canvas.save()


def make(font: Path, folder: Path) -> None:
    registerFont(TTFont(CHINESE, str(font)))
    writers = (annual_report_2024, restatement_2024, annual_report_2025)
    for write, file in zip(writers, FILES, strict=True):
        write(folder / file.name)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Make the sample's PDFs.")
    parser.add_argument("font", type=Path, help="a TrueType font with Chinese glyphs")
    parser.add_argument("folder", type=Path, nargs="?", default=Path(__file__).parent)
    arguments = parser.parse_args()
    make(arguments.font, arguments.folder)
