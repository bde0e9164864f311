"""Reading the claims of one sentence. Numbers that speak of one thing at one time make a group."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from tieout.figures.drafts.claims import Stated
from tieout.finance.analyst import calendar
from tieout.finance.drafts.clauses import OPENERS, Clause, Mention, mentions
from tieout.finance.drafts.measures import Measure, not_known, refuse_strangers
from tieout.finance.drafts.phrasing import refusal
from tieout.finance.drafts.readings import Outcome, Reading, Setting, Sort
from tieout.finance.drafts.subjects import Subject, measures_for, one_or_last, subject_of
from tieout.finance.drafts.times import Time
from tieout.finance.drafts.tokens import Kind, Token, has, only
from tieout.finance.question import UnansweredError
from tieout.finance.question.syntax import When

_T = TypeVar("_T")
_LINKS = (Kind.FROM, Kind.TO, Kind.BY, Kind.OF, Kind.IN, Kind.VERB, Kind.MOVE, Kind.CAGR)
_IN_A_LIST = (Kind.COMMA, Kind.AND, Kind.TO, Kind.DASH, Kind.SLASH)


@dataclass
class _Member:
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
    listed: list["_Member"] = field(default_factory=list)
    """The list that it is in, as in "5, 6 and 7", if only by itself."""
    fault: UnansweredError | None = None


@dataclass
class _Group:
    subject: Subject
    members: list[_Member] = field(default_factory=list)
    baselines: list[Time] = field(default_factory=list)

    @property
    def times(self) -> Sequence[Time]:
        """A second amount has a period of its own, which is not the first's."""
        firsts: dict[tuple[Sort, str], _Member] = {}
        for each in (each for each in self.members if not each.is_base):
            firsts.setdefault((each.sort, each.claim.numeral.kind), each)
        return self.subject.times or next(
            (each.times for each in firsts.values() if each.times), ()
        )

    @property
    def moves(self) -> list[Token]:
        return [each.move for each in self.members if each.move]


def read_sentence(tokens: Sequence[Token], setting: Setting) -> list[Outcome]:
    """A reading of each of its claims. The setting is left as the next sentence finds it."""
    groups = _groups(list(mentions(tokens)), setting)
    if has(tokens, Kind.RESPECTIVELY):
        _share_out(groups)
    outcomes: list[Outcome] = []
    dated = [
        each.times
        for each in groups
        if each.times and each.subject.is_new and not each.subject.within
    ]
    times = dated[0] if dated and len(dated[0]) == 1 else ()
    for group in groups:
        outcomes += [_outcome(each, group, group.times or times, setting) for each in group.members]
        times = group.times or times
    _carry_on(groups, outcomes, setting)
    return outcomes


def _share_out(groups: Sequence[_Group]) -> None:
    """In "sales were 5 and costs 4, up 2% and 1% respectively", the list is of both subjects."""
    for at, group in enumerate(groups):
        for member in group.members:
            count, subjects = len(member.listed), [each.subject for each in groups[: at + 1]]
            measures = [measure for each in subjects for measure in each.measures]
            open_ended = len(member.measures) == 1 and max(len(member.times), len(group.times)) < 2
            if open_ended and 1 < count == len(measures) and not any(s.fault for s in subjects):
                member.measures = measures


def _groups(found: Sequence[Mention], setting: Setting) -> list[_Group]:
    groups: list[_Group] = []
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
            group = _Group(subject)
            groups.append(group)
        elif last and _restates(mention) and member.is_base == last.is_base:
            last.times = last.times or member.times
        assert group is not None
        group.subject.measures = subject.measures
        member.listed.append(member)
        _settle(member, mention, subject, group)
    return groups


def _not_last(times: Sequence[Time]) -> list[Time]:
    return [each for each in times if each.step != "last"]


