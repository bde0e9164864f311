"""A check of a draft in this process: the real reader, tracer and ruling, with no ledger."""

from functools import cache

from kernel.evidence.press import opened, press
from kernel.finance.statements import company
from tieout.evidence.drafts import read_draft
from tieout.figures.compute import compute
from tieout.figures.drafts.checking import ruled
from tieout.finance.drafts.grounds import grounds_of
from tieout.finance.statements import read_filing
from tieout.ledger.media import MARKDOWN

SEGMENTS = """
Note 12. Segments
The Garden Tools segment grew, and sales in the Garden Tools segment are seasonal.
^(In millions)
| 2022 | 2021
Net sales:
 Garden Tools | $2,500 | $2,000
 Hand Tools | 6,980 | 6,215
 Total net sales | $9,480 | $8,215
"""


class Checker:
    def __init__(self, *documents, filings=None):
        self.documents = {each.name: each for each in documents}
        self.filings = filings or [read_filing(each) for each in documents]

    def claims(self, text):
        blocks, figures = read_draft(text.encode(), "draft.md", MARKDOWN), {}

        def make(request):
            figures[request.name] = compute(request, self.documents, "")

        return list(ruled(blocks, grounds_of(blocks, self.filings, self.documents, make), figures))

    def ticks(self, text):
        """Each claim's verdict or, where one is named, its slip."""
        return " ".join(claim.slip or claim.verdict for claim in self.claims(text))


def annual_report(name=company.NAME, **parts):
    return press(company.cover(name=name), *company.statements(name=name, **parts), SEGMENTS)


@cache
def larkspur():
    return Checker(opened(annual_report()))
