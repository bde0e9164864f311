import pytest

import tieout
from driving import decide, recorder, script
from tieout.finance import sample
from tieout.ledger.events import EVENT_TYPES
from tieout.ledger.home import Home
from tieout.report.disclosure import DISCLOSED
from tieout.report.issue import issue_report


def test_every_disclosed_type_exists():
    assert EVENT_TYPES.keys() > DISCLOSED


def test_a_report_holds_no_local_path(issued):
    page = issued.report.read_text("utf-8")
    assert str(issued.report.parent) not in page
    assert str(sample.FILES[0].parent) not in page


def test_arguments_stay_out_unless_the_issuer_adds_them(tmp_path):
    send, _ = recorder(target="to")
    report = tmp_path / "report.html"
    paused = tieout.run("Send", tools=[send], model=script(tmp_path, ("send", {"to": "xyzzy"})))
    decide(paused, "allowed_for_run")
    tieout.resume(paused.run, tools=[send], report=report)
    assert "allowed send on that target" in report.read_text("utf-8")
    assert "xyzzy" not in report.read_text("utf-8")
    with Home() as home:
        issue_report(home, paused.run, report, ["call.*"])
    assert "xyzzy" in report.read_text("utf-8")
    assert tieout.verify(report).status == "succeeded"


@pytest.mark.parametrize("name", ["filing.pdf", "no/such/folder.html", "."])
def test_a_report_never_takes_the_place_of_another_file(desk, name):
    (desk / "filing.pdf").write_text("precious")
    with pytest.raises(tieout.InputError):
        tieout.ask(sample.QUESTION, sample.FILES, report=name)
    assert (desk / "filing.pdf").read_text() == "precious"
