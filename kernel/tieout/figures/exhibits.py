"""An exhibit holds only verified figures, and it is the host that says whether a check agrees."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal

from tieout.errors import CheckError
from tieout.evidence.document import Document
from tieout.evidence.headings.entities import short_name
from tieout.figures.prose import check_remark
from tieout.figures.years import check_years
from tieout.ledger.figure import Figure
from tieout.ledger.papers import Agreement, Entry, Exhibit, ExhibitRow


def check_exhibit(exhibit: Exhibit, figures: Mapping[str, Figure], names: Sequence[str]) -> Exhibit:
    if unknown := [name for name in exhibit.figures if name not in figures]:
        raise CheckError(f"No figure named {unknown[0]!r} has been computed.")
    rows = []
    for row in exhibit.rows:
        if len(row.entries) != len(exhibit.columns):
            raise CheckError(f"The row {row.label!r} must have an entry for each column.")
        own, reasons = [], []
        for column, entry in zip(exhibit.columns, row.entries, strict=True):
            if entry and entry.figure:
                own.append(figures[entry.figure])
                check_years(column, (), own[-1].inputs)
            reasons += [entry.missing] if entry and entry.missing else []
        check_words("\n".join([row.label, *reasons]), names, own)
        entries = (entry and _ruled(entry, exhibit, figures) for entry in row.entries)
        rows.append(ExhibitRow(label=row.label, entries=tuple(entries)))
    check_words("\n".join([exhibit.title, *exhibit.columns, *exhibit.notes]), names)
    return exhibit.model_copy(update={"rows": tuple(rows)})


def names_of(documents: Iterable[Document]) -> list[str]:
    """What the files and their companies are called, where that has digits in it."""
    called = ((each.name, each.entity or "", short_name(each.entity or "")) for each in documents)
    return list({name: None for each in called for name in each if any(map(str.isdigit, name))})


def check_words(text: str, names: Sequence[str], figures: Sequence[Figure] = ()) -> None:
    """Only a figure may give an amount. A name such as "3M" gives none."""
    check_remark(text, "an exhibit", "\n".join(name for name in names if name in text), figures)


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
