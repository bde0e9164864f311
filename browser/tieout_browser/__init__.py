"""The controlled browser. What `__all__` lists is promised; everything else is internal."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tieout_browser.browser import Browser
    from tieout_browser.errors import BrowserError
    from tieout_browser.records import Reply
    from tieout_browser.secrets import Secret

__all__ = ["Browser", "BrowserError", "Reply", "Secret"]

# Every run loads this package for its module, so each name is imported only when it is used.
_FILES = {"Browser": "browser", "BrowserError": "errors", "Reply": "records", "Secret": "secrets"}


def __getattr__(name: str) -> object:
    if name not in _FILES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_FILES[name]}"), name)
