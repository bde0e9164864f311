"""Small tables of fictional companies, and a way to ask about them without a run."""

from tieout.evidence.formats import media_type_of, sheet_document
from tieout.figures.compute import compute
from tieout.finance.statements import read_filing
from tieout.finance.tables.answering import find
from tieout.ledger.record import digest

REGIONS = """\
"Net sales by region were as follows (in millions):"

,2024,2023,2022
Americas,$520,$500,$410
Europe,300,320,250
Eastern Europe,45,40,30
Mainland China (excluding Hong Kong),135,140,110
Total net sales,"$1,000","$1,000",$800
"""

MONTHS = """\
Month,Number of orders,Revenue ($)
January 2024,10,400
February 2024,20,500
March 2024,60,900
"""

SHOPS = """\
Shop,Revenue ($),Staff
Harbour,1200,3
Hill,600,5
Station,300,4
"""

AWARDS = """\
,Number of shares,Weighted average price per share
"Outstanding at December 31, 2022","1,000",$5.00
Granted,300,$6.00
Forfeited,(100),$5.50
"Outstanding at December 31, 2023","1,200",$5.21
Granted,450,$7.00
Forfeited,(50),$6.00
"Outstanding at December 31, 2024","1,600",$5.69
"""

PLANS = """\
,Domestic,,Foreign,
,2024,2023,2024,2023
Discount rate,4.0%,5.0%,2.5%,2.0%
Rate of pay increase,3.0%,3.0%,1.5%,1.0%
"""

TAXES = """\
(in thousands),2024,2023
Deferred tax assets:,,
Inventories,$80,$50
Other,20,10
Valuation allowance,(30),(20)
,70,40
Deferred tax liabilities:,,
Depreciation,60,(15)
Other,5,—
Change in valuation allowance,7,9
"""

PRODUCTS = """\
单位：万元,,,,
产品,2024年营业收入,2023年营业收入,2024年营业成本,2023年营业成本
绿茶,"12,000","10,000","6,000","5,500"
红茶,"3,000","4,000","2,000","2,400"
合计,"15,000","14,000","8,000","7,900"
"""


def opened(name, text):
    data = text.encode()
    return sheet_document(data, name, digest(data), media_type_of(name, data))


def asked(question, *documents):
    """The figure's value, or else why there is none."""
    finding = find(question, [(each, read_filing(each)) for each in documents])
    if finding.figure is None:
        return finding.missing
    return compute(finding.figure, {each.name: each for each in documents}, question).value


def of_csv(question, text):
    return asked(question, opened("table.csv", text))
