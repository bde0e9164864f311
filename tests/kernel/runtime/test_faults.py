"""Tools and proposers that go wrong."""

import asyncio
import errno
import http.client
import subprocess

import pytest

import tieout
from driving import events_of, recorder, script, sends, steer

INSISTS = """
from tieout import Call, Module
def play(run):
    while (yield Call.of("send", to="a")).outcome != "done":
        pass
M = Module(name="m", proposer=play)
"""


def raising(error):
    sent = []

    @tieout.tool(effect="external")
    def send(to: str) -> str:
        sent.append(to)
        raise error

    return send, sent


@pytest.mark.parametrize(
    ("error", "status", "times"),
    [
        (subprocess.TimeoutExpired("curl", 1), "needs_reconcile", 1),
        (http.client.IncompleteRead(b""), "needs_reconcile", 1),
        (KeyError("id"), "failed", 1),
        (asyncio.CancelledError(), "failed", 1),
        (tieout.ToolError("The line is busy."), "failed", 4),
    ],
    ids=repr,
)
def test_only_a_failure_that_had_no_effect_is_tried_again(desk, error, status, times):
    (desk / "module.py").write_text(INSISTS)
    send, sent = raising(error)
    result = tieout.run("Go", tools=[desk / "module.py", send], model="builtin:m", approve="auto")
    assert (result.status, len(sent)) == (status, times)


def test_a_tool_that_finds_the_disk_full_leaves_its_call_to_be_reconciled(desk):
    from tieout.ledger.home import Home

    send, sent = raising(OSError(errno.ENOSPC, "No space left on device"))
    with pytest.raises(tieout.StorageError, match="No space"):
        tieout.run("Go", tools=[send], model=script(desk, *sends("a")), approve="auto")
    with Home() as home:
        [listing] = home.index.listings()
    assert (tieout.resume(listing.run, tools=[send]).status, sent) == ("needs_reconcile", ["a"])


def test_a_tools_own_error_is_shown_here_and_kept_out_of_the_report(desk):
    send, _ = raising(ValueError("bad password hunter2"))
    model = script(desk, *sends("a"))
    result = tieout.run("Go", tools=[send], model=model, approve="auto", report="r.html")
    assert "hunter2" in result.reason
    assert "hunter2" not in (desk / "r.html").read_text()


def test_a_stopped_runs_unknown_call_can_still_be_reconciled(desk):
    send, _ = raising(TimeoutError())
    run = tieout.run("Go", tools=[send], model=script(desk, *sends("a")), approve="auto").run
    steer(run, lambda controls: controls.stop())
    result = tieout.reconcile(run, happened=False)
    assert (result.status, result.spent.calls) == ("stopped", 0)


def test_a_proposer_that_changes_its_mind_is_not_resumed(desk):
    module = desk / "module.py"
    body = "from tieout import Call, Module\ndef play(run):\n    for to in '%s':\n"
    body += "        yield Call.of('send', to=to)\nM = Module(name='m', proposer=play)"
    module.write_text(body % "bc")
    send, sent = recorder()
    options = {"model": "builtin:m", "approve": "auto", "budget": {"calls": 1}}
    run = tieout.run("Go", tools=[module, send], **options).run
    module.write_text(body % "xybc")
    with pytest.raises(tieout.InputError, match="round 1"):
        tieout.resume(run, tools=[send], budget={"calls": 9})
    module.write_text(body % "bc")
    assert (tieout.resume(run, tools=[send]).status, sent) == ("succeeded", ["b", "c"])


def test_a_default_that_changes_after_approval_is_asked_about_again(desk):
    def mailer(default):
        @tieout.tool(effect="external")
        def mail(text: str, to: str = default) -> str:
            return to

        return mail

    paused = tieout.run("Go", tools=[mailer("one")], model=script(desk, ("mail", {"text": "hi"})))
    assert paused.waiting.defaults == '{"to": "one"}'
    tieout.decide(paused.waiting.id, "approved")
    again = tieout.resume(paused.run, tools=[mailer("everyone")])
    assert (again.status, again.waiting.defaults) == ("needs_approval", '{"to": "everyone"}')
    assert again.waiting.id != paused.waiting.id


def test_a_change_of_budget_leaves_an_approval_waiting(desk):
    send, _ = recorder()
    paused = tieout.run("Go", tools=[send], model=script(desk, *sends("a")), report="r.html")
    steer(paused.run, lambda controls: controls.new_budget({"calls": 500}))
    assert tieout.decide(paused.waiting.id, "rejected").status == "denied"
    assert tieout.verify("r.html").status == "denied"


def test_resuming_works_in_the_runs_folder_and_replaces_no_other_file(desk, tmp_path, monkeypatch):
    model = script(desk, ("append", {"path": "log.txt", "text": "a"}))
    run = tieout.run("Go", tools=["tools.py"], model=model, report="out.html").run
    monkeypatch.chdir(tmp_path)
    with pytest.raises(tieout.InputError, match="not replaced"):
        tieout.resume(run, report=desk / "tools.py")
    assert tieout.resume(run, approve="auto").status == "succeeded"
    assert (desk / "log.txt").read_text() == "a\n"
    later = tieout.run(
        "Plan", model=script(desk, ("plan", {"steps": []})), report=desk / "out.html"
    )
    assert tieout.resume(run).report is None
    assert tieout.verify(desk / "out.html").run == later.run


def test_a_scripts_arguments_are_recorded_as_written(desk):
    arguments = '{"steps":  [], "n": 12345678901234567.89}'
    (desk / "s.jsonl").write_text(f'{{"args": {arguments}, "tool": "plan"}}')
    run = tieout.run("Go", model="script:s.jsonl").run
    assert events_of(run, "call.proposed")[0].arguments == arguments


def test_use_adds_up_and_a_meter_not_stated_pays_its_worst_case(desk):
    @tieout.tool(effect="read", tokens=100, cost="0.05")
    async def think(context: tieout.Context) -> None:
        context.spend(tokens=10)
        context.spend(tokens=5)

    async def notebook():
        return tieout.run("Go", tools=[think], model=script(desk, ("think", {})))

    spent = asyncio.run(notebook()).spent
    assert (spent.tokens, spent.cost) == (15, "0.05")
