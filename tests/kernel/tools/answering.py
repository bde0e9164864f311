"""Runs over the sample in which fixed calls are recorded as a model's own."""

from dataclasses import replace

import tieout
from tieout.finance import sample
from tieout.host import driving
from tieout.host.job import Job
from tieout.ledger.home import Home
from tieout.models.proposer import Call
from tieout.runtime.attendant import Attendant

ANNUAL = sample.FILES[0]
WHY = "Why did the gross margin narrow in FY2024?"
SEARCH = ("search", {"query": "margin"})
GLASS = {"quote": "optical glass cost more than in the year before", "page": 4}
LINE = {"document": ANNUAL.name, "quote": "We began to build a second coating line"}


def cell(row, year):
    address = f"p3t1r{row}c{2025 - year}"
    return {"document": ANNUAL.name, "cell": address, "period": {"year": year, "months": 12}}


def margin(year):
    inputs = {"profit": cell(3, year), "sales": cell(1, year)}
    figure = {"formula": "profit / sales * 100", "inputs": inputs, "unit": "percent", "places": 1}
    return "compute", {"figure": figure | {"name": f"FY{year} gross margin"}}


EXPLAINED = (
    margin(2024),
    margin(2023),
    (
        "finish",
        {
            "answer": "The gross margin fell to 18.0% in FY2024 from 19.0% in FY2023, for two "
            "main reasons:\n1. “Optical glass cost more” [1].\n2. The company began a second "
            "coating line, which may have added to its costs. [1, 2]",
            "figures": ["FY2024 gross margin", "FY2023 gross margin"],
            "citations": [GLASS, LINE],
        },
    ),
)


def played(*calls, task=WHY, kind="question", origin="model", tools=(), report=None):
    def play(_):
        for tool, arguments in calls:
            yield replace(Call.of(tool, **arguments), origin=origin)

    job = Job(
        kind=kind,
        task=task,
        files=[ANNUAL],
        tools=[tieout.Module(name="fixed", proposer=play), *tools],
        model="builtin:fixed",
        approve="auto",
        report=report,
    )
    with Home() as home:
        return driving.start(home, job, Attendant())
