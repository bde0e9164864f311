"""What the browser tells its caller."""

import json
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

ErrorCode = Literal[
    "usage",
    "no_browser",
    "no_page",
    "blocked",
    "unreachable",
    "stale_ref",
    "tab_drift",
    "covered",
    "disabled",
    "not_visible",
    "unsuitable",
    "secret",
    "artifact",
    "assertion",
    "needs_human",
    "timeout",
    "crashed",
]
Effect = Literal["repeatable", "navigates", "submits"]


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Artifact(_Record):
    """A download or screenshot that passed its checks."""

    kind: Literal["download", "screenshot"]
    name: str
    sha256: str
    media_type: str
    size: int
    url: str
    time: datetime
    path: Path


class Blocked(_Record):
    """A host that was refused. `grant` is the allowlist entry that would admit it, if any can."""

    host: str
    message: str
    grant: str | None = None


class Event(_Record):
    kind: Literal["navigation", "tab", "dialog", "download", "restart"]
    text: str


class Target(_Record):
    """An element, as a person would know it."""

    ref: str
    role: str
    name: str
    row: str = ""


class Reply(_Record):
    ok: bool
    text: str = ""
    error: ErrorCode | None = None
    message: str | None = None
    acted: bool = False
    """Whether input or a request may have reached the page. It can be true of a failure."""
    url: str | None = None
    time: datetime
    events: tuple[Event, ...] = ()
    blocked: tuple[Blocked, ...] = ()
    artifacts: tuple[Artifact, ...] = ()

    def line(self) -> str:
        """One line of JSON, without the fields that are empty."""
        return json.dumps(self.model_dump(mode="json", exclude_defaults=True))


class Preview(_Record):
    """What a command would do."""

    effect: Effect
    summary: str
    url: str | None = None
    target: Target | None = None
    destination: str | None = None
    """Where the link or form leads, or what would be opened."""
    form: tuple[str, ...] = ()
    """Each visible field of the target's form that has a value, as `name: value`."""
    reveals_password: bool = False
    """The command's own text is a password, so a caller that logs commands should refuse it."""


class PageText(_Record):
    url: str
    title: str
    time: datetime
    text: str
