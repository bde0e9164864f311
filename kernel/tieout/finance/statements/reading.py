"""From a document to a Filing."""

from collections import Counter
from collections.abc import Sequence

from tieout.evidence.document import Document, Table
from tieout.finance.filing import Amount, Filing, FiscalPeriod, Line, Statement
from tieout.finance.statements.aliases import read_aliases
from tieout.finance.statements.bridges import find_bridges
from tieout.finance.statements.calendar import Calendar, read_calendar
from tieout.finance.statements.finding import Found, find_primary
from tieout.finance.statements.footing import foot
from tieout.finance.statements.scaling import check_scales
from tieout.finance.statements.wording import WORDING
from tieout.ledger.media import COMPANY_FACTS


def read_filing(document: Document) -> Filing:
    """Rebuild the statements of the group that a document reports on, and foot them."""
    if document.media_type == COMPANY_FACTS:
        from tieout.finance.facts import filing_from_facts

        return filing_from_facts(document)
    primary = find_primary(document)
    taken = {table.id for found in primary for table in found.tables}
    bridges = [found for found in find_bridges(document) if found.tables[0].id not in taken]
    calendar = read_calendar(primary or bridges, document.pages)
    statements = filter(None, (_statement(found, calendar) for found in (*primary, *bridges)))
    footed = map(foot, check_scales(list(statements), document.pages))
    return Filing(
        document=document.name,
        entity=document.entity,
        aliases=read_aliases(document.entity, document.pages),
        # Reconciliations take many forms, so one that does not foot has more likely been misread.
        statements=tuple(each for each in footed if each.foots or each.kind != "reconciliation"),
    )


def _statement(found: Found, calendar: Calendar) -> Statement | None:
    first = found.tables[0]
    periods = _periods(found, calendar)
    lines = [line for table in found.tables for line in _lines(table, list(periods))]
    if not lines:
        return None
    return Statement(
        kind=found.kind,
        title=first.title,
        entity=first.entity,
        currency=first.currency,
        pages=tuple(dict.fromkeys(table.page for table in found.tables)),
        periods=tuple(periods.values()),
        lines=tuple(lines),
        footings=(),
    )


def _periods(found: Found, calendar: Calendar) -> dict[int, FiscalPeriod]:
    """The columns that hold the group's amounts for one period each, by their indexes."""
    table = found.tables[0]
    placed = {}
    for index, column in enumerate(table.columns):
        amounts = any((cell := row.cells[index]) and cell.unit != "percent" for row in table.rows)
        if (
            amounts
            and not WORDING["column.other"].search(column.heading)
            and (period := calendar.place(column, found.kind))
        ):
            placed[index] = period
    keys = {index: (p.year, p.quarter, p.months, p.basis) for index, p in placed.items()}
    counts = Counter(keys.values())
    of_group = Counter(
        keys[index] for index, p in placed.items() if WORDING["column.group"].search(p.heading)
    )
    # Of several columns for one period, only one that is named as the whole can be trusted.
    return {
        index: period
        for index, period in placed.items()
        if counts[keys[index]] == 1
        or period.basis == "adjustment"
        or (of_group[keys[index]] == 1 and WORDING["column.group"].search(period.heading))
    }


def _lines(table: Table, columns: Sequence[int]) -> list[Line]:
    lines = []
    for index, row in enumerate(table.rows):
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
            lines.append(
                Line(label=row.label, section=row.section, basis=row.basis, amounts=amounts)
            )
    return lines
