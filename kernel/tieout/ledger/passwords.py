"""Secrets that the host holds. Runs and proposers know them by name only."""

import json
import os
import re

from tieout.ledger.home import Home
from tieout.ledger.record import canonical, digest

VARIABLE_PREFIX = "TIEOUT_SECRET_"


def variable_for(name: str) -> str:
    return VARIABLE_PREFIX + re.sub(r"\W", "_", name).upper()


def keep_password(home: Home, name: str, origin: str, value: str) -> None:
    forget_password(home, name)
    home.vault.put(_entry(name, origin), json.dumps(value))
    home.change_settings(
        lambda now: now.model_copy(update={"secrets": now.secrets | {name: origin}})
    )


def forget_password(home: Home, name: str) -> None:
    if origin := home.settings.secrets.get(name):
        home.vault.delete(_entry(name, origin))
        kept = {each: origin for each, origin in home.settings.secrets.items() if each != name}
        home.change_settings(lambda now: now.model_copy(update={"secrets": kept}))


def password(home: Home, name: str, origin: str) -> str | None:
    """The one saved for just this origin, or else the environment's."""
    saved = home.settings.secrets.get(name) == origin and home.vault.get(_entry(name, origin))
    return json.loads(saved) if saved else os.environ.get(variable_for(name)) or None


def _entry(name: str, origin: str) -> str:
    return f"secret-{digest(canonical([name, origin]))[:32]}"
