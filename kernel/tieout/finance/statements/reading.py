"""From a document to a Filing."""

from collections import Counter
from collections.abc import Iterator, Sequence

from tieout.evidence.document import Document, Row
from tieout.finance.filing import Amount, Filing, FiscalPeriod, Line, Statement
from tieout.finance.statements.aliases import read_aliases
from tieout.finance.statements.bridges import find_bridges
from tieout.finance.statements.calendar import Calendar, read_calendar
from tieout.finance.statements.finding import find_primary
from tieout.finance.statements.footing import foot
from tieout.finance.statements.found import Found
from tieout.finance.statements.members import Members, find_members
from tieout.finance.statements.scaling import check_scales
from tieout.finance.statements.summaries import find_summaries
from tieout.finance.statements.titles import squashed
from tieout.finance.statements.wording import WORDING
from tieout.ledger.media import COMPANY_FACTS


def read_filing(document: Document) -> Filing:
    """Rebuild the statements of the group that a document reports on, and foot them."""
    if document.media_type == COMPANY_FACTS:
        from tieout.finance.facts import filing_from_facts

        return filing_from_facts(document)
    group, parent = find_primary(document)
    taken = {table.id for found in (*group, *parent) for table in found.tables}
    extras = (*find_bridges(document), *find_summaries(document))
    others = [found for found in extras if found.tables[0].id not in taken]
    calendar = read_calendar(group or parent or others, document.pages)
    named = (found.tables[0].entity for found in (*group, *parent))
    entity = document.entity or next(filter(None, named), None)
    return Filing(
        document=document.name,
        entity=entity,
        aliases=read_aliases(entity, document.pages),
        statements=_footed([*group, *others], calendar, document, of_parent=False),
        of_parent=_footed(parent, calendar, document, of_parent=True),
    )


def _footed(
    tables: Sequence[Found], calendar: Calendar, document: Document, *, of_parent: bool
) -> tuple[Statement, ...]:
    rebuilt = [
        _statement(found, _periods(found, calendar, of_parent), find_members(document, found))
        for found in tables
    ]
    stated = {
        table.address(index, column)
        for found in tables
        for table, index in found.places
        for column, cell in enumerate(table.rows[index].cells)
        if cell and cell.unit == "money" and (cell.scale_mark or cell.tag)
    }
    checked = check_scales([each for each in rebuilt if each.lines], document.pages, stated)
    # Reconciliations take many forms, so one that does not foot has more likely been misread.
    return tuple(each for each in map(foot, checked) if each.foots or each.kind != "reconciliation")


def _statement(found: Found, periods: dict[int, FiscalPeriod], members: Members) -> Statement:
    first = found.tables[0]
    return Statement(
        kind=found.kind,
        title=found.title or first.title,
        entity=first.entity,
        currency=first.currency,
        pages=tuple(dict.fromkeys(table.page for table, _ in found.places)),
        periods=tuple(periods.values()),
        lines=tuple(_lines(found, list(periods), members)),
        footings=(),
    )


def _periods(found: Found, calendar: Calendar, of_parent: bool) -> dict[int, FiscalPeriod]:
    """The columns that hold the amounts of the group or its parent, by their indexes."""
    columns = found.tables[0].columns
    placed = {
        index: period
        for index, period in enumerate(
            calendar.place(columns, "balance" if found.at_date else found.kind)
        )
        if period
        and _is_wanted(found, index, of_parent)
        and any((cell := row.cells[index]) and cell.unit != "percent" for row in found.rows)
    }
    keys = {index: (p.year, p.quarter, p.months, p.basis) for index, p in placed.items()}
    counts = Counter(keys.values())
    whole = {index for index, p in placed.items() if WORDING["column.group"].search(p.heading)}
    opening = {index for index, p in placed.items() if p.printed.end and p.printed.end.day == 1}
    named, closing = (Counter(map(keys.get, some)) for some in (whole, placed.keys() - opening))
    # Of several columns for one period, only one that is named as the whole can be trusted, or a
    # year's last day beside the next year's first.
    return {
        index: period
        for index, period in placed.items()
        if counts[keys[index]] == 1
        or period.basis == "adjustment"
        or (index in whole and named[keys[index]] == 1)
        or (index not in opening and closing[keys[index]] == 1)
    }


def _is_wanted(found: Found, column: int, of_parent: bool) -> bool:
    heading = found.tables[0].columns[column].heading
    if WORDING["column.other"].search(heading):
        return False
    if found.parent_columns:
        return (column in found.parent_columns) == of_parent
    return of_parent or not WORDING["column.parent_alone"].search(squashed(heading))


def _lines(found: Found, columns: Sequence[int], members: Members) -> Iterator[Line]:
    for (table, index), member in zip(found.places, members, strict=True):
        row = table.rows[index]
        amounts = tuple(
            Amount(
                cell=table.address(index, column),
                value=cell.value,
                unit=cell.unit,
                scale=cell.scale,
            )
            if (cell := row.cells[column])
            else None
            for column in columns
        )
        if any(amounts):
            yield Line(
                label=row.label,
                section=row.section or ((member,) if member else ()),
                basis=row.basis,
                amounts=amounts,
                concept=_concept(row, columns),
                member=member,
            )


def _concept(row: Row, columns: Sequence[int]) -> str | None:
    """The tag of the group's own amounts. One product's sales have it too, with a dimension."""
    tags = [cell.tag for column in columns if (cell := row.cells[column]) and cell.tag]
    concepts = {tag.concept for tag in tags}
    return concepts.pop() if len(concepts) == 1 and not any(t.dimensions for t in tags) else None
