"""Unusable input gets exit 2 and one sentence that names it and the cause, and starts no run."""

import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from driving import cli
from tieout.finance import sample
from tieout.ledger.home import Home

ANNUAL = sample.FILES[0]


def locked(path):
    canvas = Canvas(str(path), encrypt="secret")
    canvas.drawString(72, 720, "Revenue 100")
    canvas.save()


def huge(path):
    with path.open("wb") as file:
        file.truncate(201_000_000)


def refusal(*arguments):
    done = cli(*arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr
    with Home() as home:
        assert home.index.listings() == []
    return done.stderr


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "does not exist"),
        (lambda path: path.touch(), "empty"),
        (lambda path: path.mkdir(), "folder"),
        (lambda path: path.write_text("Revenue,100"), "not a PDF"),
        (lambda path: path.write_bytes(ANNUAL.read_bytes()[:-900]), "truncated"),
        (locked, "password"),
        (lambda path: Image.new("L", (600, 800), 200).save(path), "text layer"),
        (huge, "200 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_file(desk, make, cause):
    make(desk / "filing.pdf")
    message = refusal("ask", "What was revenue?", ANNUAL, "filing.pdf")
    assert "filing.pdf" in message
    assert cause in message


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("ask", " ", ANNUAL), "question is empty"),
        (("ask", "Q", ANNUAL, "--budget", "lots"), "--budget takes"),
        (("ask", "Q", ANNUAL, "--model", "crystal-ball"), "not a model"),
        (("run", "T", "--model", "script:bad.jsonl"), "bad.jsonl, line 2 is not JSON"),
        (("run", "T", "--tools", "broken.py"), "broken.py, line 2, failed to load"),
        (("run", "T", "--tools", "plain.py"), "no function marked"),
        (("tool", "call", "plan", "--args", "[1]"), "must be a JSON object"),
        (("resume", "nothing"), "no run 'nothing'"),
        (("approvals", "approve", "nothing"), "No approval"),
        (("reconcile", "x", "--happened", "--did-not-happen"), "Give one of"),
        (("verify", "missing.html"), "missing.html does not exist"),
        (("key", "trust", "plain.py"), "not an Ed25519 public key"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_option(desk, arguments, cause):
    (desk / "bad.jsonl").write_text('{"tool": "plan"}\n{"tool": ')
    (desk / "broken.py").write_text("import tieout\nimport no_such_package")
    (desk / "plain.py").write_text("x = 1")
    assert cause in refusal(*arguments)
