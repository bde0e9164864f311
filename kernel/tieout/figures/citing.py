"""What prose must hold to where it cites: its markers, its quoted words and its support."""

import re
from collections.abc import Iterable, Sequence

from tieout.errors import CheckError
from tieout.figures.prose import states_a_value
from tieout.figures.quotations import says
from tieout.figures.sentences import MARKER, cited_by, claims
from tieout.ledger.figure import Figure, TiedCell

_MAX_NAMED = 5
_SHOWN = 70
_QUOTED = re.compile(
    r"“([^”\n]*)”?|\"([^\"”\n]*)[\"”]?|[「『«„]([^」』»“\n]*)[」』»“]?"
    r"|(?<![\w.,)\]])['‘]([^\W\d](?:[^'’\n]|['’](?=\w))*)['’]"
)
_OMISSION = re.compile(r"\[?(?:…+|\. ?\. ?\.)\]?")


def check_markers(text: str, count: int, labels: Iterable[str] = ()) -> None:
    """Markers and `count` citations must pair off. A label's own "[1]" needs no citation."""
    markers = MARKER.findall(text)
    own = {marker for label in labels for marker in MARKER.findall(label)}
    numbers = set(range(1, count + 1))
    if loose := [each for each in markers if each not in own and {*cited_by(each)} - numbers]:
        raise CheckError(
            f"The answer has the marker {loose[0]}, but `citations` has {count}. [1] is the first "
            "of `citations`, [2] the second. Add the citation, or remove the marker."
        )
    if unused := sorted(numbers - {number for each in markers for number in cited_by(each)}):
        raise CheckError(
            f"The answer does not use {', '.join(f'[{number}]' for number in unused)}. Put each "
            "marker at the end of the sentence that it supports, or remove its citation."
        )


def check_quoted_words(text: str, sources: Sequence[str]) -> None:
    """Whatever stands in quotation marks must be the words of one of the sources."""
    quoted = ("".join(groups) for groups in _QUOTED.findall(MARKER.sub("", text)))
    if false := [words for words in dict.fromkeys(quoted) if not _is_in(words, sources)]:
        raise CheckError(
            f"These words are in quotation marks, but in no cited passage: {_named(false)}. "
            "Cite the passage that has them, or take the quotation marks off."
        )


def check_support(text: str, figures: Sequence[Figure], cells: Sequence[TiedCell] = ()) -> None:
    """Each sentence, or item of a list, must cite a passage or state a verified number."""
    bare = [
        claim
        for claim in (text[start:end] for start, end in claims(text))
        if not (MARKER.search(claim) or states_a_value(claim, figures, cells))
    ]
    if bare:
        raise CheckError(
            f"These sentences cite no passage and state no verified number: {_named(bare)}. Give "
            "each a marker such as [1], join it to a sentence that has one, or leave it out."
        )


def _is_in(words: str, sources: Sequence[str]) -> bool:
    pieces = [piece.strip(" .,;:!?。，；：") for piece in _OMISSION.split(words)]
    return any(all(says(source, piece) for piece in pieces if piece) for source in sources)


def _named(texts: Sequence[str]) -> str:
    lines = (" ".join(text.split()) for text in texts[:_MAX_NAMED])
    return "; ".join(f"“{line[:_SHOWN]}{'…' * (len(line) > _SHOWN)}”" for line in lines)
