"""What a draft says of each of its numbers, apart from what the number is of."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from tieout.evidence.headings.scales import Scales, read_currency, read_scales
from tieout.figures.dating import mentions, years_beside
from tieout.figures.direction import Sense, direction, is_level, movement
from tieout.figures.drafts.amounts import Doubtful, amounts, as_amount
from tieout.figures.drafts.layout import Row, body_rows
from tieout.figures.drafts.trends import Trend, trends
from tieout.figures.drafts.wording import WORDING
from tieout.figures.numerals import Numeral, currencies_like, fold
from tieout.figures.scaling import scales_given
from tieout.figures.sentences import sentences
from tieout.ledger.papers import Block

LONGEST_SENTENCE = 1500

Hedge = Literal["about", "over", "under", "nearly", "at_least", "at_most"]

HEDGES: dict[Hedge, str] = {
    "about": r"\b(?:about|around|roughly|approx(?:imately|\.)?|some|circa|ca?\.|close to|near)"
    r"|[~≈]|大?约[为合]?",
    "nearly": r"\b(?:nearly|almost|(?:just|slightly|a little) (?:under|below|short of|shy of"
    r"|less than))|[将接]?近",
    "at_least": r"\b(?:at least|no less than)|≥|>=|至少|不[低少]于",
    "at_most": r"\b(?:at most|no more than)|≤|<=|至多|不超过|不高于",
    "over": r"\b(?:(?:just |slightly |a little |well )?(?:over|above|more than)|in excess of"
    r"|greater than|north of|upwards of|exceed(?:ed|s|ing)?|topp(?:ed|ing)|surpass(?:ed|ing))"
    r"|>|超过?|逾|突破|高于",
    "under": r"\b(?:(?:well )?(?:under|below)|less than)|<|不足|不到|低于",
}
_HEDGED = re.compile(
    "(?:{}) ?(?:an? )?\\Z".format("|".join(f"(?P<{k}>{words})" for k, words in HEDGES.items())),
    re.IGNORECASE,
)
_HEDGED_AFTER = re.compile(
    r"(?P<about>左右| or so\b)|(?P<at_least>以上|\+| or more\b)|(?P<at_most>以下| or less\b)"
)
_COMPARED = re.compile(r"(?:%|percent|illion|points) (?:over|above|below|under) \Z")
"""In "up 5% over $20", the $20 is what it is compared with."""
_SHARES_A_UNIT = re.compile(r" ?(?:-|to|and|[至到和]) ?")
_SHORT_SCALE = re.compile(r"(?:[$€£¥(]|\b[A-Z]{3}) ?(?i:(k)|(mm?|mn)|(bn?))\b")
_BASIS_POINTS = re.compile(r"\bbps?\b|basis points|基点", re.IGNORECASE)
_REFERENCES = re.compile(
    r"(?:notes?|pages?|pp?\.|refs?\.?|references?|no\.?|#|items?|lines?|sources?|附注|注释|页码|序号)",
    re.IGNORECASE,
)
_OF_YEARS = re.compile(
    r"\A(?:fiscal )?(?:year|fy|period|date)\Z|matur|due|年[份度]\Z", re.IGNORECASE
)
_NOTE = re.compile(
    r"\b(?:amounts|figures|numbers|dollars)\b.{0,40}\bin\b|\A\W*(?:\S+ )?in\b|单位", re.IGNORECASE
)
_BRACKETED = re.compile("[(（]")
_LESS = re.compile(r"\W*(?:less\b|减[:：])", re.IGNORECASE)
_REACH = 24
_DOUBTFUL = "It may be an amount, but is not written so that it can be checked."
_UNREAD = "Its cell also has “{}”, which may change its meaning."


@dataclass(frozen=True)
class Stated:
    """A number in a draft, with all that the words around it say of its size and sign."""

    block: int
    cell: int
    numeral: Numeral
    hedge: Hedge | None
    moved: Sense | None
    """Which way its sentence says that something went."""
    reached: bool
    """Something went from it or to it, so the way that it went is not its sign."""
    negative: bool
    """A word calls the number itself negative, as in "a loss of 5"."""
    scales: Scales | None
    """What a note or a neighbour gives as its scale, if it has none of its own."""
    years: frozenset[int]
    trends: tuple[Trend, ...] = ()
    """What its own words say of how it moved."""
    doubt: str | None = None
    """Why it cannot be read, whatever its figure may be."""
    alone: bool = False
    """It is all that a table's cell says."""
    deducted: bool = False
    """Its row is taken away: it says so, or brackets its amounts from the first on."""


