"""What a number is of: the subject of its clause, or of an earlier one."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from tieout.finance.drafts.clauses import OPENERS, Clause, Mention
from tieout.finance.drafts.measures import Measure, bars, named_by, not_known, refuse_strangers
from tieout.finance.drafts.phrasing import refusal
from tieout.finance.drafts.readings import Setting
from tieout.finance.drafts.times import Time
from tieout.finance.drafts.tokens import Kind, Token, has, only
from tieout.finance.question import UnansweredError
from tieout.finance.question.syntax import Arithmetic, Term
from tieout.finance.vocabulary import vocabulary
from tieout.finance.vocabulary.words import stems

_PREDICATE = (Kind.VERB, Kind.MOVE)
_PLACING = (Kind.IN, Kind.OF, Kind.FROM)
_ASIDES = (Kind.CAUSE, Kind.OPEN, Kind.INCLUDING, Kind.RELATIVE, Kind.AGAINST)
_NAMING = (Kind.TERM, Kind.UNKNOWN, Kind.PRONOUN, Kind.COST)
_BY_THE_SHARE = (Kind.PER_SHARE, Kind.DILUTED, Kind.BASIC)


@dataclass
class Subject:
    measures: Sequence[Measure] = ()
    """More than one are meant respectively."""
    times: Sequence[Time] = ()
    companies: Sequence[str] = ()
    moves: Sequence[Token] = ()
    of_parent: bool = False
    is_new: bool = False
    """The number's own words name it."""
    differs: bool = False
    """It is another item or company than the last number's."""
    times_are_new: bool = False
    fault: UnansweredError | None = None
    bar: UnansweredError | None = None
    """A fault that holds to the end of the sentence."""
    placed: UnansweredError | None = None
    """The sentence has named a part of the company, so it does not go on to speak of the whole."""
    stranger: UnansweredError | None = None
    within: Kind | None = None
    """CAUSE or INCLUDING, if it is given as a cause or a part of something."""
    rates: list[Measure] = field(default_factory=list)
    """The percentages of it that have been spoken of."""


def subject_of(mention: Mention, last: Subject | None, setting: Setting) -> Subject:
    """The subject that a number's words name, or else the last one, carried on."""
    words = [each for clause in mention.lead for each in clause]
    subject = _carried(last, setting)
    at = _naming_clause(mention.lead)
    _date(subject, mention.lead, at, is_first=last is None)
    if named := [each.value for each in only((*words, *mention.tail), Kind.COMPANY)]:
        subject.differs = named[0] != next(iter(subject.companies), setting.company_or_none)
        subject.companies, subject.stranger = list(dict.fromkeys(named)), None
    subject.of_parent |= has(words, Kind.PARENT)
    subject.within = next(iter(_openers(words)), subject.within)
    qualifiers = _qualifiers(mention.lead)
    if bars(qualifiers):
        subject.bar = not_known(bars(qualifiers))
    if last is None and not has(words[:1], Kind.POSSESSIVE, Kind.PRONOUN):
        subject.stranger = None
    try:
        _name(subject, mention, at, last)
    except UnansweredError as fault:
        subject.measures, subject.fault, subject.is_new = (), fault, True
        subject.differs = True
    if qualifiers:
        subject.placed = not_known(qualifiers)
    named_there = at is not None and all(each in mention.lead[at] for each in qualifiers)
    if not (all(each.is_noted for each in subject.measures) and (named_there or not qualifiers)):
        subject.fault = subject.placed or subject.fault
    subject.fault = subject.bar or subject.stranger or subject.fault
    return subject


