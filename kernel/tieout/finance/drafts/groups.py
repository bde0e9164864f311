"""The part that each number plays in its sentence. Those of one thing at one time are a group."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from tieout.figures.drafts.claims import Stated
from tieout.finance.drafts.clauses import OPENERS, Clause, Mention
from tieout.finance.drafts.measures import Measure, not_known, refuse_strangers
from tieout.finance.drafts.readings import Setting, Sort
from tieout.finance.drafts.subjects import Subject, measures_for, one_or_last, subject_of
from tieout.finance.drafts.times import Time
from tieout.finance.drafts.tokens import Kind, Token, has, only
from tieout.finance.question import UnansweredError

_LINKS = (Kind.FROM, Kind.TO, Kind.BY, Kind.OF, Kind.IN, Kind.VERB, Kind.MOVE, Kind.CAGR)
_IN_A_LIST = (Kind.COMMA, Kind.AND, Kind.TO, Kind.DASH, Kind.SLASH)


@dataclass
class Member:
    """A number in its group."""

    claim: Stated
    sort: Sort
    is_base: bool
    """It is what another is compared with."""
    times: Sequence[Time]
    companies: Sequence[str]
    measures: Sequence[Measure] = ()
    move: Token | None = None
    link: Kind | None = None
    listed: list["Member"] = field(default_factory=list)
    """The list that it is in, as in "5, 6 and 7", if only by itself."""
    fault: UnansweredError | None = None
    sequel: Clause = ()


@dataclass
class Group:
    subject: Subject
    members: list[Member] = field(default_factory=list)
    baselines: list[Time] = field(default_factory=list)

    @property
    def times(self) -> Sequence[Time]:
        """A second amount has a period of its own, which is not the first's."""
        firsts: dict[tuple[Sort, str], Member] = {}
        for each in (each for each in self.members if not each.is_base):
            firsts.setdefault((each.sort, each.claim.numeral.kind), each)
        own = (each.times for each in firsts.values() if each.times)
        return self.subject.times or next(own, ())

    @property
    def moves(self) -> list[Token]:
        return [each.move for each in self.members if each.move]


def groups_of(found: Sequence[Mention], setting: Setting) -> list[Group]:
    groups: list[Group] = []
    for mention in found:
        group = groups[-1] if groups else None
        last = group.members[-1] if group else None
        subject = subject_of(mention, group.subject if group else None, setting)
        member = _member(mention, last, subject)
        if subject.differs and not member.is_base:
            member.times, subject.times = _not_last(member.times), _not_last(subject.times)
        if last and _goes_on_a_list(mention, last, subject):
            member = replace(
                member, sort=last.sort, is_base=last.is_base, link=last.link, listed=last.listed
            )
            member.times, member.move = member.times or last.times, member.move or last.move
            for each in last.listed:
                each.times = member.times
        elif group is None or _starts_anew(member, subject, group):
            group = Group(subject)
            groups.append(group)
        elif last and _restates(mention) and member.is_base == last.is_base:
            last.times = last.times or member.times
        assert group is not None
        group.subject.measures = subject.measures
        member.listed.append(member)
        _settle(member, mention, subject, group)
    return groups


def share_out(groups: Sequence[Group]) -> None:
    """In "sales were 5 and costs 4, up 2% and 1% respectively", the list is of both subjects."""
    for at, group in enumerate(groups):
        for member in group.members:
            count, subjects = len(member.listed), [each.subject for each in groups[: at + 1]]
            measures = [measure for each in subjects for measure in each.measures]
            open_ended = len(member.measures) == 1 and max(len(member.times), len(group.times)) < 2
            if open_ended and 1 < count == len(measures) and not any(s.fault for s in subjects):
                member.measures = measures


def _not_last(times: Sequence[Time]) -> list[Time]:
    """Of a new subject, "last year" is the year that the draft is about."""
    return [each for each in times if each.step != "last"]


