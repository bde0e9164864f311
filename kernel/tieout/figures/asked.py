"""The figure that answers a question must be of the year, and in the scale, that it asks for."""

import re
from collections import Counter
from collections.abc import Iterable

from tieout.errors import CheckError
from tieout.evidence.document import Document
from tieout.figures.dating import mentions
from tieout.figures.display import scale_name
from tieout.figures.numerals import find_numerals
from tieout.figures.scaling import CURRENCY, SCALE_WORDS
from tieout.figures.years import years_covered, years_labelled, years_of_figure
from tieout.ledger.figure import Figure

_CURRENCY = rf"(?:{CURRENCY}|units of|terms of)"
_SCALE_ASKED = re.compile(
    rf"(?:\bin |\((?={_CURRENCY}))(?:{_CURRENCY} ?){{0,3}}(thousand|[mb]illion|trillion)s?\b"
    r"|(?:以|按|用|多少|单位[:：为]?|[(（])(?:人民币)?(百万|[千万亿])元",
    re.IGNORECASE,
)
_OPENING = re.compile(
    r"\b(?:opening|(?:beginning|start) of|(?:prior|previous|preceding)[ -](?:fiscal )?year"
    r"|year (?:earlier|before))\b|[期年]初|(?<![比较])上一?年|1月1日",
    re.IGNORECASE,
)
_SPANNING = re.compile(r"\b(?:average|closing|end|ending)\b|平均|[期年]末", re.IGNORECASE)


def check_scale_asked(question: str, figure: Figure) -> None:
    asked = [SCALE_WORDS[(word or han).lower()] for word, han in _SCALE_ASKED.findall(question)]
    if asked and figure.unit in ("money", "shares") and figure.scale not in asked:
        raise CheckError(
            f"The question asks for {scale_name(asked[-1])}s, but the first figure, "
            f"{figure.name!r}, has scale {figure.scale}. Compute it again with scale {asked[-1]}."
        )


def check_year_asked(question: str, figure: Figure) -> None:
    """The figure must draw on one of the years that the question names, if it names any."""
    named, subjects = _named(question, figure)
    covered = years_covered(figure, question)
    if subjects and covered and not named & covered:
        raise _wrong_year(figure, _listed(subjects))


def check_latest_year(question: str, figure: Figure, documents: Iterable[Document]) -> None:
    """The figure must be of the last year asked about, leaving aside those beyond the files."""
    named, subjects = _named(question, figure)
    own = years_of_figure(figure, question)
    if not (subjects and own) or max(named) in own:
        return
    horizon = max(own | {*map(_last_year, documents)})
    wanted = max((year for year in named if year <= horizon), default=max(named))
    # "How did 2018 compare with the year after?" reaches past the years that it names.
    onward = min(own) > wanted and re.search(r"(?i)\b(?:after|since|next|following)\b", question)
    if wanted not in own and not onward:
        raise _wrong_year(figure, str(wanted))


def _named(question: str, figure: Figure) -> tuple[set[int], set[int]]:
    """All the years that the question names, and those that are not only compared with."""
    found, labelled = mentions(question, find_numerals(question)), years_labelled(figure.inputs)
    subjects = {year for each in found if each.role == "subject" for year in each.years}
    if _OPENING.search(question) and not _SPANNING.search(question):
        subjects = set()  # A year's opening balance stands under the year before.
    return {year for each in found for year in each.years} - labelled, subjects - labelled


def _last_year(document: Document) -> int:
    """The last year that a document says much of. It names later ones too, but seldom."""
    years = Counter(re.findall(r"(?<![\d,.])(?:19|20)\d\d(?!\d)", "\n".join(document.pages)))
    most = max(years.values(), default=0)
    return max((int(year) for year, count in years.items() if 2 * count >= most), default=0)


def _wrong_year(figure: Figure, wanted: str) -> CheckError:
    years = {cell.period.year for cell in figure.inputs if cell.period}
    cells = f"uses cells of {_listed(years)}" if years else "is of another year"
    return CheckError(
        f"The question asks about {wanted}, but the first figure, {figure.name!r}, {cells}. Put "
        f"first a figure for {wanted} or, if the files have none, give `missing` and no answer."
    )


def _listed(years: set[int]) -> str:
    return ", ".join(map(str, sorted(years)))
