"""Choosing the proposer that a `--model` names."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tieout.errors import InputError
from tieout.files import MEGABYTE, read_input
from tieout.host.toolbox import Toolbox
from tieout.models.proposer import Proposer, Routine
from tieout.models.script import Script
from tieout.modules import Module
from tieout.text import storable

MAX_SCRIPT = 50 * MEGABYTE
RETRIES = 3


@dataclass(frozen=True)
class Seat:
    proposer: Proposer
    model: str
    name: str
    retries: int
    script: Script | None = None
    module: Module | None = None


def seat(model: str | Script, toolbox: Toolbox) -> Seat:
    if isinstance(model, Script):
        # A script cannot learn from a refusal, so it gets no second try.
        name = f"script ({model.name})"
        if not model.ask:
            return Seat(Routine(model.play, fixed=True), "script", name, 0, model)
        module = toolbox.module_with_proposer("")
        play = partial(model.play, answer=module.proposer)
        return Seat(Routine(play), "script", f"{name}, then the {module.proposer_name}", 0, model)
    kind, _, rest = model.partition(":")
    if kind == "script" and rest:
        path = Path(rest).expanduser()
        return seat(Script(read_input(path, MAX_SCRIPT), storable(path.name)), toolbox)
    if kind == "builtin":
        module = toolbox.module_with_proposer(rest)
        assert module.proposer is not None
        name = module.proposer_name
        return Seat(
            Routine(module.proposer), f"builtin:{module.name}", name, RETRIES, module=module
        )
    raise InputError(f"{model!r} is not a model that Tieout has. Use builtin or script:FILE.")
