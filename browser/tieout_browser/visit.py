"""One run's use of a browser: each step is looked at, then carried out and put in evidence."""

import tempfile
from collections.abc import Sequence
from contextlib import suppress

from tieout.errors import ToolError
from tieout.evidence.sources import Attachment
from tieout.gate.tools import Look
from tieout.ledger.terms import PLAIN_TEXT
from tieout.net.allowlist import Allowlist, Denial, endpoint_of
from tieout.net.origins import origin_of
from tieout.runtime.context import OnlineContext
from tieout_browser import sample
from tieout_browser.artifacts import safe_name
from tieout_browser.browser import Browser
from tieout_browser.errors import BrowserError
from tieout_browser.module import Locator, Outcome
from tieout_browser.records import Preview, Reply
from tieout_browser.refs import phrase
from tieout_browser.secrets import Secret

LOST = (
    "This run's browser was lost, and its tabs and sign-ins with it. Nothing is done again. "
    "Stop the run, or answer to go on in a new one, where a step that needs the old page fails."
)
_READING = ("snapshot", "text", "assertText")
_APPEAR_SECONDS = 10
_MOST_CANDIDATES = 20
_REFS_A_ROUND = 1_000_000


class Visit:
    def __init__(self, context: OnlineContext) -> None:
        self._calls = context.calls_so_far
        self._folder = tempfile.TemporaryDirectory(prefix="tieout-")
        self._browser = Browser(
            artifacts=self._folder.name,
            files=context.granted_files(),
            secrets=_secrets(context),
            shown=context.reach.shown,
            executable=context.settings.browser or None,
            # No ref that an earlier browser gave this run may come to mean something else.
            first_ref=_REFS_A_ROUND * context.round if self._calls else 1,
        )
        self._aimed: tuple[list[str], Preview, bytes | None]

    def is_current(self, context: OnlineContext) -> bool:
        """Whether this browser is alive, and no other process has taken steps since its last."""
        return self._calls == context.calls_so_far and not self._browser.lost

    def look(self, context: OnlineContext, args: list[str], target: Locator | None) -> Look:
        self._browser.allow(*context.reach.hosts)
        if target:
            args = [*args[:1], f"@{self._only(target)}", *args[1:]]
        preview = self._browser.preview(args)
        if preview.reveals_password:
            raise ToolError(
                "A password is filled by the name of a secret: fill @REF --secret NAME."
            )
        if preview.destination and not preview.target:
            _admit(context, preview.destination)
        # An element is pictured before it is acted on, since afterwards it may be gone.
        picture = self._picture(preview.target.ref) if preview.target else None
        self._aimed = args, preview, picture
        submits, leads = preview.effect == "submits", preview.target and preview.destination
        return Look(
            effect="external" if submits else "read",
            repeatable=preview.effect == "repeatable",
            about=preview.summary
            + f"\non {preview.url}" * bool(preview.url)
            + f"\nleading to {leads}" * bool(leads),
            target={"site": _site(preview.url or preview.destination)},
            picture=picture,
        )

    def carry_out(self, context: OnlineContext) -> Outcome:
        """Run the very step that was last looked at. Its ref is refused if anything has changed."""
        (args, preview, picture), self._calls = self._aimed, context.calls_so_far
        reply, documents = self._browser.run(args), []
        files = [(each, each.path.read_bytes()) for each in reply.artifacts]
        for artifact, _ in files:
            artifact.path.unlink(missing_ok=True)
        taken = next((data for each, data in files if each.kind == "screenshot"), None)
        context.show(
            preview.summary,
            preview.url if preview.target else reply.url,
            taken or picture or self._picture(None),
            (each.grant for each in reply.blocked if each.grant),
        )
        if reply.error == "needs_human":
            self._hand_over(context, reply)
        else:
            _raise_failure(reply, preview)
        text = reply.text or reply.message or ""
        for artifact, data in files:
            if artifact.kind == "download":
                file = Attachment(artifact.name, data)
                documents.append(
                    context.keep(file, artifact.media_type, artifact.url, artifact.time)
                )
            text = text.replace(str(artifact.path), "this run's evidence")
        if reply.ok and args[0] in _READING:
            documents += self._keep_page(context)
        context.summary = None if args[0] in _READING[:2] else text.partition("\n")[0]
        context.summary = context.summary or f"Read {reply.url}"
        return Outcome(ok=reply.ok, text=text, url=reply.url, documents=documents)

    def close(self) -> None:
        self._browser.close()
        self._folder.cleanup()

    def _hand_over(self, context: OnlineContext, reply: Reply) -> None:
        window = self._browser.show()
        asked = (reply.message or "").partition(". ")[0]
        how = (
            "Deal with it in the browser's window"
            if window.ok
            else "No window can be shown here, so deal with it elsewhere"
        )
        context.ask_next(f"{asked}, which only a person may give. {how}, and then answer to go on.")

    def _only(self, target: Locator) -> str:
        """The ref of the one element that fits, waiting for it if the page is still being drawn."""
        found = self._browser.find(target.role, target.name, row=target.row, wait=_APPEAR_SECONDS)
        wanted = " ".join(filter(None, [target.role, target.name and f'"{target.name}"']))
        wanted += f' in the row "{target.row}"' if target.row else ""
        if not found:
            raise ToolError(f"The page has no {wanted}.")
        if len(found) > 1:
            listed = (f"- {phrase(each)}" + f' in "{each.row}"' * bool(each.row) for each in found)
            candidates = "\n".join(list(listed)[:_MOST_CANDIDATES])
            raise ToolError(
                f"{len(found)} elements fit {wanted}. Add a row, or a fuller name:\n{candidates}"
            )
        return found[0].ref

    def _picture(self, ref: str | None) -> bytes | None:
        with suppress(BrowserError):  # A step is not undone for want of its picture.
            return self._browser.picture(ref)
        return None

    def _keep_page(self, context: OnlineContext) -> Sequence[str]:
        with suppress(BrowserError):
            page = self._browser.read()
            file = Attachment(
                safe_name(f"{page.title.replace('/', ' ') or 'page'}.txt"), page.text.encode()
            )
            return [context.keep(file, PLAIN_TEXT, page.url, page.time)]
        return []


def _secrets(context: OnlineContext) -> dict[str, Secret]:
    return {
        name: Secret(sample.PASSWORD if name == sample.SECRET else context.password(name), origin)
        for name, origin in context.reach.secrets.items()
    }


def _admit(context: OnlineContext, url: str) -> None:
    """The browser would refuse it too. At the gate, it can wait for a person to allow it."""
    endpoint = endpoint_of(url)
    denial = (
        endpoint
        if isinstance(endpoint, Denial)
        else Allowlist(context.reach.hosts).denial(endpoint)
    )
    if denial:
        context.block(denial.message, denial.grant)


def _site(url: str | None) -> str:
    return origin_of(url) if url and not isinstance(endpoint_of(url), Denial) else ""


def _raise_failure(reply: Reply, preview: Preview) -> None:
    if reply.error in ("timeout", "crashed") and reply.acted and preview.effect != "repeatable":
        raise TimeoutError(reply.message)  # It may have got through, so its outcome is unknown.
    if reply.error:
        raise ToolError(f"{reply.error}: {reply.message}")
