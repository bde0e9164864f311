"""A number that was read from a picture counts only where its statement's sums bear it out."""

from collections.abc import Iterator

from tieout.errors import CheckError
from tieout.finance.filing import Statement
from tieout.finance.library import filing_of
from tieout.ledger.figure import Figure, TiedCell
from tieout.runtime.context import Context


def footed_scans(figure: Figure, context: Context) -> Iterator[str]:
    """Vouch for each of a figure's scanned cells, or refuse the figure."""
    cautions = []
    for cell in (each for each in figure.inputs if each.ocr):
        statement = _bearing_out(cell, context)
        context.vouch(cell)
        cautions.append(
            f"Read by OCR from a scan: {statement.title} ({cell.document}, page "
            f"{statement.pages[0]}). The statement foots, and each cell used is in one of its sums."
        )
    yield from dict.fromkeys(cautions)


def _bearing_out(cell: TiedCell, context: Context) -> Statement:
    filing = filing_of(context, cell.document)
    what = f"{cell.row or 'A total'} ({cell.document}, page {cell.mark.page}) was read by OCR"
    advice = "Give a copy of the file that has text."
    if cell.unit == "money" and cell.scale_mark is None:
        # Sums hold at any scale, so they cannot show that a note such as "In millions" was missed.
        raise CheckError(f"{what}, and no note of its scale could be made out. {advice}")
    for statement in (*filing.statements, *filing.of_parent):
        if not any(
            each and each.cell == cell.cell for line in statement.lines for each in line.amounts
        ):
            continue
        if not statement.foots:
            failed = (
                f"{each.check}: {each.detail}" for each in statement.footings if not each.holds
            )
            reason = next(failed, "It has no sums.")
            raise CheckError(f"{what}, and its statement does not foot. {reason} {advice}")
        if cell.cell in statement.summed_cells:
            return statement
    raise CheckError(f"{what}, and is in no sum of a statement that could bear it out. {advice}")
