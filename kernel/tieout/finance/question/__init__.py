"""Reading a question: words become tokens, tokens become clauses, clauses become a tree."""

from tieout.finance.question.company import Company
from tieout.finance.question.reading import read_formula, read_question
from tieout.finance.question.syntax import Question, UnansweredError

__all__ = ["Company", "Question", "UnansweredError", "read_formula", "read_question"]
