"""The scores as one page that stands alone."""

from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from markupsafe import Markup

from tieout.errors import InputError
from tieout.evaluation import summary
from tieout.evaluation.questions import Question
from tieout.evaluation.scores import Score
from tieout.files import write_atomically
from tieout.report.templates import templates_of
from tieout.text import counted
from tieout.version import VERSION


def write_comparison(
    path: Path, title: str, questions: Sequence[Question], scores: Sequence[Score]
) -> None:
    environment = templates_of("tieout.evaluation")
    sheets = (
        files("tieout.report") / "page" / "tokens.css",
        files("tieout.evaluation") / "page" / "comparison.css",
    )
    page = environment.get_template("comparison.html").render(
        title=title,
        questions=questions,
        scores=scores,
        trials=[{each.id: each for each in score.trials} for score in scores],
        summary=summary,
        counted=counted,
        version=VERSION,
        style=Markup("".join(each.read_text("utf-8") for each in sheets)),
    )
    try:
        write_atomically(path, page.encode())
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from error
