"""Real 10-K filings, against what their pages print."""

import pytest

from kernel.evidence.press import opened, tied
from kernel.finance.statements.company import only
from tieout.figures.verifier import reread
from tieout.finance.statements import read_filing

# The ticker, the fiscal year, and total assets at its end, with their scale.
FILINGS = {
    "3M_2018": ("MMM", 2018, "36500", 6),
    "ACTIVISIONBLIZZARD_2019": ("ATVI", 2019, "19845", 6),
    "ADOBE_2015": ("ADBE", 2015, "11726472", 3),
    "AMAZON_2017": ("AMZN", 2017, "131310", 6),
    "BESTBUY_2017": ("BBY", 2017, "13856", 6),
    "BLOCK_2016": ("SQ", 2016, "1211362", 3),
    "CORNING_2020": ("GLW", 2020, "30775", 6),
    "COSTCO_2021": ("COST", 2021, "59268", 6),
    "GENERALMILLS_2019": ("GIS", 2019, "30111.2", 6),
    "LOCKHEEDMARTIN_2022": ("LMT", 2022, "52880", 6),
    "NETFLIX_2015": ("NFLX", 2015, "10202871", 3),
    "NIKE_2021": ("NKE", 2021, "37740", 6),
}


@pytest.mark.parametrize("name", FILINGS)
def test_a_real_filing_is_read_footed_and_reread(shared, name):
    ticker, year, assets, scale = FILINGS[name]
    data = (shared / "filings" / f"{name}_10K.pdf").read_bytes()
    document = opened(data)
    filing = read_filing(document)
    assert ticker in filing.aliases
    for kind in ("income", "balance", "cash_flow"):
        statement = only(filing, kind)
        assert statement.foots
        assert (statement.entity, statement.currency) == (filing.entity, "USD")
        assert max(period.year for period in statement.periods) == year

    balance = only(filing, "balance")
    (total,) = (line for line in balance.lines if line.label.lower() == "total assets")
    amount, period = max(
        zip(total.amounts, balance.periods, strict=True), key=lambda pair: pair[1].year
    )
    assert (amount.value, amount.scale) == (assets, scale)
    reread(tied(document, amount.cell, period.printed), data)
