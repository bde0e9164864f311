"""Whether numbers are a fiscal period's results, or a plan, a forecast or a trailing year."""

from collections.abc import Sequence

from tieout.evidence.headings import WORDING
from tieout.evidence.headings.periods import read_plan

_LONGEST_TITLE = 10
"""Words. A longer line is a sentence, which may mention a budget in passing."""


def column_plans(headings: Sequence[str], title: str) -> list[str | None]:
    """For each column, the word in its heading or else its title that says it is no result."""
    own = [read_plan(heading) for heading in headings]
    # Beside columns that are marked as plans, the rest are history.
    shared = None if any(own) else next(filter(None, map(titled_plan, title.split("\n"))), None)
    return [
        None if not plan and WORDING["plan.actual"].search(heading) else plan or shared
        for heading, plan in zip(headings, own, strict=True)
    ]


def titled_plan(line: str) -> str | None:
    """The "Projected" of "Projected income statement", and not of "Projected benefit cost"."""
    text = line.replace("_", " ")
    if len(text.split()) > _LONGEST_TITLE or WORDING["plan.actual"].search(text):
        return None
    if sure := WORDING["plan.sure"].search(text):
        return sure[0]
    word = WORDING["plan.in_title"].search(text)
    rest = WORDING["plan.statement"].sub("", WORDING["plan.in_title"].sub("", text))
    return word[0] if word and not any(map(str.isalpha, rest)) else None