def _member(mention: Mention, last: Member | None, subject: Subject) -> Member:
    own, tail = mention.lead[-1], mention.tail
    link = _link(own)
    compares = has(own, Kind.AGAINST) and (last is not None or not subject.is_new or link is None)
    sort, move = _sort_and_move(mention, last, subject, link, compares=compares)
    # "Against debt of 5" sets another item or company beside the last, at the same time.
    is_base = link is Kind.FROM or (compares and not (last and subject.differs))
    if last and not subject.is_new and link is not Kind.TO:
        is_base = is_base or _looks_back(mention, last, sort, link, moves=move is not None)
    if compares and not move and len(mention.lead) > 1:
        move = next(iter(only(mention.lead[-2][-1:], Kind.MOVE)), None)  # "Lower than 5"
    dated = only((*own, *tail), Kind.TIME) if last or not is_base else _after_link(own, tail)
    companies = [each.value for each in only((*own, *tail), Kind.COMPANY)]
    return Member(mention.claim, sort, is_base, one_or_last(dated), companies, move=move, link=link)


def _link(own: Clause) -> Kind | None:
    """The word that leads to a number. In "from a loss of 5" it is "from"."""
    link = next((each.kind for each in reversed(own) if each.kind in _LINKS), None)
    starts = has(only(own, Kind.FROM, Kind.TO, Kind.MOVE)[-1:], Kind.FROM)
    return Kind.FROM if starts and link in (Kind.OF, Kind.VERB, Kind.IN) else link


def _sort_and_move(
    mention: Mention, last: Member | None, subject: Subject, link: Kind | None, *, compares: bool
) -> tuple[Sort, Token | None]:
    """Whether a number is a level or a change, and the word that says which way things went."""
    own, tail, numeral = mention.lead[-1], mention.tail, mention.claim.numeral
    is_subject = link is Kind.OF and has(own, Kind.TERM) and not has(own, Kind.MOVE)
    trailing = [each for each in only(tail, Kind.MOVE) if each.among("trailing") and not is_subject]
    moves = trailing or only(own, Kind.MOVE) or (subject.moves if link is Kind.BY else ())
    move = moves[-1] if moves else None
    if has((*own, *tail), Kind.CAGR) and numeral.kind == "percent":
        return "cagr", move
    if trailing or (last and link is Kind.BY) or (move and _gives_the_change(own, link)):
        return "change", move
    if last is None or link is not None:
        return "level", move
    if not subject.differs and _is_like(mention, last, compares):
        return "change", last.move
    signed = numeral.sign in ("+", "-") and not (subject.is_new or compares or has(own, Kind.TIME))
    return "change" if signed else "level", move


def _looks_back(
    mention: Mention, last: Member, sort: Sort, link: Kind | None, *, moves: bool
) -> bool:
    """Whether a number is a comparative with no word for it: "5 (2021: 4)", "4 a year ago"."""
    own = mention.lead[-1]
    times = [time for each in only((*own, *mention.tail), Kind.TIME) for time in each.times]
    if not times:
        return last.is_base and not moves and _restates(mention)
    aside = has(own[:2], Kind.OPEN) or (last.is_base and link is None)
    earlier = any(time.step in ("year", "last", "opening") for time in times)
    return sort == "level" and (earlier or aside)


def _restates(mention: Mention) -> bool:
    """Whether it puts the last number another way: "$5 million, or $1 a share"."""
    return has(mention.lead[-1][:2], Kind.OR, Kind.OPEN) or mention.claim.numeral.text[0] in "(（"


def _after_link(own: Clause, tail: Clause) -> list[Token]:
    """In "2021 sales rose from 5", the year is not that of the 5."""
    start = max((at for at, each in enumerate(own) if each.kind is Kind.FROM), default=0)
    return only((*own[start:], *tail), Kind.TIME)


