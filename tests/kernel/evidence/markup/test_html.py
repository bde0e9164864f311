from datetime import date

import pytest
from lxml import html as lxml_html

from tieout.errors import InputError
from tieout.evidence.markup.html import MAX_DEPTH, read_sheets
from tieout.ledger.figure import Period

HEADER = """<div style="display:none"><x:header><x:hidden>
<x:nonNumeric name="dei:EntityRegistrantName" contextRef="part">Lantern Finance</x:nonNumeric>
<x:nonNumeric name="dei:EntityRegistrantName" contextRef="year">Harbor Lantern</x:nonNumeric>
</x:hidden><x:resources>
<i:context id="year"><i:period><i:startDate>2024-01-01</i:startDate>
  <i:endDate>2024-12-31</i:endDate></i:period></i:context>
<i:context id="weeks"><i:period><i:startDate>2023-09-04</i:startDate>
  <i:endDate>2024-05-12</i:endDate></i:period></i:context>
<i:context id="midnight"><i:period><i:instant>2025-01-01T00:00:00</i:instant></i:period></i:context>
<i:context id="part"><i:entity><i:segment>
  <d:explicitMember dimension="srt:SegmentAxis">hl:GlassMember</d:explicitMember>
  </i:segment></i:entity><i:period><i:instant>2024-12-31</i:instant></i:period></i:context>
<i:unit id="eur"><i:measure>iso4217:EUR</i:measure></i:unit>
<i:unit id="pure"><i:measure>xbrli:pure</i:measure></i:unit>
<i:unit id="each"><i:divide><i:unitNumerator><i:measure>iso4217:EUR</i:measure></i:unitNumerator>
  <i:unitDenominator><i:measure>xbrli:shares</i:measure></i:unitDenominator></i:divide></i:unit>
</x:resources></x:header></div>"""


def sheets_of(source):
    return read_sheets(source.encode(), "filing.html")


def slots_of(source):
    return [slot for sheet in sheets_of(source) for line in sheet.lines for slot in line.slots]


def cell(content, head=""):
    return slots_of(f"{head}<table><tr><td>Sales</td><td>{content}</td></tr></table>")[-1]


def tagged(shown, context="year", unit="eur", **attributes):
    more = " ".join(f'{name}="{value}"' for name, value in attributes.items())
    return (
        f'<x:nonFraction name="ifrs-full:Revenue" contextRef="{context}" unitRef="{unit}" {more}>'
        f"{shown}</x:nonFraction>"
    )


def test_a_tag_gives_the_sign_scale_currency_and_period():
    tag = cell(f"({tagged('1,234.5', sign='-', scale=6, format='t:num-dot-decimal')})", HEADER).tag
    assert (tag.concept, tag.value, tag.scale) == ("ifrs-full:Revenue", "-1234.5", 6)
    assert (tag.unit, tag.currency, tag.dimensions) == ("money", "EUR", ())
    assert tag.period == Period(year=2024, end=date(2024, 12, 31), months=12)


@pytest.mark.parametrize(
    ("form", "shown", "value"),
    [
        ("num-comma-decimal", "1.234", "1234"),
        ("numcommadecimal", "1&nbsp;234,50", "1234.50"),
        ("numdotcomma", "1.234,5", "1234.5"),
        ("numcommadot", "1,234", "1234"),
        ("num-dot-decimal-apos", "1'234.5", "1234.5"),
        ("numdotdecimal", ".52", "0.52"),
        ("fixed-zero", "—", "0"),
        ("zerodash", "-", "0"),
    ],
)
def test_a_tags_format_decides_its_decimal_sign(form, shown, value):
    assert cell(tagged(shown, format=f"ixt:{form}"), HEADER).tag.value == value


@pytest.mark.parametrize(
    ("context", "end", "months"),
    [("weeks", date(2024, 5, 12), 9), ("midnight", date(2024, 12, 31), None)],
)
def test_periods_in_weeks_and_at_midnight_are_as_people_name_them(context, end, months):
    assert cell(tagged(1, context), HEADER).tag.period == Period(year=2024, end=end, months=months)


def test_units_and_dimensions_come_from_the_tag():
    share = cell(f"{tagged('24.1', 'part', 'pure', scale=-2)}%", HEADER).tag
    assert (share.unit, share.scale) == ("percent", 0)
    assert share.dimensions == (("srt:SegmentAxis", "hl:GlassMember"),)
    assert cell(tagged("1.5", unit="each"), HEADER).tag.unit == "money_per_share"


@pytest.mark.parametrize(
    "content",
    [
        f"Stock, {tagged(500)} shares issued",
        f"{tagged(5)} to {tagged(7)}",
        tagged(5, context="unknown"),
        tagged(5, scale="9999"),
        tagged("five", format="sec:numwordsen"),
    ],
)
def test_a_cell_that_is_not_one_sound_tagged_number_has_no_tag(content):
    assert cell(content, HEADER).tag is None


