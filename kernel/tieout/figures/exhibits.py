"""An exhibit holds only verified figures, and it is the host that says whether a check agrees."""

from collections.abc import Mapping
from decimal import Decimal

from tieout.errors import CheckError
from tieout.figures.prose import check_remark
from tieout.ledger.figure import Figure
from tieout.ledger.papers import Agreement, Entry, Exhibit, ExhibitRow


def check_exhibit(exhibit: Exhibit, figures: Mapping[str, Figure], names: str) -> Exhibit:
    rows, shown = [], []
    for row in exhibit.rows:
        if len(row.entries) != len(exhibit.columns):
            raise CheckError(f"The row {row.label!r} must have an entry for each column.")
        named = [entry.figure for entry in row.entries if entry and entry.figure]
        if unknown := [name for name in named if name not in figures]:
            raise CheckError(f"No figure named {unknown[0]!r} has been computed.")
        own = [figures[name] for name in named]
        reasons = (entry.missing for entry in row.entries if entry and entry.missing)
        check_remark("\n".join([row.label, *reasons]), "an exhibit's row", names, own)
        entries = (entry and _ruled(entry, exhibit, figures) for entry in row.entries)
        rows.append(ExhibitRow(label=row.label, entries=tuple(entries)))
        shown += own
    words = "\n".join([exhibit.title, *exhibit.columns, *exhibit.notes])
    check_remark(words, "an exhibit's headings and notes", names, shown)
    return exhibit.model_copy(update={"rows": tuple(rows)})


def _ruled(entry: Entry, exhibit: Exhibit, figures: Mapping[str, Figure]) -> Entry:
    ruling = agreement(figures[entry.figure]) if entry.figure and exhibit.kind == "checks" else None
    return entry.model_copy(update={"agreement": ruling})


def agreement(difference: Figure) -> Agreement:
    """Each amount may have been rounded by half of its last printed digit."""
    steps = [
        Decimal(1).scaleb(cell.scale - len(cell.value.partition(".")[2]))
        for cell in difference.inputs
    ]
    if Decimal(1).scaleb(difference.scale - difference.places) > min(steps):
        raise CheckError(f"{difference.name} is rounded past its inputs, so it is no check.")
    size = abs(Decimal(difference.value).scaleb(difference.scale))
    if not size:
        return "agrees"
    # Two amounts that are printed alike were rounded alike, so they must be equal.
    alike = len(steps) == 2 and steps[0] == steps[1]
    return "rounding" if size <= sum(steps) / 2 and not alike else "differs"
