"""A check from end to end: the files taken in, the run, the ruling and the report."""

import io

import docx
import pytest
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

import tieout
from driving import script, state_of
from kernel.finance.drafts.checker import annual_report
from tieout.errors import InputError
from tieout.host import driving
from tieout.host.job import Job, offer
from tieout.ledger.home import Home
from tieout.runtime.attendant import Attendant

TITLE = "Larkspur (fictional): fiscal 2021"
PROSE = (
    "Larkspur had a steady year, and although the weather was poor, its total net sales came to "
    "$8.2 billion, as Note 3 on page 12 explains at some length. Net income was $1,240 million, "
    "and adjusted EBITDA was $1.7 billion."
)
ROWS = [["$ in millions", "2022", "2021"], ["Inventories", "1,540", "1,411"]]
EXPECTED = [
    ("$8.2 billion", "ties"),
    ("$1,240 million", "differs"),
    ("$1.7 billion", "unsupported"),
    ("1,540", "ties"),
    ("1,411", "ties"),
]


def wrapped(text):
    return text.replace("8.2 billion", "8.2\nbillion").replace("total net", "total\nnet")


def markdown():
    head, row = (f"| {' | '.join(cells)} |" for cells in ROWS)
    prose = wrapped(PROSE).replace("$1,240 million", "**$1,240** million")
    return f"# {TITLE}\n\n{prose}\n\n{head}\n|---|--:|--:|\n{row}\n".encode()


def plain_text():
    rows = "\r\n".join(f"{label:<20}{now:>10}{then:>10}" for label, now, then in ROWS)
    return f"{TITLE}\r\n\r\n{wrapped(PROSE)}\r\n\r\n{rows}\r\n".encode("utf-16")


def word():
    document, saved = docx.Document(), io.BytesIO()
    document.add_heading(TITLE)
    document.add_paragraph(PROSE)
    for row, texts in zip(document.add_table(2, 3).rows, ROWS, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    document.save(saved)
    return saved.getvalue()


def pdf():
    styles, saved = getSampleStyleSheet(), io.BytesIO()
    story = [Paragraph(TITLE, styles["Title"]), Paragraph(PROSE, styles["Normal"]), Table(ROWS)]
    SimpleDocTemplate(saved).build(story)
    return saved.getvalue()


@pytest.fixture(scope="module")
def filing():
    return annual_report()


@pytest.fixture
def folder(tmp_path, filing):
    (tmp_path / "files").mkdir()
    (tmp_path / "files" / "larkspur.pdf").write_bytes(filing)
    return tmp_path / "files"


def drafted(folder, text, name="memo.md"):
    (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return folder / name


@pytest.mark.parametrize(
    ("name", "write"),
    [("memo.md", markdown), ("memo.txt", plain_text), ("memo.docx", word), ("memo.pdf", pdf)],
)
def test_a_draft_gets_the_same_ticks_in_every_format(folder, name, write):
    result = tieout.check(drafted(folder, write(), name), folder)
    assert [(each.text, each.verdict) for each in result.claims] == EXPECTED
    assert (result.status, result.reason) == (
        "failed",
        "Of 5 claims, 3 tie, 1 differs and 1 is unsupported.",
    )
    for claim in result.claims:
        assert result.draft[claim.block].cells[claim.cell][claim.start :].startswith(claim.text)
    assert {cell.document for each in result.figures for cell in each.inputs} == {"larkspur.pdf"}
    assert (result.claims[1].right, result.claims[1].slip) == ("$820 million", "year")


def test_five_hundred_sound_claims_succeed_within_the_default_budget(folder):
    text = "Revenue was $9,480 million in 2022 and $8,215 million in 2021.\n\n" * 250
    result = tieout.check(drafted(folder, text), folder)
    assert (result.status, len(result.claims), len(result.figures)) == ("succeeded", 500, 2)


def test_a_draft_with_no_claims_has_not_passed(folder):
    result = tieout.check(drafted(folder, "See Note 4 of the FY2022 10-K, page 7."), folder)
    assert (result.status, result.claims) == ("unanswered", ())


def test_a_draft_is_no_evidence_for_itself(folder, tmp_path, filing):
    copy = drafted(tmp_path, filing, "copy.pdf")
    with pytest.raises(InputError, match="at least one source besides copy"):
        tieout.check(copy, folder)


def played(folder, text, *calls):
    model = script(folder.parent, *calls)
    job = Job.to_check(drafted(folder, text), files=[folder], model=model)
    with Home() as home:
        return driving.start(home, job, Attendant())


def sales(document="larkspur.pdf", year=2021):
    period = {"year": year, "months": 12}
    cell = {"document": document, "cell": f"p2t1r1c{2023 - year}", "period": period}
    figure = {"name": "Sales", "formula": "a", "inputs": {"a": cell}, "unit": "money"}
    return "compute", {"figure": figure}


def test_a_proposer_cannot_make_a_claim_tie_or_skip_one(folder):
    text = "Sales were $8,215 million in 2022. Sales were $9 billion. Cash was $7. Debt was $8."
    grounds = [
        {"claim": 1, "figure": "Sales"},
        {"claim": 2, "figure": "Sales"},
        {"claim": 3, "missing": "It is really $99."},
    ]
    result = played(folder, text, sales(), ("tick", {"grounds": grounds}))
    verdicts = [each.verdict for each in result.claims]
    assert verdicts == ["unsupported", "differs", "unsupported", "unsupported"]
    assert "99" not in result.claims[2].reason


def test_a_direction_does_not_tie_on_a_proposers_word(folder):
    grounds = [
        {"claim": 1, "figure": "Sales"},
        {"claim": 2, "figure": "Sales", "sort": "change"},
        {"claim": 3, "figure": "Sales", "trend": "Sales"},
    ]
    text = "Sales rose to $8,215 million. " * 3
    result = played(folder, text, sales(), ("tick", {"grounds": grounds}))
    assert [each.verdict for each in result.claims] == ["unsupported"] * 3


@pytest.mark.parametrize(
    "calls",
    [[sales()], [sales(), ("finish", {"answer": "All is well."})], [sales("memo.md")]],
)
def test_a_check_succeeds_only_by_a_ruling_on_its_claims(folder, calls):
    assert played(folder, "Sales were $1.", *calls).status in ("failed", "denied")


def test_the_tools_of_a_check_are_in_no_other_runs_scope(folder):
    for kind in ("question", "task"):
        terms = offer(Job(kind=kind, task="Revenue?", files=[folder]), "a tester").terms
        assert not {"claims", "tick", "trace_claims"} & {each.name for each in terms.scope}
    state = state_of(tieout.check(drafted(folder, "Nothing."), folder).run)
    assert {each.effect for each in state.started.scope} == {"read"}


@pytest.mark.parametrize(
    ("name", "text", "options", "cause"),
    [
        ("memo.md", "Sales were $1.", {"model": "ollama:any"}, "no language model takes part"),
        ("memo.csv", "Sales,1", {}, "Name the draft first"),
        ("memo.txt", " \n", {}, "memo.txt"),
        ("memo.txt", "Sales. " * 80_000, {}, "limit of 500,000 characters"),
    ],
    ids=["model", "format", "empty", "long"],
)
def test_what_cannot_be_checked_is_refused_with_its_cause(folder, name, text, options, cause):
    job = Job.to_check(drafted(folder.parent, text, name), files=[folder], **options)
    with pytest.raises(InputError, match=cause):
        offer(job, "a tester")