def _gives_the_change(own: Clause, link: Kind | None) -> bool:
    """As in "rose 5" or "a rise of 5", and not "rose to 5" or "higher sales of 5"."""
    if link in (Kind.FROM, Kind.TO) or (link is Kind.IN and own[-1].text.lower() == "at"):
        return False
    at = max((at for at, each in enumerate(own) if each.kind is Kind.MOVE), default=len(own))
    describes = has(own[at + 1 : at + 2], Kind.TERM) and link in (Kind.OF, Kind.VERB)
    return not describes or own[at].among("rates")


def _is_like(mention: Mention, last: Member, compares: bool) -> bool:
    """Whether a number with no verb is a change too: "rose $5, or 3%", "5% against 3%"."""
    own, kind = mention.lead[-1], mention.claim.numeral.kind
    words = (*own, *mention.tail)
    if last.sort != "change" or has(words, Kind.SHARE, Kind.MARGIN, Kind.TERM):
        return False
    if compares or has(own, Kind.AND):
        return kind == last.claim.numeral.kind
    return not has(own, Kind.TIME)


def _goes_on_a_list(mention: Mention, last: Member, subject: Subject) -> bool:
    words = [each for clause in mention.lead for each in clause]
    bare = bool(words) and all(each.kind in _IN_A_LIST for each in words)
    ranged = has(words, Kind.TO) and (last.link is Kind.FROM or last.sort != "level")
    alike = mention.claim.numeral.kind == last.claim.numeral.kind
    dated_apart = len(last.times) == 1 and has(mention.tail, Kind.TIME) and not last.listed[1:]
    trails = has(mention.tail, Kind.MOVE)
    return bare and alike and not (subject.is_new or ranged or dated_apart or trails)


def _starts_anew(member: Member, subject: Subject, group: Group) -> bool:
    """A new subject does, and so does a second period that has a change of its own."""
    if member.is_base:
        return subject.differs or subject.fault is not group.subject.fault
    if subject.is_new or subject.times_are_new or subject.fault is not group.subject.fault:
        return True
    current = [each for each in group.members if not each.is_base]
    repeats = any(
        (each.sort, each.claim.numeral.kind) == (member.sort, member.claim.numeral.kind)
        for each in current
    )
    changed = any(each.sort != "level" for each in current)
    return repeats and changed and bool(member.times)


def _settle(member: Member, mention: Mention, subject: Subject, group: Group) -> None:
    words = [*(each for clause in mention.lead for each in clause), *mention.tail]
    group.baselines += [time for each in only(words, Kind.BASELINE) for time in each.times]
    if any(each.trails for each in mention.claim.trends):
        member.sequel = mention.sequel
        group.baselines += [t for each in only(mention.sequel, Kind.BASELINE) for t in each.times]
    group.baselines += [Time(step="year")] * has(words, Kind.YEARLY)
    if has(words, Kind.YEARLY) or mention.claim.numeral.sign == "+":
        member.move = member.move or Token(Kind.MOVE)
    try:
        # The words of its own clause name a subject, so that has answered for any strange ones.
        refuse_strangers(mention.tail)
        opening = [each for each in mention.after if each.kind not in (*OPENERS, Kind.IN)][:1]
        goes_on = has(mention.after, Kind.BREAK, Kind.AND, Kind.CAUSE)
        if has(opening, Kind.QUALIFIER) and not goes_on:
            group.subject = replace(group.subject, fault=not_known(opening))
        member.measures = measures_for(mention, subject, member.sort == "level")
        for each in member.listed if has(mention.tail, Kind.TERM) else ():
            each.measures = member.measures
    except UnansweredError as fault:
        for each in member.listed:
            each.fault = fault
        placed = has(mention.tail, Kind.IN, Kind.FROM) and has(mention.tail, Kind.UNKNOWN)
        if not member.is_base and (placed or has(mention.tail, Kind.QUALIFIER)):
            group.subject = replace(group.subject, fault=fault)
    group.members.append(member)
