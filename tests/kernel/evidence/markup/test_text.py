import re

import pytest

from tieout.evidence.markup import markdown, text

FILING = """\
<PAGE>
                     HARBOR LANTERN CORP. (fictional)
                    CONSOLIDATED STATEMENTS OF INCOME
                 (In thousands, except per share amounts)
<TABLE>
<CAPTION>
                                               Year Ended December 31,
                                          ----------------------------------
                                            1997         1996         1995
                                          --------     --------     --------
<S>                                       <C>          <C>          <C>
Revenues:
  Net sales.............................  $ 48,210     $ 41,007     $ 39,950
  Royalties . . . . . . . . . . . . . . .      790                       310
                                          --------     --------     --------
                                            49,000       41,007       40,260
Cost of sales and the longest of all labels 30,100       26,500       27,000
Other expense                                 (120)          --        1,000
Net income per share....................  $    .52     $    .41     $    .39
</TABLE>

     Net  sales  increased  by  17.6%  to  $48.2  million  in 1997,  as the
company  sold  1,200  more lanterns  than  in  the  year  before,  which
was a record.  It had  40  stores.
"""


def lines_of(source, reader=text):
    [sheet] = reader.read_sheets(source.encode(), "notes")
    return sheet.lines


def rows(source, reader=text):
    """Each row's cells by their column, or by their first and last if they span several."""
    return [
        {
            (s.column, s.column + s.width - 1) if s.width > 1 else s.column: s.text
            for s in line.slots
        }
        for line in lines_of(source, reader)
        if line.table and line.slots
    ]


def paragraphs(source, reader=text):
    return [line.text for line in lines_of(source, reader) if line.paragraph]


def test_an_old_filing_has_its_numbers_under_their_years():
    assert rows(FILING) == [
        {(2, 4): "Year Ended December 31,"},
        {2: "1997", 3: "1996", 4: "1995"},
        {1: "Revenues:"},
        {1: "Net sales", 2: "$ 48,210", 3: "$ 41,007", 4: "$ 39,950"},
        {1: "Royalties", 2: "790", 4: "310"},
        {2: "49,000", 3: "41,007", 4: "40,260"},
        {1: "Cost of sales and the longest of all labels", 2: "30,100", 3: "26,500", 4: "27,000"},
        {1: "Other expense", 2: "(120)", 3: "--", 4: "1,000"},
        {1: "Net income per share", 2: "$ .52", 3: "$ .41", 4: "$ .39"},
    ]


def test_titles_and_justified_prose_are_no_part_of_a_table():
    assert paragraphs(FILING)[1:4] == [
        "CONSOLIDATED STATEMENTS OF INCOME",
        "(In thousands, except per share amounts)",
        "Net sales increased by 17.6% to $48.2 million in 1997, as the",
    ]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_each_address_is_of_the_characters_in_the_file(ending):
    source = FILING.splitlines()
    lines = lines_of(ending.join(source))
    assert len(lines) == len(source)
    for slot in (slot for line in lines for slot in line.slots):
        number, start, end = map(int, re.findall(r"\d+", slot.at))
        assert source[number - 1][start:end].split() == slot.text.split()


def test_only_a_form_feed_starts_a_sheet_and_lines_count_on():
    _, second = text.read_sheets(b"One\n\fTwo\n", "notes.txt")
    assert second.lines[0].slots[0].at == "L3:0-3"


def test_a_heading_spans_the_years_that_it_is_centred_over():
    source = """\
              Three Months Ended      Six Months Ended
                   June 30,               June 30,
               2024        2023       2024        2023
Sales         1,200       1,100      2,300       2,050
"""
    assert rows(source)[:2] == [
        {(2, 3): "Three Months Ended", (4, 5): "Six Months Ended"},
        {(2, 3): "June 30,", (4, 5): "June 30,"},
    ]


def test_a_word_over_one_column_stays_with_it():
    source = """\
                     Restated
            2024         2023         2022
Sales      1,200        1,100        1,000
"""
    assert rows(source)[0] == {3: "Restated"}