def measures_for(mention: Mention, subject: Subject, is_level: bool) -> Sequence[Measure]:
    """What one number measures: its subject, or that per share, or as a share of something."""
    own, tail, kind = mention.lead[-1], mention.tail, mention.claim.numeral.kind
    measures = subject.measures
    words = [each for clause in mention.lead for each in clause]
    whole = _whole(mention)
    if has(tail[:1], Kind.OF) and has(tail[1:2], Kind.PRONOUN, Kind.MOVE, Kind.COST):
        raise refusal("part")
    if whole or (has((*own, *tail), Kind.MARGIN) and not has((*own, *tail), Kind.TERM)):
        if kind == "times" and whole:
            return [Measure(Arithmetic("/", each.node, whole.node)) for each in measures]
        measures = [
            each if each.is_rate and not whole else each.share_of(whole) for each in measures
        ]
        subject.rates[:] = measures
    elif has((*own, *tail), *_BY_THE_SHARE) or kind == "money_per_share":
        said = (*words, *tail, *_said_in(mention.claim.numeral.text))
        measures = [each.per_share(said) for each in measures]
    elif subject.rates and (kind == "points" or (kind == "percent" and is_level)):
        measures = list(subject.rates)
    return measures


def _date(subject: Subject, lead: Sequence[Clause], at: int | None, *, is_first: bool) -> None:
    """The period in its own clause or at the front, or failing that earlier in the sentence."""
    fronted = [each for clause in lead[:-1] if _only_dates(clause) for each in clause]
    dated = only([*fronted, *(_before_link(lead[at]) if at is not None else ())], Kind.TIME)
    if not dated and is_first:
        main = (each for each in lead[:-1] if not has(_opening(each), *_ASIDES))
        dated = [each for clause in main for each in only(clause, Kind.TIME)][-1:]
    if dated:
        subject.times = one_or_last(dated)
        subject.times_are_new = bool(fronted) and not has(lead[-1], Kind.AGAINST)


def one_or_last(tokens: Sequence[Token]) -> Sequence[Time]:
    """One period, if the words can be put together into one; else those of the last list."""
    whole = Time.together(time for token in tokens for time in token.times)
    return () if not tokens else (whole,) if whole else tokens[-1].times


def _said_in(numeral: str) -> list[Token]:
    return [Token(kind) for kind in (Kind.BASIC, Kind.DILUTED) if kind in numeral.lower()]


def _carried(last: Subject | None, setting: Setting) -> Subject:
    if last:
        return replace(last, is_new=False, differs=False, times_are_new=False, times=())
    if isinstance(setting.subject, UnansweredError):
        return Subject(fault=setting.subject, stranger=setting.stranger)
    return Subject([setting.subject] if setting.subject else (), stranger=setting.stranger)


def _name(subject: Subject, mention: Mention, at: int | None, last: Subject | None) -> None:
    """Give the subject the measures that the words name, or raise why they name none."""
    lead, after = mention.lead, [] if _whole(mention) else _object(mention.tail)
    own = at == len(lead) - 1
    clause = lead[-1] if after else [] if at is None else lead[at]
    own = own or bool(after)
    said = [*lead[-1], *after]
    echoes = [echo for each in subject.measures if last and (echo := each.echoed_by(said))]
    if echoes and (own or at is None) and not has(said, Kind.UNKNOWN):
        subject.measures = echoes
        return
    if not has((*clause, *after), *_NAMING):
        subject.moves = only(clause, Kind.MOVE) or subject.moves
        pays = any(each.value in ("paid", "spent") for each in only(lead[-1], Kind.VERB))
        if pays or (last is None and at is None and not _leans_back(lead)):
            raise refusal("no_item")
        return
    if at is not None:
        _refuse_unknown_setting(subject, lead, at)
    clause = clause if own else _telling(clause)
    subject.moves = only((*clause, *after), Kind.MOVE)
    if measure := named_by([*clause, *after]):
        listed = [measure] if after else [*_listed_before(lead, at or 0), measure]
        subject.differs |= [each.key for each in listed] != [each.key for each in subject.measures]
        if last is None or subject.differs:
            subject.rates = []
        subject.measures, subject.fault, subject.is_new = listed, None, True
        _refuse_a_part(
            subject, has_amount=bool(subject.moves) and not has(clause[-1:], Kind.TO) and own
        )
    elif costs := only(clause, Kind.COST):
        raise not_known(costs)


