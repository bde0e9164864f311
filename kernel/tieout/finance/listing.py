"""A filing's statements as a model is shown them."""

from typing import Any

from tieout.evidence.grid import GridCell, GridColumn, GridRow, grid
from tieout.finance.filing import Filing, Line, Statement


def contents(output: Any) -> str:
    """What statements there are. Their rows are many, so they are asked for by kind."""
    filing = Filing.model_validate(output)
    lines = [
        f"{each.kind}: {each.title}, page {each.pages[0]}; "
        f"{', '.join(dict.fromkeys(period.heading for period in each.periods))}"
        f"{'; does not foot' if each.fails_to_foot else ''}"
        for each in filing.statements
    ]
    return "\n".join(lines) or "No statements were found."


def rows(statement: Statement) -> str:
    columns = [
        GridColumn(each.heading, each.printed.model_dump(mode="json"), each.basis)
        for each in statement.periods
    ]
    title = " ".join(filter(None, (statement.title, statement.currency)))
    return grid(title, columns, [_row(line) for line in statement.lines])


def _row(line: Line) -> GridRow:
    cells = [
        GridCell(each.cell, each.value, each.unit, each.scale) if each else None
        for each in line.amounts
    ]
    label = line.label if line.basis == "reported" else f"{line.label} ({line.basis})"
    return GridRow(label, line.section, cells)