def _member(mention: Mention, last: _Member | None, subject: Subject) -> _Member:
    own, tail = mention.lead[-1], mention.tail
    link = next((each.kind for each in reversed(own) if each.kind in _LINKS), None)
    if has(own, Kind.FROM) and link in (Kind.OF, Kind.VERB, Kind.IN):
        link = Kind.FROM if only(own, Kind.FROM, Kind.TO, Kind.MOVE)[-1].kind is Kind.FROM else link
    compares = has(own, Kind.AGAINST) and (last is not None or not subject.is_new or link is None)
    named_by_it = link is Kind.OF and has(own, Kind.TERM) and not has(own, Kind.MOVE)
    trailing = [
        each for each in only(tail, Kind.MOVE) if each.among("trailing") and not named_by_it
    ]
    moves = trailing or only(own, Kind.MOVE) or (list(subject.moves) if link is Kind.BY else [])
    before = mention.lead[-2][-1:] if compares and len(mention.lead) > 1 else ()
    sort: Sort = "level"
    if has((*own, *tail), Kind.CAGR) and mention.claim.numeral.kind == "percent":
        sort = "cagr"
    elif trailing or (last and link is Kind.BY) or (moves and _gives_the_change(own, link)):
        sort = "change"
    elif last and link is None and not subject.differs and _is_like(mention, last, compares):
        sort, moves = "change", [last.move] if last.move else []
    elif mention.claim.numeral.sign in ("+", "-") and last and link is None and not subject.is_new:
        sort = "level" if compares or has(own, Kind.TIME) else "change"
    is_base = link is Kind.FROM or (compares and not _is_a_rival(subject, last))
    spoken = only((*own, *tail), Kind.TIME)
    if last and not subject.is_new and link is not Kind.TO:
        aside = has(own[:2], Kind.OPEN) or (last.is_base and link is None)
        earlier = any(
            time.step in ("year", "last", "opening") for each in spoken for time in each.times
        )
        restates = last.is_base and not spoken and not moves and _restates(mention)
        is_base = is_base or restates or (sort == "level" and (earlier or bool(aside and spoken)))
    return _Member(
        claim=mention.claim,
        sort=sort,
        is_base=is_base,
        times=one_or_last(spoken if last or not is_base else _after_link(own, tail)),
        companies=[each.value for each in only((*own, *tail), Kind.COMPANY)],
        move=next(iter([*moves[-1:], *only(before, Kind.MOVE)]), None),
        link=link,
    )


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
    return not describes or own[at].text.lower() in ("growth", "change")


def _is_like(mention: Mention, last: _Member, compares: bool) -> bool:
    """Whether a number with no verb is a change too: "rose $5, or 3%", "5% against 3%"."""
    own, kind = mention.lead[-1], mention.claim.numeral.kind
    words = (*own, *mention.tail)
    if last.sort != "change" or has(words, Kind.SHARE, Kind.MARGIN, Kind.TERM):
        return False
    if compares or has(own, Kind.AND):
        return kind == last.claim.numeral.kind
    return not has(own, Kind.TIME)


def _is_a_rival(subject: Subject, last: _Member | None) -> bool:
    """ "Against debt of 5" sets another item or company beside the last, at the same time."""
    return last is not None and subject.differs


def _goes_on_a_list(mention: Mention, last: _Member, subject: Subject) -> bool:
    words = [each for clause in mention.lead for each in clause]
    bare = bool(words) and all(each.kind in _IN_A_LIST for each in words)
    ranged = has(words, Kind.TO) and (last.link is Kind.FROM or last.sort != "level")
    alike = mention.claim.numeral.kind == last.claim.numeral.kind
    dated_apart = len(last.times) == 1 and has(mention.tail, Kind.TIME) and not last.listed[1:]
    trails = has(mention.tail, Kind.MOVE)
    return bare and alike and not (subject.is_new or ranged or dated_apart or trails)


def _starts_anew(member: _Member, subject: Subject, group: _Group) -> bool:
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


def _settle(member: _Member, mention: Mention, subject: Subject, group: _Group) -> None:
    words = [*(each for clause in mention.lead for each in clause), *mention.tail]
    group.baselines += [time for each in only(words, Kind.BASELINE) for time in each.times]
    group.baselines += [Time(step="year")] * has(words, Kind.YEARLY)
    if has(words, Kind.YEARLY) or mention.claim.numeral.sign == "+":
        member.move = member.move or Token(Kind.MOVE)
    try:
        # The words of its own clause name a subject, so that has answered for any strange ones.
        refuse_strangers(mention.tail)
        opening = [each for each in mention.after if each.kind not in (*OPENERS, Kind.IN)][:1]
        if has(opening, Kind.QUALIFIER) and not has(
            mention.after, Kind.BREAK, Kind.AND, Kind.CAUSE
        ):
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


def _outcome(member: _Member, group: _Group, times: Sequence[Time], setting: Setting) -> Outcome:
    try:
        if fault := setting.bar or group.subject.fault or member.fault:
            return fault
        return _reading(member, group, times, setting)
    except UnansweredError as fault:
        return fault


def _reading(member: _Member, group: _Group, times: Sequence[Time], setting: Setting) -> Reading:
    if not member.measures:
        raise refusal("no_item")
    companies = member.companies or group.subject.companies
    lengths = {len(each) for each in (member.measures, companies, member.times or times)} - {0, 1}
    if lengths != {len(member.listed)} - {1}:
        raise refusal("unmatched")
    company = setting.company_or_only(_its(member, companies))
    measure = _its(member, member.measures)
    assert measure is not None
    when, earlier = _periods(member, group, times, company, setting)
    sort = _sort(member, group, measure)
    _check_direction(member, sort)
    word = member.move or next(iter([*group.moves[-1:], *group.subject.moves[-1:]]), None)
    reading = Reading(
        measure=measure.of_segment(setting.segment) if setting.segment else measure,
        company=company,
        when=earlier if member.is_base else when,
        sort=sort,
        judged=bool(word and word.among("judging")),
        of_parent=group.subject.of_parent or setting.of_parent,
    )
    if sort != "level":
        since = calendar.year_before(earlier) if member.is_base else earlier
        return replace(reading, since=since)
    if not _bears_the_direction(member, group):
        return reading
    return replace(reading, since=earlier, moved_to=when)


