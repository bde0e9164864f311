"""A playbook: browser steps in YAML, which are turned into a script and so need no model."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from string import Template
from typing import Any

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from tieout.errors import InputError
from tieout.files import MEGABYTE
from tieout.gate.admission import explain
from tieout.ledger.terms import Reach
from tieout.models.script import Script
from tieout.net.allowlist import Denial, endpoint_of
from tieout.text import storable
from tieout_browser import sample
from tieout_browser.errors import BrowserError
from tieout_browser.grammar import FORMS, parse

MAX_PLAYBOOK = MEGABYTE
_MAX_STEPS = 1000
_MAX_PLAN = 100
_VERBS = {name.lower(): name for name in (*FORMS, "ask")}
_AIMED = {name for name, form in FORMS.items() if form.ref == "required"} | {"download"}
_DETAILS = ("with", "in", "row", "secret", "timeout", "accept")
_TARGET = re.compile(r'(?P<role>[A-Za-z]+)?\s*["“](?P<name>.*)["”]|(?P<bare>[a-z]+)', re.DOTALL)
_SAMPLE_SITE = "sample_site"

Step = dict[str, str | list[str]]


class _Written(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: str = Field(min_length=1)
    parameters: dict[str, str] = Field(default_factory=dict)
    """Each with its default. One with none must be given."""
    allow: list[str] | str = Field(default_factory=list)
    steps: list[Step | str] = Field(min_length=1, max_length=_MAX_STEPS)


@dataclass(frozen=True)
class Compiled:
    task: str
    script: Script
    reach: Reach
    titles: list[str]


class Playbook:
    def __init__(self, data: bytes, name: str) -> None:
        self.name = name
        if len(data) > MAX_PLAYBOOK:
            raise InputError(f"{name} is larger than a playbook's limit of 1 MB.")
        try:
            # This loader leaves every value as text, so `No` and `1.10` stay as they were typed.
            self._written = _Written.model_validate(yaml.load(data, yaml.BaseLoader))
        except (yaml.YAMLError, RecursionError) as error:
            raise InputError(f"{name} is not YAML: {' '.join(str(error).split())[:300]}") from error
        except ValidationError as error:
            raise InputError(
                f"{name} is not a playbook with a title and steps: {explain(error)}."
            ) from error
        self.parameters = self._written.parameters

    def compile(self, given: Mapping[str, str]) -> Compiled:
        values, written = _Values(self.name, self.parameters, given), self._written
        steps = [
            _compile(step, values, f"{self.name}, step {number}")
            for number, step in enumerate(written.steps, 1)
        ]
        lines = [line for _, line in steps]
        titles = [f"{number}. {title}"[:300] for number, (title, _) in enumerate(steps, 1)]
        if len(steps) <= _MAX_PLAN:
            lines = [line | {"step": number} for number, line in enumerate(lines, 1)]
            lines.insert(0, {"tool": "plan", "args": {"steps": titles}})
        text = "\n".join(json.dumps(line) for line in lines)
        hosts = tuple(_host(values.fill(each)) for each in _listed(written.allow))
        secrets = {sample.SECRET: values[_SAMPLE_SITE]} if _SAMPLE_SITE in values else {}
        task = "\n".join(filter(None, [values.fill(written.title), lines[-1].get("ask")]))
        script = Script(text.encode(), self.name)
        return Compiled(task, script, Reach(hosts=hosts, secrets=secrets), titles)


class _Values(dict[str, str]):
    """The parameters. `$sample_site` is always there, and starts that site when it is used."""

    def __init__(self, name: str, defaults: Mapping[str, str], given: Mapping[str, str]) -> None:
        self._name, known = name, ", ".join(defaults) or "none"
        for unknown in given.keys() - defaults.keys():
            raise InputError(f"{name} has no parameter {unknown!r}. It has: {known}.")
        for key, default in defaults.items():
            self[key] = storable(given[key]) if given.get(key) else self.fill(default)
            if not self[key]:
                raise InputError(f"{name} needs a value for its parameter {key!r}.")

    def fill(self, text: str) -> str:
        template = Template(text)
        for key in template.get_identifiers():
            if key == _SAMPLE_SITE:
                self[key] = sample.address()
            elif key not in self:
                raise InputError(
                    f"{self._name} uses ${key}, which is no parameter. For a $, write $$."
                )
        return template.safe_substitute(self)


def _compile(step: Step | str, values: _Values, place: str) -> tuple[str, dict[str, Any]]:
    """A step's title for the plan, and its line of the script."""
    written = {step: ""} if isinstance(step, str) else step
    fields = {re.sub(r"[\s_-]", "", key).lower(): _listed(value) for key, value in written.items()}
    verbs = [key for key in fields if key not in _DETAILS]
    if len(verbs) != 1 or verbs[0] not in _VERBS:
        known, details = ", ".join(_VERBS.values()), ", ".join(_DETAILS)
        raise InputError(
            f"{place} has {', '.join(verbs) or 'no command'}. "
            f"It needs one of {known}, and may add {details}."
        )
    verb, subject = _VERBS[verbs[0]], " ".join(fields[verbs[0]])
    title = values.fill(f"{verb} {subject}").strip()
    if verb == "ask":
        return title, {"ask": values.fill(subject)}
    is_aimed = verb in _AIMED and (verb != "download" or bool(_TARGET.fullmatch(subject)))
    aim = subject if is_aimed else " ".join(fields.get("in", ()))
    words = [*([] if is_aimed or not subject else [subject]), *fields.get("with", ())]
    args = [
        verb,
        *_options(fields, values, place),
        *(["--", *map(values.fill, words)] if words else []),
    ]
    call: dict[str, Any] = {"args": args}
    if aim or is_aimed:
        call["target"] = _target(aim, " ".join(fields.get("row", ())), values, place)
    try:
        parse([verb, "@e1", *args[1:]] if "target" in call else args)
    except BrowserError as error:
        raise InputError(f"{place} does not fit its command. {error}") from error
    return title, {"tool": "browser", "args": call}


def _options(fields: Mapping[str, list[str]], values: _Values, place: str) -> Iterator[str]:
    for secret in fields.get("secret", ()):
        yield from ("--secret", values.fill(secret))
    for seconds in fields.get("timeout", ()):
        if not re.fullmatch(r"[0-9]{1,4}", seconds):
            raise InputError(f"{place}: a time-out is a whole number of seconds, not {seconds!r}.")
        yield from ("--timeout", str(int(seconds) * 1000))
    if any(each.lower() in ("yes", "true") for each in fields.get("accept", ())):
        yield "--accept"


def _target(text: str, row: str, values: _Values, place: str) -> dict[str, str]:
    # It is read before the parameters go in, so that no value can change what is meant.
    found = _TARGET.fullmatch(text)
    if not text or (not found and '"' in text):
        raise InputError(f'{place} must name its target, such as: button "Save".')
    role, name = (found["role"] or found["bare"], found["name"]) if found else (None, text)
    parts = {"role": role and role.lower(), "name": name, "row": row}
    return {key: values.fill(value) for key, value in parts.items() if value}


def _listed(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


def _host(entry: str) -> str:
    """An entry may be written as an address, so that one parameter can serve for both."""
    endpoint = endpoint_of(entry)
    return entry if isinstance(endpoint, Denial) else str(endpoint)
