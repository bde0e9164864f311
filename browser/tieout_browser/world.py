"""Our script in one document. It runs in an isolated world, which the page cannot alter."""

import asyncio
import json
import tomllib
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any, Self

from playwright.async_api import CDPSession, Error

from tieout_browser.errors import BrowserError, DocumentGoneError, PageRefusalError

_PARTS = ("naming", "challenges", "binding", "outline", "acting", "exports")
_CLICKS = {"click", "mousedown", "mouseup", "pointerdown", "pointerup"}
_MOST_LISTENERS = 1000


@cache
def _script() -> str:
    folder = files("tieout_browser") / "page"
    signs = json.dumps(tomllib.loads((folder / "challenges.toml").read_text("utf-8")))
    body = "\n".join((folder / f"{part}.js").read_text("utf-8") for part in _PARTS)
    return f'globalThis.tieout ??= (() => {{ "use strict"; const SIGNS = {signs};\n{body}\n}})()'


@dataclass(eq=False)
class World:
    cdp: CDPSession
    frame: str
    owner: "tuple[World, int] | None"
    """The document that holds this one, and the key there of its frame element."""
    _context: int
    _handle: str
    """Unlike a context's number, a handle never comes to mean a later document."""
    _document: str | None = None
    _heard: set[int] = field(default_factory=set)
    children: "dict[int, World]" = field(default_factory=dict)
    gone: bool = False

    @classmethod
    async def enter(cls, cdp: CDPSession, frame: str, owner: "tuple[World, int] | None") -> Self:
        try:
            made = await cdp.send(
                "Page.createIsolatedWorld", {"frameId": frame, "worldName": "tieout"}
            )
            context = made["executionContextId"]
            script = await cdp.send(
                "Runtime.evaluate", {"expression": _script(), "contextId": context}
            )
        except Error as error:
            raise DocumentGoneError from error
        return cls(cdp, frame, owner, context, _result(script)["objectId"])

    async def call(self, name: str, *args: object) -> Any:
        arguments = [{"value": name}, {"value": json.dumps(args)}]
        result = await self._invoke("function (n, a) { return this.call(n, a) }", arguments)
        answer = json.loads(result["value"])
        if refusal := answer.get("refusal"):
            raise PageRefusalError(refusal["error"], refusal["why"])
        return answer.get("value")

    async def frame_of(self, key: int) -> str | None:
        element = await self._invoke("function (k) { return this.element(k) }", [{"value": key}])
        if "objectId" not in element:
            return None
        node = await self._send("DOM.describeNode", {"objectId": element["objectId"]})
        frame: str | None = node["node"].get("frameId")
        return frame

    async def find_listeners(self) -> bool:
        """Tell the script which elements listen for clicks. Returns whether any are new."""
        if self._document is None:
            # It must be the page's own handle. Asked through ours, Chromium crashes later on.
            ours = await self._invoke("function () { return document }", [])
            node = (await self._send("DOM.describeNode", {"objectId": ours["objectId"]}))["node"]
            theirs = await self._send("DOM.resolveNode", {"backendNodeId": node["backendNodeId"]})
            self._document = theirs["object"]["objectId"]
        found = await self._send(
            "DOMDebugger.getEventListeners",
            {"objectId": self._document, "depth": -1, "pierce": True},
        )
        nodes = dict.fromkeys(
            each["backendNodeId"] for each in found["listeners"] if each["type"] in _CLICKS
        )
        new = [node for node in nodes if node not in self._heard][:_MOST_LISTENERS]
        if not new:
            return False
        self._heard.update(new)
        resolved = await asyncio.gather(
            *(
                self.cdp.send(
                    "DOM.resolveNode", {"backendNodeId": node, "executionContextId": self._context}
                )
                for node in new
            ),
            return_exceptions=True,  # A node may have gone, or be another frame's.
        )
        handles = [each["object"].get("objectId") for each in resolved if isinstance(each, dict)]
        arguments = [{"objectId": handle} for handle in handles if handle]
        await self._invoke("function (...all) { this.hear(...all) }", arguments)
        return True

    async def _invoke(self, function: str, arguments: list[dict[str, Any]]) -> dict[str, Any]:
        call = {"objectId": self._handle, "functionDeclaration": function, "arguments": arguments}
        return _result(await self._send("Runtime.callFunctionOn", call | {"awaitPromise": True}))

    async def _send(self, method: str, params: dict[str, Any]) -> dict[str, Any]:
        if self.gone:
            raise DocumentGoneError
        try:
            return await self.cdp.send(method, params)
        except Error as error:
            self.gone = True
            raise DocumentGoneError from error


def _result(answer: dict[str, Any]) -> dict[str, Any]:
    result: dict[str, Any] = answer["result"]
    if "exceptionDetails" in answer:
        cause = result.get("description", "").partition("\n")[0]
        raise BrowserError("unsuitable", f"The page could not be worked on: {cause}")
    return result