@pytest.mark.parametrize(
    "source",
    [
        "Item\t2024\t2023\nSales to others\t1,200\t1,100\nCosts\t700\t650",
        "Item\t\t2024\t2023\nSales to others\t1,200\t1,100\nCosts\t\t700\t650",
        "Item  2024  2023\nSales to others  1,200  1,100\nCosts  700  650",
        "Item              2024  2023\nSales to others  1,200 1,100\nCosts              700   650",
        "+--+--+---+\n| Item | 2024 | 2023 |\n+--+--+---+\n"
        "| Sales to others | 1,200 | 1,100 |\n| Costs | 700 | 650 |",
    ],
)
def test_a_table_reads_the_same_however_it_is_drawn(source):
    assert rows(source) == [
        {1: "Item", 2: "2024", 3: "2023"},
        {1: "Sales to others", 2: "1,200", 3: "1,100"},
        {1: "Costs", 2: "700", 3: "650"},
    ]


def test_a_blank_between_tabs_keeps_its_column():
    assert rows("\t2024\t2023\nSales\t12\t11\nFines\t\t3")[-1] == {1: "Fines", 3: "3"}


def test_a_number_is_not_put_under_a_year_by_guess_where_nothing_lines_up():
    source = "Item  2024  2023\nSales to others  1,200  1,100\nFines  700\nTax  5  4"
    assert paragraphs(source)[:2] == ["Item 2024 2023", "Sales to others 1,200 1,100"]


def test_chinese_labels_are_two_columns_wide():
    source = """\
项目            2021年    2020年
营业收入         1,200     1,100
税金及附加                    65
"""
    assert rows(source)[-1] == {1: "税金及附加", 3: "65"}


def test_markdown_cells_lose_their_markup_and_keep_their_columns():
    source = """\
Item | 2024 | 2023
:--|--:|--:
**Net sales** | **1,200**[^1] | \\$1,100
&nbsp;&nbsp;Buy\\|sell<sup>2</sup> | | (7)
"""
    assert rows(source, markdown)[1:] == [
        {1: "Net sales", 2: "1,200", 3: "$1,100"},
        {1: "Buy|sell", 3: "(7)"},
    ]
    assert [line.slots[0].indent for line in lines_of(source, markdown)[1:]] == [0, 1]


def test_markdown_prose_is_what_a_reader_sees():
    source = """\
# Sales in *2024*
Sales **rose 17.5%
to $195.9** billion, [we hear](https://example.com/12).
1. Costs were ~~40~~ 41.
2. Tax was 2 * 3.

<!-- 55 -->

[^1]: 12%
"""
    lines = lines_of(source, markdown)
    assert [line.text for line in lines if line.heading] == ["Sales in 2024"]
    assert "\n".join(line.text for line in lines).split("\n\n")[:4] == [
        "Sales in 2024",
        "Sales rose 17.5%\nto $195.9 billion, we hear.",
        "Costs were 41.",
        "Tax was 2 * 3.",
    ]
    assert paragraphs(source, markdown)[5:] == ["12%"]


def test_a_table_in_a_code_fence_is_read():
    assert rows("```\n      2024  2023\nCash    10    20\n```", markdown)[1][3] == "20"


def test_columns_that_drift_hold_and_a_page_number_is_no_total():
    source = """\
                    January 28,  January 29,
                       2023         2022
Cash              $     7,377 $     4,315
Securities                 59            —
Loans                     4,212       604
Fines                                  12
Total assets      $    11,648 $     4,931

                         55
"""
    assert rows(source)[0] == {2: "January 28,", 3: "January 29,"}
    assert [row.get(3) for row in rows(source)[2:]] == ["$ 4,315", "—", "604", "12", "$ 4,931"]


def test_a_heading_shows_the_columns_where_no_row_fills_them_all():
    source = "          Debit   Credit\nCash        100\nSales                100"
    assert rows(source)[1:] == [{1: "Cash", 2: "100"}, {1: "Sales", 3: "100"}]
