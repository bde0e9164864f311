"""What can be told of a question before any file is read, even if it is not all understood."""

from dataclasses import dataclass, field

from tieout.finance.question.company import Company
from tieout.finance.question.formats import read_format
from tieout.finance.question.lexer import lex
from tieout.finance.question.reading import MAX_LENGTH
from tieout.finance.question.strangers import company_names
from tieout.finance.question.syntax import Format, UnansweredError, When
from tieout.finance.question.tokens import Kind


@dataclass(frozen=True)
class Sketch:
    companies: tuple[Company, ...] = ()
    """Names that stand where a company's would."""
    terms: tuple[str, ...] = ()
    periods: tuple[When, ...] = ()
    """Oldest first."""
    format: Format = field(default_factory=Format)


def sketch(text: str) -> Sketch:
    text = text[:MAX_LENGTH]
    try:
        companies = tuple(map(Company.called, company_names(text, lex(text))))
        tokens = lex(text, companies)
        shown = read_format(tokens)
    except UnansweredError:
        return Sketch()
    periods = {when for token in tokens for when in token.periods}
    return Sketch(
        companies=companies,
        terms=tuple(dict.fromkeys(token.value for token in tokens if token.kind is Kind.TERM)),
        periods=tuple(sorted(periods, key=lambda when: when.order)),
        format=shown,
    )
