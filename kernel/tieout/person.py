"""Who is acting, for the record."""

import getpass
import os

from tieout.text import storable


def person() -> str:
    """TIEOUT_NAME, or else the login name. Only the signing key vouches for it."""
    try:
        return storable(os.environ.get("TIEOUT_NAME") or getpass.getuser())
    except (KeyError, OSError):  # A container's user may have no name.
        return "an unnamed user"
