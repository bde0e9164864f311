"""The IFRS statements of Alder Marine plc, a fictional company."""

NAME = "Alder Marine plc"
COVER = f"^{NAME}\n^Annual report and accounts 2023"
YEARS = "For the year ended 31 December 2023\n| | 2023 | 2022\n| Notes | £m | £m"
DATES = "As at 31 December 2023\n| | 2023 | 2022\n| Notes | £m | £m"
INCOME = """
Revenue | 2 | 4,812.6 | 4,390.1
Cost of sales | | (3,105.2) | (2,877.4)
Gross profit | | 1,707.4 | 1,512.7
Distribution costs | | (402.3) | (380.9)
Administrative expenses | 3.1 | (611.8) | (590.2)
Operating profit | 3, 4 | 693.3 | 541.6
Finance income | 6(a) | 12.1 | 4.4
Finance costs | 6(b) | (88.0) | (71.5)
Profit before taxation | | 617.4 | 474.5
Taxation | 7 | (148.2) | (104.4)
Profit for the year | | 469.2 | 370.1
Attributable to:
 Owners of the parent | | 455.0 | 361.3
 Non-controlling interests | | 14.2 | 8.8
| | 469.2 | 370.1
"""
ASSETS = """
Non-current assets
Property, plant and equipment | 10 | 2,410.5 | 2,288.0
Intangible assets | 11 | 930.2 | 951.7
| | 3,340.7 | 3,239.7
Current assets
Inventories | 13 | 611.0 | 580.3
Trade and other receivables | 14 | 702.4 | 655.1
Cash and cash equivalents | 15 | 388.9 | 301.6
| | 1,702.3 | 1,537.0
Total assets | | 5,043.0 | 4,776.7
"""
EQUITY = """Equity
Share capital | 20 | 120.0 | 120.0
Retained earnings | | 2,301.1 | 2,003.5
Equity attributable to owners of the parent | | 2,421.1 | 2,123.5
Non-controlling interests | | 60.4 | 51.2
Total equity | | 2,481.5 | 2,174.7
"""
EQUITY_FIRST = f"""{ASSETS}{EQUITY}Non-current liabilities
Borrowings | 17 | 1,500.0 | 1,620.0
Deferred tax liabilities | 8 | 141.3 | 133.9
| | 1,641.3 | 1,753.9
Current liabilities
Trade and other payables | 16 | 810.2 | 760.1
Borrowings | 17 | 110.0 | 88.0
| | 920.2 | 848.1
Total liabilities | | 2,561.5 | 2,602.0
Total equity and liabilities | | 5,043.0 | 4,776.7
"""
NET_ASSETS = f"""{ASSETS}Current liabilities
Trade and other payables | 16 | (810.2) | (760.1)
Borrowings | 17 | (110.0) | (88.0)
| | (920.2) | (848.1)
Net current assets | | 782.1 | 688.9
Non-current liabilities
Borrowings | 17 | (1,500.0) | (1,620.0)
Deferred tax liabilities | 8 | (141.3) | (133.9)
| | (1,641.3) | (1,753.9)
Total liabilities | | (2,561.5) | (2,602.0)
Net assets | | 2,481.5 | 2,174.7
{EQUITY}"""
CASH_FLOW = """
Cash flows from operating activities
Cash generated from operations | 22 | 951.0 | 802.3
Interest paid | | (85.5) | (70.0)
Income taxes paid | | (139.9) | (98.8)
Net cash inflow from operating activities | | 725.6 | 633.5
Cash flows from investing activities
Purchase of property, plant and equipment | | (371.0) | (340.2)
Interest received | | 12.1 | 4.4
Net cash outflow from investing activities | | (358.9) | (335.8)
Cash flows from financing activities
Repayment of borrowings | | (98.0) | (120.0)
Dividends paid | 9 | (178.2) | (150.5)
Net cash outflow from financing activities | | (276.2) | (270.5)
Net increase in cash and cash equivalents | | 90.5 | 27.2
Cash and cash equivalents at 1 January | | 301.6 | 270.3
Effect of exchange rate changes | | (3.2) | 4.1
Cash and cash equivalents at 31 December | 15 | 388.9 | 301.6
"""
COMPANY = """
Fixed assets
Investments | 3 | 1,900.0 | 1,850.0
Current assets
Debtors | 4 | 240.5 | 210.0
Cash at bank and in hand | | 19.5 | 12.0
| | 260.0 | 222.0
Creditors: amounts falling due within one year | 5 | (95.0) | (80.0)
Net current assets | | 165.0 | 142.0
Total assets less current liabilities | | 2,065.0 | 1,992.0
Creditors: amounts falling due after one year | 6 | (700.0) | (750.0)
Net assets | | 1,365.0 | 1,242.0
Capital and reserves
Called up share capital | 7 | 120.0 | 120.0
Profit and loss account | | 1,245.0 | 1,122.0
Total shareholders’ funds | | 1,365.0 | 1,242.0
"""
TITLES = (
    "Consolidated statement of profit or loss",
    "Consolidated statement of financial position",
    "Consolidated statement of cash flows",
)


def statements(balance=EQUITY_FIRST, titles=TITLES, years=YEARS, dates=DATES):
    parts = zip(titles, (years, dates, years), (INCOME, balance, CASH_FLOW), strict=True)
    return [f"{title}\n{headings}{body}" for title, headings, body in parts]
