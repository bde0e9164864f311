import pytest

import tieout
from driving import decide, events_of, recorder, script, sends, steer
from tieout.host import driving
from tieout.host.job import Job
from tieout.ledger.home import Home
from tieout.runtime.attendant import Attendant


@pytest.mark.parametrize(
    ("mode", "effect", "waits"),
    [
        ("key", "read", False),
        ("key", "write", True),
        ("key", "external", True),
        ("every", "read", True),
        ("auto", "external", False),
    ],
)
def test_the_mode_decides_which_steps_wait(tmp_path, mode, effect, waits):
    send, sent = recorder(effect)
    result = tieout.run("Send", tools=[send], model=script(tmp_path, *sends("a")), approve=mode)
    assert (result.status, sent) == (("needs_approval", []) if waits else ("succeeded", ["a"]))


def test_what_was_shown_is_what_runs_and_only_once(tmp_path):
    send, sent = recorder()
    paused = tieout.run("Send", tools=[send], model=script(tmp_path, *sends("a", "a")))
    assert paused.waiting.arguments == '{"to": "a"}'
    script(tmp_path, *sends("swapped"))
    decide(paused, "approved")
    assert (tieout.resume(paused.run, tools=[send]).status, sent) == ("needs_approval", ["a"])
    with pytest.raises(tieout.InputError, match="is waiting"):
        decide(paused, "approved")


def test_a_rejected_call_never_runs(tmp_path):
    send, sent = recorder()
    paused = tieout.run("Send", tools=[send], model=script(tmp_path, *sends("a")))
    decide(paused, "rejected")
    assert (tieout.resume(paused.run, tools=[send], approve="auto").status, sent) == ("denied", [])


def test_an_approved_call_still_needs_its_grant(tmp_path):
    send, sent = recorder()
    paused = tieout.run("Send", tools=[send], model=script(tmp_path, *sends("a")))
    decide(paused, "approved")
    steer(paused.run, lambda controls: controls.revocation("send"))
    assert (tieout.resume(paused.run, tools=[send]).status, sent) == ("denied", [])


def test_a_time_out_denies(tmp_path):
    class Absent(Attendant):
        patience = 0

    send, sent = recorder()
    job = Job(kind="task", task="Send", tools=[send], model=script(tmp_path, *sends("a")))
    with Home() as home:
        result = driving.start(home, job, Absent())
    assert (result.status, sent) == ("denied", [])
    assert events_of(result.run, "approval.decided")[0].verdict == "timed_out"


def test_an_allowance_covers_one_target_until_it_is_withdrawn(tmp_path):
    send, sent = recorder(target="to")
    calls = [("send", {"to": to, "text": str(n)}) for n, to in enumerate("aaba")]
    result = tieout.run("Send", tools=[send], model=script(tmp_path, *calls))
    decide(result, "allowed_for_run")
    result = tieout.resume(result.run, tools=[send])
    assert (result.waiting.target, sent) == ('{"to": "b"}', ["a0", "a1"])
    steer(result.run, lambda controls: controls.withdrawal("send"))
    decide(result, "approved")
    result = tieout.resume(result.run, tools=[send])
    assert (result.status, sent) == ("needs_approval", ["a0", "a1", "b2"])


def test_with_no_declared_target_an_allowance_covers_the_same_arguments_only(tmp_path):
    send, sent = recorder()
    calls = [("send", {"to": "a", "text": text}) for text in "112"]
    paused = tieout.run("Send", tools=[send], model=script(tmp_path, *calls))
    decide(paused, "allowed_for_run")
    assert (tieout.resume(paused.run, tools=[send]).status, sent) == ("needs_approval", ["a1"] * 2)
