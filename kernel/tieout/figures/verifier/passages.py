"""Find a citation's passage again, in the source's own characters."""

import re
import unicodedata
from contextlib import closing

from tieout.errors import CheckError
from tieout.evidence.pdfium import LOCK
from tieout.figures.verifier.page import MAX_GLYPHS
from tieout.ledger.figure import Citation
from tieout.ledger.media import PDF
from tieout.ledger.record import digest

MAX_PASSAGE = 4_000

_CLOSED = re.compile(
    r"(?:\A|\n|[.!?。！？][\"'”’)）」*]*(?:[ ,]*[\[【［].{1,80}[\]】］]\.?)?)\s*\Z"
)
_LINE_END = re.compile(r"[^\S\n]*(?:\n|\Z)")


def requote(citation: Citation, data: bytes, media_type: str) -> None:
    """Check that the page has the quotation, and that none of its sentence is silently left off."""
    place = f"page {citation.page} of {citation.document[:200]}"
    if digest(data) != citation.sha256:
        raise CheckError(f"{citation.document[:200]} is not the file that was read.")
    if not _inked(citation.quote) or len(citation.passage) > MAX_PASSAGE:
        raise CheckError(f"The quotation from {place} is empty or too long.")
    if media_type == PDF:
        text = _characters(data, citation.page)
    else:
        text = data.decode(errors="replace") if citation.page == 1 else ""
    cut_start, cut_end = citation.before.startswith("…"), citation.after.endswith("…")
    passage = citation.passage
    wanted = _inked(passage[cut_start : len(passage) - cut_end])
    offsets = [at for at, character in enumerate(text) if _is_ink(character)]
    for found in re.finditer(f"(?={re.escape(wanted)})", _inked(text)):
        start, end = offsets[found.start()], offsets[found.start() + len(wanted) - 1] + 1
        opens = cut_start or _CLOSED.search(text[max(0, start - 200) : start])
        closes = cut_end or _CLOSED.search(text[start:end]) or _LINE_END.match(text, end)
        if opens and closes:
            return
    raise CheckError(f"There is no sentence on {place} that reads “{passage[:200]}”.")


def _is_ink(character: str) -> bool:
    return not character.isspace() and unicodedata.category(character) not in ("Cc", "Cf", "Cs")


def _inked(text: str) -> str:
    return "".join(filter(_is_ink, text))


def _characters(data: bytes, number: int) -> str:
    import pypdfium2
    from pypdfium2 import raw

    try:
        with LOCK, closing(pypdfium2.PdfDocument(data)) as pdf:
            if not 1 <= number <= len(pdf):
                raise CheckError(f"The file has no page {number}.")
            with closing(pdf[number - 1]) as page, closing(page.get_textpage()) as layer:
                if layer.count_chars() > MAX_GLYPHS:
                    raise CheckError(f"Page {number} has over {MAX_GLYPHS:,} characters.")
                codes = [raw.FPDFText_GetUnicode(layer.raw, n) for n in range(layer.count_chars())]
    except pypdfium2.PdfiumError:
        raise CheckError(f"Page {number} cannot be read.") from None
    text = "".join("-" if code in (2, 0xFFFE) else chr(code) for code in codes if code < 0x110000)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
