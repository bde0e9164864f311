"""Telling whether a row of training data holds a key or a password."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress

from tieout.errors import InputError
from tieout.ledger.home import Home
from tieout.ledger.passwords import VARIABLE_PREFIX, password
from tieout.models.credentials import SHORTEST_KEY, saved_key

_NESTING = 3
"""A row is JSON, holding a packet or a reply, which may hold a call's JSON."""
_KEY_SHAPED = re.compile(
    r"""
    -----BEGIN[A-Z ]*PRIVATE\ KEY
    | (?: (?<![A-Za-z0-9]) | (?<=\\[nrt]) | (?<=\\u[0-9a-f]{4}) )
      (?: (?:sk|xai|xox[a-z]|glpat)-(?=[\w-]{0,200}[0-9A-Z])[\w-]{16}
        | (?:[sr]k_live|gsk|gh[pousr]|github_pat|hf)_\w{20}
        | (?:AKIA|ASIA)[0-9A-Z]{16}
        | AIza[\w-]{30}
        | eyJ[\w-]{10,}\.eyJ[\w-]{10}
        | Bearer\ (?=[\w.~+/-]{0,200}[0-9])[\w.~+/-]{20}
      )
    """,
    re.VERBOSE | re.ASCII,
)


class Secrets:
    def __init__(self, home: Home) -> None:
        self._spellings = {each for secret in _known(home) for each in _spellings(secret)}

    def are_in(self, line: str) -> bool:
        return any(each in line for each in self._spellings) or bool(_KEY_SHAPED.search(line))


def _known(home: Home) -> Iterator[str]:
    keys = [saved_key(home, origin) or "" for origin in home.settings.model_keys]
    keys += [value for name, value in os.environ.items() if name.endswith("_API_KEY")]
    yield from (key for key in keys if len(key.strip()) >= SHORTEST_KEY)
    yield from (value for name, value in os.environ.items() if name.startswith(VARIABLE_PREFIX))
    for name, origin in home.settings.secrets.items():
        with suppress(InputError):  # It is listed, and the keychain no longer has it.
            yield password(home, name, origin)


def _spellings(secret: str) -> set[str]:
    """As it is, as a packet puts it on one line, and as JSON escapes either."""
    found = {secret.strip(), " ".join(secret.split())} - {""}
    for _ in range(_NESTING):
        found |= {
            json.dumps(each, ensure_ascii=plain)[1:-1] for each in found for plain in (True, False)
        }
    return found
