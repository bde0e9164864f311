"""The analyst's entry in the working paper."""

from collections.abc import Iterator, Sequence

from tieout.finance.analyst.analysis import Measure
from tieout.finance.analyst.phrasing import Computed, amount


def entry(question: str, computed: Sequence[tuple[Measure, Computed]], notes: Sequence[str]) -> str:
    """Each figure as the host computed it, with its formula and the row behind each input."""
    workings = ("\n".join(_working(measure, result)) for measure, result in computed)
    return "\n\n".join(filter(None, [f"Question: {question}", *workings, " ".join(notes)]))


def _working(measure: Measure, result: Computed) -> Iterator[str]:
    yield f"{measure.figure.name}: {amount(result)}"
    yield f"Formula: {measure.figure.formula}"
    for name, cell in measure.cells.items():
        yield (
            f"- {name}: {cell.description}, under “{cell.period.heading}” in "
            f"{cell.statement.title} ({cell.filing.document})"
        )
