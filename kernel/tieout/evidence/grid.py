"""A table as short text for a model, with all that it needs to name a cell."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple


class GridColumn(NamedTuple):
    heading: str
    period: dict[str, Any] | None
    basis: str


class GridCell(NamedTuple):
    address: str
    text: str
    unit: str
    scale: int


class GridRow(NamedTuple):
    label: str
    section: Sequence[str]
    cells: Sequence[GridCell | None]


def grid(title: str, columns: Sequence[GridColumn], rows: Sequence[GridRow]) -> str:
    """A row's address followed by a column's is a cell's: p70t1r5 and c2 give p70t1r5c2."""
    cells = [cell for row in rows for cell in row.cells if cell]
    usual = next(iter(Counter(map(_measure, cells)).most_common(1)), ("no numbers", 0))[0]
    lines = [
        f"[{title}: {usual}, unless a row says otherwise. A cell is ROW + COLUMN, as in p7t1r5c2.]"
    ]
    for index, column in enumerate(columns):
        name = next((_split(c.address)[1] for row in rows if (c := row.cells[index])), None)
        period = column.period and {k: v for k, v in column.period.items() if k != "end"}
        basis = "" if column.basis == "reported" else f", {column.basis}"
        lines += [f"{name}: {column.heading}{basis}, period {json.dumps(period)}"] * bool(name)
    section: Sequence[str] = ()
    for row in rows:
        if filled := [cell for cell in row.cells if cell]:
            if row.section != section:
                section = row.section
                lines.append(f"{' / '.join(section) or '(no heading)'}:")
            values = (f"{_split(cell.address)[1]} {cell.text}" for cell in filled)
            other = "".join(
                f" ({each})" for each in dict.fromkeys(map(_measure, filled)) if each != usual
            )
            label = row.label or "(a total)"
            lines.append(f"{_split(filled[0].address)[0]} {label}{other}: {'; '.join(values)}")
    return "\n".join(lines)


def _split(address: str) -> tuple[str, str]:
    row, _, column = address.rpartition("c")
    return row, f"c{column}"


def _measure(cell: GridCell) -> str:
    return f"{cell.unit} x 10^{cell.scale}" if cell.scale else cell.unit
