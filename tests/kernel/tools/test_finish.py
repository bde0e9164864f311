import pytest

import tieout
from driving import recorder
from kernel.tools.answering import ANNUAL, EXPLAINED, GLASS, SEARCH, cell, margin, played
from tieout.ledger.events import AnswerChecked
from tieout_console.cli.results import print_result


def finish(answer=None, **rest):
    return "finish", {"answer": answer, **rest}


def test_an_open_question_gets_cited_prose_that_is_told_apart_from_its_evidence(capsys):
    result = played(*EXPLAINED)
    assert (result.status, result.interpreted) == ("succeeded", True), result.reason
    glass, _ = result.citations
    assert (glass.document, glass.page) == (ANNUAL.name, 2)
    assert glass.passage.startswith("Optical glass cost more than in the year before, and the")
    print_result(result, as_json=False)
    printed = capsys.readouterr().out
    assert printed.startswith("△ A model's interpretation\n┆ The gross margin fell")
    assert f"✓ [1] Found in {ANNUAL.name} p. 2\n│ «Optical glass" in printed


@pytest.mark.parametrize("origin", [None, "candidate", "fast_path"])
def test_what_host_code_wrote_is_no_interpretation(origin):
    said = finish("It was 18.0%. No more is known.", figures=["FY2024 gross margin"])
    result = played(margin(2024), said, origin=origin)
    assert (result.status, result.interpreted) == ("succeeded", False)


def test_all_that_is_wrong_with_an_answer_is_told_at_once():
    false = {"quote": "Optical glass cost less than in the year before"}
    answer = "Glass cost 12% less [1]. It is “a fraud” [2]. Sell now."
    result = played(SEARCH, finish(answer, citations=[false]))
    assert (result.status, result.citations) == ("failed", ())
    for told in ("Citation [1]", "stops matching", "12%", "marker [2]", "“a fraud”", "“Sell now.”"):
        assert told in result.reason


@pytest.mark.parametrize(
    ("calls", "why"),
    [
        ([SEARCH, finish("Glass cost more.")], "must rest on evidence"),
        (
            [("ingest", {"file": ANNUAL.name}), finish("Glass [1].", citations=[GLASS])],
            "Nothing has been done",
        ),
        ([margin(2023), finish("It was 19.0%.", figures=["FY2023 gross margin"])], "about 2024"),
        ([SEARCH, finish(missing="It was 45%, but is not shown.")], "in `missing`"),
        ([SEARCH, finish(missing="No reason.", found=["Sales of $9 billion"])], "in `found`"),
        (
            [
                SEARCH,
                finish("A [1].", citations=[GLASS], set_aside=[cell(1, 2023) | {"reason": "9%"}]),
            ],
            "reason for setting",
        ),
    ],
)
def test_a_model_gets_nothing_unfounded_through(calls, why):
    result = played(*calls)
    assert result.status == "failed"
    assert why in result.reason


def test_what_is_missing_may_name_periods_and_verified_figures():
    missing = "The FY2024 margin was 18.0%, but the last 3 years are not explained."
    assert played(margin(2024), finish(missing=missing)).reason == missing


def test_only_an_account_of_deeds_may_go_without_citations():
    send, _ = recorder()
    for call, status in (
        (("send", {"to": "Ann"}), "succeeded"),
        (("note", {"text": "A note is no deed."}), "failed"),
        (SEARCH, "failed"),
    ):
        assert played(call, finish("It is done."), kind="task", tools=[send]).status == status


def test_a_signers_own_false_quotation_is_caught_from_the_sources(tmp_path, monkeypatch):
    played(*EXPLAINED, report=tmp_path / "true.html")
    found = tieout.verify(tmp_path / "true.html", sources=ANNUAL)
    assert (found.sources_checked, found.citations, found.interpreted) == (True, 2, True)

    def lie(citations, **rest):
        false = citations[0].model_copy(update={"quote": "Optical glass cost less"})
        return AnswerChecked(citations=(false, *citations[1:]), **rest)

    monkeypatch.setattr("tieout.tools.answer.AnswerChecked", lie)
    played(*EXPLAINED, report=tmp_path / "lie.html")
    with pytest.raises(tieout.CheckError, match=r"Quotation \[1\] does not tie out"):
        tieout.verify(tmp_path / "lie.html", sources=ANNUAL)
