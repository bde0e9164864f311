"""The controlled browser. What `__all__` lists is promised; everything else is internal."""

from tieout_browser.browser import Browser
from tieout_browser.errors import BrowserError
from tieout_browser.records import Reply
from tieout_browser.secrets import Secret

__all__ = ["Browser", "BrowserError", "Reply", "Secret"]
