"""The sample's statements, among them those of FY2025, which have a single column."""

import pytest

from tieout.evidence.pdf import PdfDocument
from tieout.finance import sample
from tieout.finance.statements import read_filing
from tieout.ledger.record import digest

PRIMARY = ["income", "balance", "cash_flow"]
KINDS = [PRIMARY, ["restatement"], [*PRIMARY, "reconciliation"]]


@pytest.mark.parametrize(("path", "kinds"), list(zip(sample.FILES, KINDS, strict=True)))
def test_every_statement_of_the_sample_is_found_and_foots(path, kinds):
    data = path.read_bytes()
    statements = read_filing(PdfDocument(data, path.name, digest(data))).statements
    assert [each.kind for each in statements] == kinds
    assert all(each.foots for each in statements)
