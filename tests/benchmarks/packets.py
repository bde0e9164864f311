"""Input tokens with decision packets, against the full transcript of the same runs.

    PYTHONPATH=tests python tests/benchmarks/packets.py QUESTIONS.jsonl

No model is called. A stand-in on a loopback server decides from the prompt alone, and every
prompt that the server receives is counted whole with SmolLM2's tokenizer.
"""

import json
import re
import sys
import tempfile
from pathlib import Path

from tokenizers import Tokenizer

from model_server import ModelServer, calls
from tieout.evaluation.questions import read_questions
from tieout.evaluation.scores import outcome_of
from tieout.host import driving
from tieout.host.job import Job
from tieout.ledger.home import Home
from tieout.runtime.attendant import Attendant

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"


def by_candidates(request):
    """Take the built-in analyst's step each time: statements, figures, finish."""
    number = re.search(r"^(\d+)\. .*built-in analyst's", request.packet, re.M)[1]
    return calls("choose", choice=int(number))


def by_metric(request):
    """The shortest way: hand the goal to `metric`, and state the figure that it makes."""
    packet = request.packet
    if figure := re.search(r'^"(.*)": (.*?) = ', packet, re.M):
        return calls("finish", answer=f"It was {figure[2]}.", figures=[figure[1]])
    if "No figure was made" in packet:
        return calls("finish", missing="The statements do not give it.")
    return calls("metric", question=packet.partition("\n\n# Files")[0].removeprefix("# Goal\n"))


def measured(questions, way, tokenizer, *, transcript):
    answers, correct = [], 0
    with ModelServer(way) as server, tempfile.TemporaryDirectory() as folder:
        for question in questions:
            job = Job(
                kind="question",
                task=question.text,
                files=question.files,
                model=server.spec("openai"),
                transcript=transcript,
            )
            with Home(Path(folder)) as home:
                result = driving.start(home, job, Attendant())
            answers.append((result.status, [each.value for each in result.figures]))
            correct += outcome_of(result, question.expect) == "correct"

    def count(text):
        return len(tokenizer.encode(text).ids)

    prefix = server.requests[0].instructions + json.dumps(
        server.requests[0].body["tools"], separators=(",", ":")
    )
    tokens = sum(count(prefix) + count(each.packet) for each in server.requests)
    print(
        f"  {'transcript' if transcript else 'packets':10}  {correct} of {len(questions)} correct,",
        end=" ",
    )
    print(f"{len(server.requests)} calls, {tokens:,} tokens ({count(prefix):,} in each prefix)")
    return answers, tokens


def main():
    questions = read_questions(Path(sys.argv[1]))
    tokenizer = Tokenizer.from_pretrained(TOKENIZER).compile()
    for way in (by_candidates, by_metric):
        print(way.__doc__)
        answers, short = measured(questions, way, tokenizer, transcript=False)
        others, long = measured(questions, way, tokenizer, transcript=True)
        print(f"  {1 - short / long:.1%} fewer; the same answers: {answers == others}")


if __name__ == "__main__":
    main()