def _its(member: _Member, listed: Sequence[_T]) -> _T | None:
    """Its own among things that are given respectively."""
    if len(listed) < 2:
        return listed[0] if listed else None
    at = next(at for at, each in enumerate(member.listed) if each is member)
    if len(listed) != len(member.listed):
        raise refusal("unmatched")
    return listed[at]


def _periods(
    member: _Member, group: _Group, times: Sequence[Time], company: str, setting: Setting
) -> tuple[When, When]:
    """The period that a number's group is about, and the one that it is compared with."""
    filings, about = setting.companies[company], setting.about(company)
    levels = [each for each in group.members if each.sort == "level" and not each.is_base]
    spanned = [time for each in levels[:1] + levels[1:] for time in each.times]
    if member.sort != "level" and not member.times and len(set(spanned)) == 2:
        # "5 in 2021 and 4 in 2020, a rise of 25%" is from the one to the other.
        first, last = sorted((each.as_subject(about, filings) for each in set(spanned)), key=_order)
        return last, first
    own = member.times if member.times and not member.is_base else times
    time = _its(member, own) if not member.is_base or len(own) < 2 else own[0]
    when = _as_subject(time, member, levels, about, setting, company)
    bases = (each for each in group.members if each.is_base and each.times)
    likes = [each.times for each in bases if each.sort == "level" or member.is_base]
    given = member.times if member.is_base and member.times else group.baselines[:1]
    base = _its(member, given or next(iter(likes), ()))
    earlier = base.as_baseline(when, filings) if base else member.measures[0].before(when)
    compared = member.sort != "level" or (member.is_base and not member.times)
    if compared and _order(earlier) >= _order(when):
        raise refusal("no_span")
    return when, earlier


def _as_subject(
    time: Time | None,
    member: _Member,
    levels: Sequence[_Member],
    about: When,
    setting: Setting,
    company: str,
) -> When:
    filings = setting.companies[company]
    if time is None:
        return about
    first = levels[0] if levels and levels[0] is not member and not member.is_base else None
    if first and member.times and not time.when:
        # "5 in 2021 (4 a year earlier)" goes by the sentence's own year.
        anchor = first.times[0].as_subject(about, filings) if first.times else about
        return time.as_subject(anchor, filings)
    return time.as_subject(about, filings)


def _order(when: When) -> tuple[int, int]:
    return when.year, when.quarter


def _sort(member: _Member, group: _Group, measure: Measure) -> Sort:
    kind = member.claim.numeral.kind
    if member.sort == "change" or (member.sort == "level" and kind == "points"):
        return "growth" if kind in ("percent", "points") and not measure.is_rate else "change"
    moved = group.moves or group.subject.moves or member.claim.numeral.sign
    if member.sort == "level" and kind == "percent" and moved and measure.is_amount:
        return "growth"
    return member.sort


def _check_direction(member: _Member, sort: Sort) -> None:
    """The host reads the direction for itself. Where the two readings part, neither is trusted."""
    said = member.move.value if member.move and member.sort == "change" else ""
    if sort != "level" and said in ("up", "down") and not member.claim.numeral.sign:
        heard = "down" if member.claim.moved in ("down", "negative") else "up"
        if heard != said and member.claim.moved != "negative":
            raise refusal("no_way")


def _bears_the_direction(member: _Member, group: _Group) -> bool:
    """With no amount of change to carry "rose", the level that it leads to or from does."""
    words = [member.move] if member.move else []
    current = [each for each in group.members if not each.is_base]
    if not group.moves and group.subject.is_new and len(current) == 1 and member is current[0]:
        words = list(group.subject.moves[-1:])
    return any(each.value == member.claim.moved for each in words)


def _carry_on(groups: Sequence[_Group], outcomes: Sequence[Outcome], setting: Setting) -> None:
    members = [(each, group) for group in groups for each in group.members]
    whens = [
        outcome.when
        for outcome, (member, group) in zip(outcomes, members, strict=True)
        if isinstance(outcome, Reading) and not (member.is_base or group.subject.within)
    ]
    if groups and groups[0].subject.is_new and any(t.when or t.part for t in groups[0].times):
        setting.when = max(whens, key=_order, default=setting.when)
    if groups:
        subject = groups[0].subject if len(groups) == 1 else groups[-1].subject
        measures = subject.measures
        setting.subject = subject.fault or (measures[0] if len(measures) == 1 else None)
        setting.stranger = subject.stranger
        setting.company = next(iter(groups[0].subject.companies), setting.company)