def _naming_clause(lead: Sequence[Clause]) -> int | None:
    """The nearest clause that has a subject, passing over asides."""
    for at in reversed(range(len(lead))):
        clause, own = lead[at], at == len(lead) - 1
        glossed = at == len(lead) - 2 and [each.kind for each in lead[-1]] == [Kind.OPEN]
        aside = has(_opening(clause), *_ASIDES) and not (own or glossed)
        aside = aside or (not own and _is_apposed(lead, at))
        if not aside and not _is_fronted_share(clause) and has(clause, *_NAMING):
            return at
    return None


def _is_apposed(lead: Sequence[Clause], at: int) -> bool:
    """As in "Fees, the steadiest part of income, were 5": it parts a bare name from its verb."""
    commas = all(has(_opening(each), Kind.COMMA) for each in lead[at : at + 2])
    bare = at > 0 and has(lead[at - 1][-1:], Kind.TERM) and not has(lead[at - 1], *_PREDICATE)
    placing = has(_body(lead[at])[:1], *_PLACING)
    return commas and bare and not placing and has(_body(lead[at + 1])[:1], *_PREDICATE)


def _leans_back(lead: Sequence[Clause]) -> bool:
    """Whether a sentence with no subject goes on from the last: "That compares with 5"."""
    words = [each for clause in lead for each in clause]
    return not has(words, Kind.SELF, Kind.COMPANY) or has(words, Kind.MOVE)


def _opening(clause: Clause) -> list[Token]:
    end = next((at for at, each in enumerate(clause) if each.kind not in OPENERS), len(clause))
    return list(clause[:end])


def _body(clause: Clause) -> Clause:
    return clause[len(_opening(clause)) :]


def _only_dates(clause: Clause) -> bool:
    kinds = {each.kind for each in _body(clause)} - {Kind.IN, Kind.OF, Kind.BY, Kind.COMPANY}
    fronts = Kind.TIME in kinds and not kinds & {Kind.TERM, Kind.UNKNOWN, Kind.MOVE}
    return fronts and (
        Kind.BASELINE in kinds or not has(_opening(clause), Kind.AGAINST, Kind.CAUSE)
    )


def _before_link(clause: Clause) -> Clause:
    end = next((at for at, each in enumerate(clause) if each.kind is Kind.FROM), len(clause))
    return [] if has(_opening(clause), Kind.AGAINST) else clause[:end]


def _openers(words: Sequence[Token]) -> list[Kind | None]:
    """Whether the words end inside a cause or a list of parts, if they say."""
    said = only(words, Kind.CAUSE, Kind.INCLUDING, Kind.BREAK)
    if not said:
        return []
    rest = words[len(words) - 1 - words[::-1].index(said[-1]) :]
    closed = said[-1].kind is Kind.BREAK or (has(rest, Kind.COMMA) and has(rest, *_PREDICATE))
    return [None if closed else said[-1].kind]


def _qualifiers(lead: Sequence[Clause]) -> list[Token]:
    """Qualifiers, but for those in a cause that the sentence has left behind."""
    said = [each for each in lead[:-1] if not has(_opening(each), Kind.CAUSE)]
    return [each for clause in (*said, lead[-1]) for each in only(clause, Kind.QUALIFIER)]


def _telling(clause: Clause) -> Clause:
    """The words that could change what a clause is about. Those that only describe it cannot."""
    end = next((at for at, each in enumerate(clause) if each.kind in _PREDICATE), len(clause))
    placed = next((at for at in range(end, len(clause)) if clause[at].kind in _PLACING), None)
    if not has(clause[:end], Kind.TERM):
        return clause
    said = [each for each in clause[end:placed] if each.kind in (Kind.MOVE, Kind.VERB, Kind.TERM)]
    return [*clause[:end], *said, *(clause[placed:] if placed else ())]


