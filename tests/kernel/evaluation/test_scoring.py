import json
import os
import signal
import sqlite3
from contextlib import closing

import pytest

from driving import background, state_of
from examining import follower, invoke
from model_server import TOKENS, ModelServer, fails, says
from tieout.errors import InputError
from tieout.finance import sample
from tieout.models.exchange import Traits

TWO = ("--only", "revenue", "--only", "absent-year")


def scores(*arguments, exits=1):
    done = invoke("eval", *arguments, "--json")
    assert done.exit_code == exits, done.output
    return json.loads(done.stdout)["models"]


def statuses():
    return [each["status"] for each in reversed(json.loads(invoke("runs", "--json").stdout))]


def test_the_analyst_passes_the_samples_questions():
    done = invoke("eval")
    assert done.exit_code == 0, done.output
    assert done.stderr.count("✓ correct") == 8
    assert "8 of 8" in done.stdout


def test_each_outcome_is_told_apart_and_the_page_escapes_its_text(tmp_path):
    asked = "What was revenue in FY{}, in CNY millions?"
    rows = [
        {"id": "<script>x</script>", "question": asked.format(2025), "expect": "1,120"},
        {"question": asked.format(2025), "expect": 1121},
        {"question": asked.format(2025), "expect": None},
        {"question": asked.format(2021), "expect": 5},
    ]
    path, page = tmp_path / "questions.json", tmp_path / "out.html"
    path.write_text(json.dumps([row | {"file": str(sample.FILES[2])} for row in rows]))
    [score] = scores(path, "--html", page)
    assert [each["outcome"] for each in score["trials"]] == ["correct", "wrong", "wrong", "refused"]
    assert (score["wrong_but_verified"], score["refusals"]) == (2, {"unanswered": 1})
    html = page.read_text("utf-8")
    assert "<script" not in html
    assert "not a signed report" in html
    assert all(each["run"] in html for each in score["trials"])


def test_the_sizes_are_those_that_a_server_receives_either_way():
    def measured(*way):
        with ModelServer(follower) as server:
            model = ("--model", server.spec("ollama"), "--form", "schema", "--price", "1,10")
            [score] = scores("--only", "revenue", *model, *way, exits=0)
        return score, server.requests

    def size(requests):
        return sum(len(f"{each.instructions}{each.packet}".encode()) for each in requests)

    (brief, packets), (full, transcripts) = measured(), measured("--transcript")
    assert brief["bytes_with_packets"] == size(packets)
    assert brief["packet_largest"] == max(len(each.packet.encode()) for each in packets)
    assert full["bytes_with_transcripts"] == size(transcripts)
    # With no fast path, a first call asks for the file, and Files does not describe it.
    assert brief["bytes_with_transcripts"] == pytest.approx(size(transcripts[1:]), rel=0.01)
    count = len(packets)
    assert (brief["model_calls"], brief["tokens"]["input"]) == (count, count * TOKENS.input)
    assert float(brief["cost"]) == pytest.approx(count * 0.0003)


def test_repairs_and_faulty_replies_are_counted():
    def fenced(request):
        return says(f"```json\n{follower(request).text}\n```")

    with ModelServer(says("Hello."), fenced, follower) as server:
        model = ("--model", server.spec("ollama"), "--form", "choice")
        [score] = scores("--only", "revenue", *model, exits=0)
    assert (score["faults"], score["repairs"]) == (1, 1)


def test_a_bad_key_scores_nothing_and_stops_only_its_own_model():
    with ModelServer(fails("bad_key")) as server:
        models = ("--model", server.spec("ollama"), "--model", "builtin")
        bad, builtin = scores("--only", "absent-year", "--only", "absent-item", *models)
    assert (bad["correct"], bad["refusals"], bad["not_asked"]) == (0, {"failed": 1}, 1)
    assert "API key" in bad["stopped"]
    assert (len(server.requests), builtin["correct"]) == (1, 2)


def test_a_model_off_this_machine_is_sent_nothing_without_consent():
    with ModelServer(follower, traits=Traits(remote_host="models.example")) as server:
        given = ("--only", "revenue", "--model", server.spec("ollama"), "--price", "0,0")
        [score] = scores(*given, "--send-to", "other.example")
        assert "--send-to models.example" in score["stopped"]
        assert (server.requests, statuses()) == ([], [])
        scores(*given, "--send-to", "other.example", "--send-to", "models.example", exits=0)


def test_every_model_is_checked_before_the_first_run():
    with pytest.raises(InputError, match="not a model"):
        invoke("eval", "--model", "builtin", "--model", "gpt")
    assert statuses() == []


def test_a_paused_run_is_stopped_and_the_rest_go_on():
    with ModelServer(fails("broken"), follower) as server:
        [score] = scores(*TWO, "--model", server.spec("ollama"))
    assert (score["refusals"], score["correct"]) == ({"needs_reconcile": 1}, 1)
    assert (statuses(), score["chains_valid"]) == (["stopped", "unanswered"], 2)


def test_a_chain_that_was_altered_meanwhile_fails_the_evaluation(home_path):
    def meddler(request):
        with closing(sqlite3.connect(home_path / "ledger.sqlite")) as db, db:
            db.execute("UPDATE events SET payload = replace(payload, 'What was', 'Whatever')")
        return follower(request)

    with ModelServer(meddler, follower) as server:
        [score] = scores("--only", "revenue", "--model", server.spec("ollama"))
    assert (score["correct"], score["chains_valid"]) == (1, 0)


@pytest.mark.skipif(os.name != "posix", reason="it sends SIGINT")
def test_ctrl_c_prints_what_there_is_and_leaves_no_run_open():
    with ModelServer(fails("stalls")) as server:
        models = ("--model", "builtin", "--model", server.spec("ollama"))
        process = background("eval", *TWO, *models, "--json")
        assert server.waiting.wait(60)
        process.send_signal(signal.SIGINT)
        builtin, model = json.loads(process.communicate(timeout=60)[0])["models"]
    assert (process.returncode, builtin["correct"], model["not_asked"]) == (1, 2, 1)
    assert state_of(model["trials"][0]["run"]).status == "stopped"
