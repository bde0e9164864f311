"""The lines that EDGAR's rendering lists after a statement's own, by product, class or party."""

from tieout.evidence.document import Document
from tieout.finance.statements.found import Found
from tieout.finance.statements.labels import names
from tieout.finance.statements.wording import WORDING

Members = list[str | None]

_CLOSING = {"balance": ("claims",), "cash_flow": ("closing_cash",)}


def find_members(document: Document, found: Found) -> Members:
    """For each row, the member that it is of, or None if it is the statement's own."""
    rows = found.rows
    members: Members = [None] * len(rows)
    if not WORDING["title.rendered"].search(document.pages[found.tables[0].page - 1], 0, 400):
        return members
    closing = _CLOSING.get(found.kind, ("total_comprehensive", "net_income"))
    ends = (index for name in closing for index, row in enumerate(rows) if names(row.label, name))
    end = next(ends, len(rows))
    seen = {row.label for row in rows[: end + 1]}
    member, start = None, end + 1
    for index in range(end + 1, len(rows)):
        row = rows[index]
        if row.section[:1] != rows[index - 1].section[:1]:
            start = index
        # Nothing marks a member's heading, but what it lists has mostly been listed before.
        if row.section and (member or row.label in seen or found.kind == "balance"):
            member = row.section[0]
        members[start : index + 1] = [member] * (index + 1 - start)
        seen.add(row.label)
    return members
