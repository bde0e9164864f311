"""Models that take known paths through the sample, and a way to run a command in this process."""

import json
import re

from typer.testing import CliRunner

from model_server import calls, says
from tieout_console.cli import app


def invoke(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def advised(request):
    """The number of the analyst's candidate."""
    return int(re.search(r"(?m)^(\d+)\. .*\(the built-in analyst's [\w ]+\)$", request.packet)[1])


def follower(request):
    """Takes the analyst's every step, in the form that the request asks for."""
    choice = {"choice": advised(request)}
    if request.tools:
        return calls("choose", **choice)
    if "choice" in request.schema["properties"]:
        return says(json.dumps(choice))
    return says(json.dumps({"calls": [{"tool": "choose", "args": choice}]}))