def test_the_registrant_is_named_by_its_tag_and_the_header_is_not_text():
    [sheet] = sheets_of(f"{HEADER.replace('display:none', '')}<p>Report</p>")
    assert (sheet.entity, [line.text for line in sheet.lines]) == ("Harbor Lantern", ["Report"])


@pytest.mark.parametrize(
    "extra",
    [
        "<sup>1</sup>",
        '<span style="position:relative;top:-3pt">1</span>',
        '<font style="vertical-align:super">(a)</font>',
        '<span style="DISPLAY: none">9</span>',
        '<span style="visibility:hidden">)</span>',
        '<span class="aside key">9</span>',
        "<script>9</script><!-- 9 -->&#8203;",
    ],
)
def test_what_is_hidden_or_a_footnote_mark_is_not_in_the_number(extra):
    head = "<style>@media print { b.n { display: none } } .key { display: none }</style>"
    assert cell(f'<b class="n">1</b>2{extra}', head).text == "12"


def test_spans_put_each_cell_in_its_column():
    slots = slots_of(
        "<table><tr><th rowspan=2>Item<th colspan=2>Year<tr><th>2024<th>2023"
        "<tr><td>Sales<td colspan=x><td rowspan=99999>5</table>"
    )
    assert [(s.text, s.column, s.width, s.height) for s in slots] == [
        *[("Item", 1, 1, 2), ("Year", 2, 2, 1), ("2024", 2, 1, 1), ("2023", 3, 1, 1)],
        *[("Sales", 1, 1, 1), ("5", 3, 1, 1)],
    ]


@pytest.mark.parametrize(
    ("label", "indent"),
    [
        ('<td style="padding:2px 1pt 2px 10pt">A', 1),
        ('<td><p style="margin-left:2em;text-indent:-1em">A</p>', 1),
        ("<td>\n  &nbsp;&nbsp;&nbsp;&nbsp;<b>A</b>", 1.12),
        ("<td>\n    A", 0),
    ],
)
def test_an_indent_is_read_however_it_is_made(label, indent):
    source = f'<div style="margin-left:5em"><table><tr>{label}<td>1</table></div>'
    assert slots_of(source)[0].indent == indent


def test_a_table_inside_a_layout_is_read_and_each_address_is_lxmls():
    source = (
        "<table><tr><td>Menu<td><x:y><h2>Income</h2>In<br>euros</x:y>"
        "<x:y><p hidden>0</p><p>Text</p>"
        "<table><thead><tr><td><td>2024<tbody><tr><td>Sales<td>5</table></x:y></table>"
    )
    [sheet] = sheets_of(source)
    assert [(line.text, line.table, line.heading) for line in sheet.lines] == [
        *[("Menu", None, False), ("Income", None, True), ("In", None, False)],
        *[
            ("euros", None, False),
            ("Text", None, False),
            ("2024", 1, False),
            ("Sales  5", 1, False),
        ],
    ]
    root = lxml_html.document_fromstring(source)
    found = {root.getroottree().getpath(each): each.text_content() for each in root.iter()}
    assert all(slot.text in found[slot.at] for slot in slots_of(source))


def test_a_table_in_a_pre_is_read_by_line():
    slot = slots_of("<pre>        2024   2023\nSales     12     11</pre>")[-1]
    assert (slot.text, slot.column, slot.at) == ("11", 3, "/html/body/pre#L2:17-19")


def test_sheets_break_where_pages_do():
    source = '<p>1</p><hr style="page-break-after:always"><p>2<p style="break-before:page">3'
    assert [sheet.lines[0].text for sheet in sheets_of(source)] == ["1", "2", "3"]


def test_with_no_page_breaks_a_title_stays_with_its_table():
    rows = "<tr><td>Cash<td>5" * 70
    source = "".join(f"<p>Table {n}</p><p>In euros</p><table>{rows}</table>" for n in (1, 2))
    assert [(s.lines[0].text, len(s.lines)) for s in sheets_of(source)] == [
        ("Table 1", 72),
        ("Table 2", 72),
    ]


def test_an_external_entity_is_not_read(tmp_path):
    (own := tmp_path / "own.txt").write_text("private")
    source = f'<!DOCTYPE html [<!ENTITY e SYSTEM "{own.as_uri()}">]><p>&e;</p>'
    assert not any("private" in slot.text for slot in slots_of(source))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("<div>" * (MAX_DEPTH + 1) + "x", "nested deeper"),
        ("<div>" * 5_000 + "x", "nested deeper"),
        ("<table><tr>" + "<td colspan=1000>x" * 3, "columns"),
        ("<!-- nothing -->", "no HTML"),
    ],
    ids=["deep", "deeper than the parser goes", "wide", "empty"],
)
def test_what_is_past_a_limit_is_refused_with_the_cause(source, cause):
    with pytest.raises(InputError, match=cause):
        sheets_of(source)