def find_claims(blocks: Sequence[Block]) -> list[Stated]:
    """Every number that a draft claims, in order."""
    rows, claims, standing = body_rows(blocks), list[Stated](), None
    for index, block in enumerate(blocks):
        if row := rows.get(index):
            claims += _in_row(index, row, standing)
        elif block.table is None:
            text = block.cells[0]
            captions = any(each.table is not None for each in blocks[index + 1 : index + 2])
            if not captions:
                standing = _standing_note(text) or standing
            claims += _in_text(index, 0, text, standing)
    return claims


def _standing_note(text: str) -> Scales | None:
    """A note such as "All amounts are in millions", which holds until the next."""
    said = (text[slice(*span)] for span in sentences(text))
    short = (each for each in said if len(each) <= LONGEST_SENTENCE and _NOTE.search(each))
    notes = (_scales(each) for each in short if not amounts(each))
    return next(filter(None, notes), None)


def _in_text(block: int, cell: int, text: str, noted: Scales | None) -> Iterator[Stated]:
    numerals, at = amounts(text), 0
    for start, end in sentences(text) if numerals else ():
        first = at
        while at < len(numerals) and numerals[at].start < end:
            at += 1
        # Each number is held against the others in its sentence, so a vast one is taken singly.
        whole = [(start, end, numerals[first:at])] * (at > first)
        singly = ((max(start, n.start - _REACH), n.end, (n,)) for n in numerals[first:at])
        for begin, stop, some in singly if end - start > LONGEST_SENTENCE else whole:
            here = [_shifted(each, -begin) for each in some]
            for claim in _in_sentence(block, cell, text[begin:stop], here, noted):
                yield replace(claim, numeral=_shifted(claim.numeral, begin))


def _shifted(numeral: Numeral, by: int) -> Numeral:
    return replace(numeral, start=numeral.start + by, end=numeral.end + by)


def _in_sentence(
    block: int, cell: int, text: str, numerals: Sequence[Numeral], noted: Scales | None
) -> Iterator[Stated]:
    years, loose, since = years_beside(text, numerals), scales_given(text, numerals), 0
    ways = trends(text, numerals)
    for numeral, following, moved in zip(numerals, [*numerals[1:], None], ways, strict=True):
        powers = [loose[numeral].own] if loose[numeral].own else sorted(loose[numeral].near)
        scales = Scales(powers[0], powers[0]) if len(powers) == 1 else noted
        said, since = direction(text, numeral, since), numeral.end
        written = numeral
        if following and _SHARES_A_UNIT.fullmatch(fold(text[numeral.end : following.start])):
            if following.kind in ("percent", "points") and numeral.kind == "plain":
                written = replace(numeral, kind=following.kind, scale=following.scale)
            elif following.scale > 0:
                scales = Scales(following.scale, following.scale)
        if numeral.sign == "()":
            written = replace(written, sign="-" if text[: numeral.start].endswith(" of ") else "")
        yield Stated(
            block=block,
            cell=cell,
            numeral=written,
            hedge=_hedge(text, numeral),
            moved=movement(text, numeral),
            reached=is_level(text, numeral),
            negative=bool(said and said.attached and said.sense in ("negative", "loss")),
            scales=scales,
            years=years.get(numeral, frozenset()),
            trends=moved,
            doubt=_DOUBTFUL if isinstance(numeral, Doubtful) else None,
        )


def hedged_from(text: str, start: int) -> int:
    """Where the word begins that hedges the number at `start`, or else the number itself."""
    before = _HEDGED.search(text, max(0, start - _REACH), start)
    return before.start() if before else start


def _hedge(text: str, numeral: Numeral) -> Hedge | None:
    before = _HEDGED.search(text, max(0, numeral.start - _REACH), numeral.start)
    if before and _COMPARED.search(text, max(0, before.start() - _REACH), numeral.start):
        return None
    found = before or _HEDGED_AFTER.match(text, numeral.end)
    return next((each for each in HEDGES if found and found.groupdict().get(each)), None)


