"""A gated, signed, durable step beside a LangGraph SQLite step, and step 10,000 beside step 100.

Usage: python tests/benchmarks/step.py [--profile]
"""

import cProfile
import json
import pstats
import sqlite3
import sys
import tempfile
from itertools import pairwise
from pathlib import Path
from statistics import fmean, median
from time import perf_counter
from typing import TypedDict

from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import END, START, StateGraph

import tieout

STEPS, TRIALS, LONG = 1_000, 7, 10_100


def tieout_steps(folder, steps):
    """The time from each step's effect to the next one's, which spans a whole step."""
    times = []

    @tieout.tool(effect="write")
    def mark(n: int) -> int:
        times.append(perf_counter())
        return n

    script = folder / "steps.jsonl"
    script.write_text(
        "".join(json.dumps({"tool": "mark", "args": {"n": n}}) + "\n" for n in range(steps))
    )
    result = tieout.run(
        "Benchmark", tools=[mark], model=f"script:{script}", approve="auto", home=folder / "home"
    )
    assert (result.status, len(times)) == ("succeeded", steps)
    return [later - earlier for earlier, later in pairwise(times)]


class Count(TypedDict):
    n: int


def langgraph_steps(folder, steps):
    times = []

    def mark(state):
        times.append(perf_counter())
        return {"n": state["n"] + 1}

    graph = StateGraph(Count)
    graph.add_node("mark", mark)
    graph.add_edge(START, "mark")
    graph.add_conditional_edges("mark", lambda state: "mark" if state["n"] < steps else END)
    db = sqlite3.connect(folder / "graph.sqlite", check_same_thread=False)
    db.execute("PRAGMA synchronous=FULL")
    config = {"configurable": {"thread_id": "1"}, "recursion_limit": steps + 10}
    graph.compile(checkpointer=SqliteSaver(db)).invoke({"n": 0}, config, durability="sync")
    db.close()
    assert len(times) == steps
    return [later - earlier for earlier, later in pairwise(times)]


def measured(runner, steps):
    with tempfile.TemporaryDirectory() as folder:
        return runner(Path(folder), steps)


def main():
    if "--profile" in sys.argv:
        with cProfile.Profile() as profile:
            measured(tieout_steps, 3 * STEPS)
        pstats.Stats(profile).sort_stats("cumulative").print_stats(35)
        return
    # The two take turns, so that a busy moment on the machine falls on both.
    trials = [
        (fmean(measured(tieout_steps, STEPS)), fmean(measured(langgraph_steps, STEPS)))
        for _ in range(TRIALS)
    ]
    ours, theirs = (median(each) for each in zip(*trials, strict=True))
    print(f"Tieout step     {ours * 1000:.2f} ms")
    print(f"LangGraph step  {theirs * 1000:.2f} ms")
    print(f"Ratio           {median(a / b for a, b in trials):.2f}")
    runs = [measured(tieout_steps, LONG) for _ in range(3)]
    growth = median(median(run[9_900:]) / median(run[:200]) for run in runs)
    print(f"Step 10,000 / step 100  {growth:.2f}")


if __name__ == "__main__":
    main()
