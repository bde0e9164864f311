"""Each subtotal of a statement as a figure: the printed total less the sum of its lines."""

from collections.abc import Iterator

from tieout.finance.filing import Filing, Footing, Statement
from tieout.finance.papers.desk import Desk, Row
from tieout.finance.papers.naming import PRIMARY, cell_at, columns_of, line_name, period_name
from tieout.finance.vocabulary.language import both, listed, say
from tieout.ledger.papers import Entry


def foot(desk: Desk, filing: Filing, since: int | None = None) -> None:
    """Every sum or, for a review `since` some year, each statement's last and any that fail."""
    for title, statement in _statements(filing):
        footings = list(statement.footings)
        if since is not None:
            last = [each for each in footings if each.total is not None][-1:]
            footings = [each for each in footings if each in last or not each.holds]
        too_old = since is not None and all(each.year < since for each in statement.periods)
        if too_old or (statement.from_facts and not footings):
            continue
        columns = columns_of(statement)
        rows: list[Row] = [
            (
                _label(statement, footing),
                [_difference(desk, filing, statement, footing, column) for column in columns],
            )
            for footing in footings
            if footing.total is not None or not footing.holds
        ]
        note = (
            say("Each entry is the printed total less the sum of its lines.")
            if rows
            else say("No subtotal was found in this statement.")
        )
        abridged = since is not None and statement.foots and len(statement.footings) > len(rows)
        others = both("Its other subtotals were found to foot.", "其余各项合计经核对均相符。")
        desk.exhibit(
            say("{} ({})", title, filing.document),
            [period_name(statement.periods[column]) for column in columns],
            rows,
            [note, *[others] * abridged],
            kind="checks",
        )


def _statements(filing: Filing) -> Iterator[tuple[str, Statement]]:
    for statement in (*filing.statements, *filing.of_parent):
        if statement.kind in PRIMARY:
            title = say(PRIMARY[statement.kind])
            of_parent = any(statement is each for each in filing.of_parent)
            yield say("{} of the parent company", title) if of_parent else title, statement


def _label(statement: Statement, footing: Footing) -> str:
    """A check with a name of its own, such as the balance of the two sides, goes by that name."""
    if footing.total is None:
        return footing.check
    line = statement.lines[footing.total]
    own = {*footing.added, *footing.subtracted} == set(line.parts) or footing.check == line.label
    if own or not footing.added:
        return line_name(line)
    others = [line_name(statement.lines[row]) for row in (*footing.added, *footing.subtracted)]
    return say("{} against {}", line_name(line), listed(others))


def _difference(
    desk: Desk, filing: Filing, statement: Statement, footing: Footing, column: int
) -> Entry | None:
    if footing.total is None:
        return desk.gap(footing.detail)
    signed = [(-1, row) for row in footing.added] + [(1, row) for row in footing.subtracted]
    if not signed:
        return desk.gap(say("No lines were found that add up to it."))
    terms = [
        (sign, cell)
        for sign, row in [(1, footing.total), *signed]
        if (cell := cell_at(filing, statement, row, column))
    ]
    if not terms:
        return None
    period = period_name(statement.periods[column])
    return desk.sum(say("{}: the difference, {}", _label(statement, footing), period), terms)
