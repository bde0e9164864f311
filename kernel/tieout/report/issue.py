"""Issuing a report: disclose, render, seal, write."""

from collections.abc import Collection
from pathlib import Path

from tieout.errors import StorageError
from tieout.files import write_atomically
from tieout.ledger.home import Home
from tieout.report.claims import chain_text, claims_of
from tieout.report.disclosure import disclose
from tieout.report.render import render
from tieout.report.seal import attest, seal
from tieout.runtime.run import read_run


def issue_report(home: Home, run: str, path: Path, also_disclose: Collection[str] = ()) -> Path:
    """Write the report, and return the path of the detached envelope that is written beside it."""
    history, signer = read_run(home, run), home.keys.signer()
    entries = disclose(history.entries, also_disclose)
    chain = chain_text(entry.link for entry in entries)
    claims = claims_of(home, entries, chain, signer.public)
    page = seal(render(history.state, entries, chain, claims, home.store.blobs.get), claims, signer)
    detached = path.with_name(f"{path.name}.dsse.json")
    try:
        write_atomically(path, page)
        write_atomically(detached, attest(page, claims, signer).canonical())
    except OSError as error:
        raise StorageError(
            f"{path} cannot be written: {error.strerror}. "
            f"The run is kept; report it with `tieout report {run} OUT.html`."
        ) from error
    return detached
