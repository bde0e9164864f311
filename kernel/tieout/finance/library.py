"""The statements of a run's documents, rebuilt once for each file and kept."""

from tieout.finance.filing import Filing
from tieout.runtime.context import Context


def filing_of(context: Context, document: str) -> Filing:
    library = context.documents

    def rebuild() -> bytes:
        from tieout.finance.statements import read_filing

        return read_filing(library.open(document)).model_dump_json().encode()

    kept = library.reading(library.source(document).sha256, "statements", rebuild)
    # The same bytes may have been read before under another name.
    return Filing.model_validate_json(kept).model_copy(update={"document": document})
