"""A look at each document's request and response. This is a courtesy, and the proxy is the guard.

Stopping a navigation here leaves the page in place, with whatever was typed into it.
"""

from contextlib import suppress
from typing import Any, Literal

from playwright.async_api import CDPSession, Error

from tieout.net.allowlist import Allowlist, Endpoint, endpoint_of
from tieout_browser.downloads import Downloads
from tieout_browser.errors import BrowserError
from tieout_browser.news import News
from tieout_browser.tab import Tab
from tieout_browser.tabs import Tabs

_PAGES = ("text/html", "application/xhtml+xml")


class Documents:
    def __init__(
        self, cdp: CDPSession, allowlist: Allowlist, tabs: Tabs, downloads: Downloads, news: News
    ) -> None:
        self._cdp = cdp
        self._allowlist = allowlist
        self._tabs = tabs
        self._downloads = downloads
        self._news = news
        self.saving: Literal["pdf", "files", "all"] = "pdf"
        """What is downloaded instead of shown. A PDF always is, since its viewer cannot be read."""

    async def start(self) -> None:
        self._cdp.on("Fetch.requestPaused", self._paused)
        patterns = [
            {"resourceType": "Document", "requestStage": stage} for stage in ("Request", "Response")
        ]
        await self._cdp.send("Fetch.enable", {"patterns": patterns})

    async def _paused(self, event: dict[str, Any]) -> None:
        tab = next((t for t in self._tabs.open.values() if t.frame == event["frameId"]), None)
        if "responseStatusCode" in event:
            method, params = await self._response(event, tab)
        else:
            method, params = self._request(event, tab)
        with suppress(Error):  # The request was given up meanwhile.
            await self._cdp.send(f"Fetch.{method}", {"requestId": event["requestId"], **params})

    def _request(self, event: dict[str, Any], tab: Tab | None) -> tuple[str, dict[str, Any]]:
        endpoint = endpoint_of(event["request"]["url"])
        if tab and isinstance(endpoint, Endpoint) and (denial := self._allowlist.denial(endpoint)):
            self._news.deny(endpoint, denial)
            if tab is self._tabs.current:
                self._news.failure = BrowserError("blocked", denial.message)
            return "failRequest", {"errorReason": "Aborted"}
        return "continueRequest", {}

    async def _response(self, event: dict[str, Any], tab: Tab | None) -> tuple[str, dict[str, Any]]:
        status, headers = event["responseStatusCode"], event.get("responseHeaders", [])
        named = {each["name"].lower(): each["value"] for each in headers}
        media_type = named.get("content-type", "").partition(";")[0].strip().lower()
        if tab:
            tab.status = status
        if media_type not in _PAGES:
            self._downloads.served_as[event["request"]["url"]] = media_type
        wanted = {
            "pdf": media_type == "application/pdf",
            "files": media_type not in _PAGES,
            "all": True,
        }[self.saving]
        if status != 200 or not wanted or not (tab or await self._is_tab(event["frameId"])):
            return "continueRequest", {}
        _, _, filename = named.get("content-disposition", "").partition(";")
        kept = [each for each in headers if each["name"].lower() != "content-disposition"]
        attachment = {"name": "Content-Disposition", "value": f"attachment;{filename}"}
        return "continueResponse", {"responseCode": status, "responseHeaders": [*kept, attachment]}

    async def _is_tab(self, frame: str) -> bool:
        """A pop-up's first document comes before the pop-up is known as a tab."""
        with suppress(Error):
            found = await self._cdp.send("Target.getTargetInfo", {"targetId": frame})
            return bool(found["targetInfo"]["type"] == "page")
        return False