def _in_row(block: int, row: Row, standing: Scales | None) -> Iterator[Stated]:
    first = [text for text in row.cells[1:] if amounts(text)][:2]
    bracketed = len(first) == 2 and all(map(_BRACKETED.search, first))
    deducted = bracketed or bool(_LESS.match(row.cells[0]))
    for cell, (text, heading) in enumerate(zip(row.cells, row.headings, strict=True)):
        counts_rows = cell == 0 and text.rstrip(".").isdecimal()
        if counts_rows or (_REFERENCES.fullmatch(heading) and len(text) < 12):
            continue
        labels = row.labels(cell)
        around = [*labels, heading, row.section, *row.headings[:1], *row.captions, row.footnote]
        scales = next(filter(None, map(_scales, around)), standing) if text else None
        found = list(_in_text(block, cell, text, scales))
        if not found and _holds_amounts(heading, labels) and (numeral := as_amount(text)):
            found = list(_in_sentence(block, cell, text, [numeral], scales))
        if len(found) == 1 and _stands_alone(text, found[0].numeral):
            yield replace(_under(found[0], text, labels, heading, around), deducted=deducted)
        else:
            yield from found


def _holds_amounts(heading: str, labels: Sequence[str]) -> bool:
    return bool(heading and labels) and not any(map(_OF_YEARS.search, (heading, *labels)))


def _stands_alone(text: str, numeral: Numeral) -> bool:
    """Whether the rest of a cell is too little to be read as a sentence."""
    rest = _beside(text, numeral)
    return len(rest) < 8 and not re.search(r"\w{5}", rest)


def _beside(text: str, numeral: Numeral) -> str:
    """What a cell says besides its number, less any hedge and footnote mark."""
    after = text[numeral.end :]
    hedge = _HEDGED_AFTER.match(after)
    rest = f"{_HEDGED.sub('', text[: numeral.start])} {after[hedge.end() if hedge else 0 :]}"
    return fold(WORDING["cell.idle"].sub("", rest.replace("（", "(").replace("）", ")")))


def _marked(claim: Stated, text: str) -> Stated:
    """A cell's number with the sign or direction beside it. Anything else puts it in doubt."""
    numeral, rest = claim.numeral, _beside(text, claim.numeral)
    angled = rest == ">" and text[: numeral.start].strip() == "<"
    if (angled or rest == "-") and numeral.sign != "+":
        hedge = None if angled else claim.hedge
        return replace(claim, numeral=replace(numeral, sign="-"), hedge=hedge, trends=())
    word = rest.strip("()")
    for way in ("up", "down"):
        if WORDING[f"cell.{way}"].fullmatch(word):
            return replace(claim, moved=way, trends=(Trend(way, word, trails=True),))
    if WORDING["cell.negative"].fullmatch(word):
        return replace(claim, negative=True, moved="negative")
    return replace(claim, doubt=_UNREAD.format(rest)) if rest else claim


def _under(
    claim: Stated, text: str, labels: Sequence[str], heading: str, around: Sequence[str]
) -> Stated:
    """A cell's number, with what its row and column say of it."""
    numeral = claim.numeral
    if numeral.text[0] in "(（" and not numeral.sign:
        numeral = replace(numeral, sign="-")
    if numeral.kind == "plain" and any(map(_BASIS_POINTS.search, (heading, *labels))):
        numeral = replace(numeral, kind="points", scale=-2)
    notes = (each for each in around if not amounts(each))
    if not numeral.currencies and (currency := next(filter(None, map(read_currency, notes)), None)):
        numeral = replace(numeral, currencies=currencies_like(currency))
    lead = f"{' '.join(labels)} {heading} "
    named = [each for each in mentions(heading, ()) if each.role == "subject"]
    placed = replace(
        claim,
        numeral=numeral,
        moved=movement(lead + text, _shifted(numeral, len(lead))),
        years=frozenset(year for each in named for year in each.years),
        alone=True,
    )
    return _marked(placed, text)


def _scales(note: str) -> Scales | None:
    if short := _SHORT_SCALE.search(note):
        power = 3 * (short.lastindex or 0)
        return read_scales(note) or Scales(power, power)
    return read_scales(note) if note else None
