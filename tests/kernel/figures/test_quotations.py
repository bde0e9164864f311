import re

import pytest

from kernel.evidence.press import opened, press
from kernel.figures import typesetting
from kernel.figures.cells import Memory
from tieout.errors import CheckError
from tieout.figures.quotations import cite
from tieout.figures.verifier import requote
from tieout.ledger.media import PDF, PLAIN_TEXT

TEXT = """Risk Factors
Demand was weak in the U.S. market. We do not
expect to default on our notes, unless rates rise. The unprofitable stores were
closed, and the non-recurring costs of closing came to 6,489 million. The Company’s ofﬁces — all
leased — hold no manu-
facturing plant. We can't pass costs on to customers. The margin moved by -2.5 points in all.
公司不存在对持续经营能力产生重大
怀疑的事项。收入为三亿五千万元，较上年有所增长。"""
PAGE = typesetting.opened("page.txt", TEXT.encode())


@pytest.mark.parametrize(
    ("quote", "recorded"),
    [
        ("WE DO NOT   expect to default", "We do not expect to default"),
        ("The Company's offices - all leased", "The Company’s ofﬁces — all leased"),
        ("hold no manufacturing plant", "hold no manu- facturing plant"),
        ("“…demand was weak in the U.S. market.”", "Demand was weak in the U.S. market."),
        ("产生重大怀疑的事项", "产生重大怀疑的事项"),
    ],
)
def test_only_typography_is_forgiven_and_the_sources_own_words_are_recorded(quote, recorded):
    citation = cite(quote, [PAGE])
    assert (citation.quote, citation.page, citation.sha256) == (recorded, 1, PAGE.sha256)
    requote(citation, TEXT.encode(), PLAIN_TEXT)


@pytest.mark.parametrize(
    ("quote", "before", "after"),
    [
        ("expect to default", "We do not ", " on our notes, unless rates rise."),
        ("Demand was weak", "", " in the U.S. market."),
        ("存在对持续经营能力产生重大怀疑", "公司不", "的事项。"),
    ],
)
def test_a_clipped_quotation_is_kept_with_the_rest_of_its_sentence(quote, before, after):
    citation = cite(quote, [PAGE])
    assert (citation.before, citation.after) == (before, after)


@pytest.mark.parametrize(
    ("quote", "why"),
    [
        ("profitable stores were closed", "inside a word"),
        ("recurring costs of closing", "inside a word"),
        ("489 million. The Company", "inside a word"),
        ("costs of closing came to 6", "inside a word"),
        ("2.5 points in all. 公司不存在", "inside a word"),
        ("manufacturing plant. We can", "inside a word"),
        ("五千万元，较上年有所增长", "inside a word"),
        ("The margin moved by 2.5 points", "stops matching after “The margin moved by”"),
        ("We do not expect to repay our notes", "reads “We do not expect to default on our"),
        ("They plan to default on our notes, unless", "matches only from “to default on our"),
        ("We do not … on our notes", "exactly"),
        ("Profits doubled in every region", "nothing like it"),
        ("was weak", "too short"),
        ("持续经营", "too short"),
        ("word " * 200, "over 800"),
    ],
)
def test_a_quotation_that_is_not_there_is_refused_with_a_way_to_mend_it(quote, why):
    with pytest.raises(CheckError, match=re.escape(why)):
        cite(quote, [PAGE])


def test_the_page_is_a_hint_and_a_sentence_that_runs_over_a_page_says_so():
    pages = ["Costs rose in the year. We do not", "expect to default soon. Costs rose in the year."]
    document = Memory([], "a.pdf", pages=pages)
    assert [cite("Costs rose in the year", [document], n).page for n in (None, 2, 9)] == [1, 2, 2]
    clipped = cite("expect to default", [PAGE, document], 2)
    assert (clipped.document, clipped.before) == ("a.pdf", "…")


@pytest.mark.parametrize(
    "change",
    [{"before": ""}, {"before": "We do "}, {"after": ""}, {"page": 1}, {"page": 9}, {"quote": " "}],
)
def test_the_verifier_finds_a_passage_in_a_pdf_only_as_it_is(change):
    data = press(
        "Cover", "Costs rose. We do not expect to default\non our notes at all. Sales fell."
    )
    citation = cite("expect to default on our notes", [opened(data)])
    requote(citation, data, PDF)
    with pytest.raises(CheckError):
        requote(citation.model_copy(update=change), data, PDF)


@pytest.mark.parametrize("suffix", typesetting.WRITERS)
def test_the_verifier_finds_a_passage_in_every_format_only_as_it_is(suffix):
    prose = ["Risks", "Costs rose. We do not expect to default on our notes. Sales fell."]
    rows = [["Item", "2024", "2023"], ["Sales of optical glass", "9,480", "8,215"]]
    data = typesetting.WRITERS[suffix](prose, rows)
    document = typesetting.opened(f"report{suffix}", data)
    citation = cite("expect to default", [document])
    assert citation.passage == "We do not expect to default on our notes."
    requote(citation, data, document.media_type)
    requote(cite("Sales of optical glass", [document]), data, document.media_type)
    for change in ({"before": ""}, {"before": "We do "}, {"after": ""}, {"quote": "|"}):
        with pytest.raises(CheckError):
            requote(citation.model_copy(update=change), data, document.media_type)