def _refuse_unknown_setting(subject: Subject, lead: Sequence[Clause], at: int) -> None:
    """Refuse "In Europe, sales…", "Sales (retail)…" and "Acme ended the year with cash…"."""
    for index, clause in enumerate(lead[:-1]):
        body = _body(clause)
        fronted = index < at and has(body[:1], Kind.IN) and not has(body, *_PREDICATE)
        glossed = index == at + 1 and has(_opening(clause), Kind.OPEN)
        if fronted or glossed:
            refuse_strangers(body)
    sharing = at and has(_opening(lead[at]), Kind.WITH)
    for clause in lead[at - bool(sharing) : at + 1]:
        end = next((i for i, each in enumerate(clause) if each.kind in _PREDICATE), len(clause))
        names = [each for each in only(clause[:end], Kind.UNKNOWN) if not each.text.islower()]
        if any(map(_is_proper, names)) and not has(clause, Kind.TERM):
            subject.stranger = not_known(names)
        elif any(map(_is_proper, names)) and has(clause[end : end + 1], Kind.VERB):
            subject.stranger = None if has(clause[:end], Kind.TERM) else not_known(names)


def _is_proper(word: Token) -> bool:
    return word.text[0].isupper() and not stems(word.value) & vocabulary().everyday


def _listed_before(lead: Sequence[Clause], at: int) -> list[Measure]:
    """The others in "sales, costs and profit were…", each of which must be understood."""
    listed: list[Measure] = []
    while at and has(_opening(lead[at]), Kind.AND, *[Kind.COMMA] * bool(listed)):
        at -= 1
        clause = lead[at]
        verbs = [i for i, each in enumerate(clause) if each.kind in _PREDICATE]
        ends_in_a_name = not verbs or has(clause[verbs[-1] :][-1:], Kind.TERM, Kind.UNKNOWN)
        complete = verbs and has(clause[: verbs[0]], Kind.TERM, Kind.UNKNOWN)
        if complete or not ends_in_a_name or not has(clause, Kind.TERM, Kind.UNKNOWN):
            break
        if has(_opening(clause), Kind.CAUSE):
            break
        listed[:0] = filter(None, [named_by(clause)])
    return listed


def _object(tail: Clause) -> Clause:
    """The item that follows its number: "$5 of cash", "a 5% rise in sales"."""
    return tail if has(tail, Kind.TERM) else []


def _is_fronted_share(clause: Clause) -> bool:
    return has(_body(clause)[:1], Kind.SHARE) and len(only(clause, *_NAMING)) == 1


def _whole(mention: Mention) -> Measure | None:
    """What a number is a share or a multiple of, where its subject does not say."""
    tail, kind = mention.tail, mention.claim.numeral.kind
    shared = [each for each in mention.lead if _is_fronted_share(each)]
    of_a_whole = kind in ("percent", "points") and has(tail[:1], Kind.OF, Kind.SHARE)
    if (of_a_whole or kind == "times") and not has(tail, Kind.MOVE):
        shared.append(tail)
    terms = [each for clause in shared for each in only(clause, Kind.TERM)]
    if terms and kind == "times" and not has(tail[:2], Kind.TERM):
        return None
    return Measure(Term(terms[-1].value, terms[-1].text)) if terms else None


def _refuse_a_part(subject: Subject, *, has_amount: bool) -> None:
    """In "including $5 of tax" it is some tax; in "due to a $5 rise in payables", a flow."""
    statements = {each.statement for each in subject.measures}
    partial = subject.within is Kind.INCLUDING and statements != {"balance"}
    if partial and any(each.is_outlay or each.is_noted for each in subject.measures):
        raise refusal("part")
    if subject.within and statements == {"balance"} and has_amount:
        raise refusal("cause")
