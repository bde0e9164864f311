"""Reading the claims of one sentence: each group's periods, and each number's measure."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from tieout.figures.drafts.trends import Trend
from tieout.finance.analyst import calendar
from tieout.finance.drafts.clauses import mentions
from tieout.finance.drafts.groups import Group, Member, groups_of, share_out
from tieout.finance.drafts.measures import Measure
from tieout.finance.drafts.phrasing import refusal
from tieout.finance.drafts.readings import Outcome, Reading, Setting, Sort
from tieout.finance.drafts.times import Time
from tieout.finance.drafts.tokens import Kind, Token, has, mentions_any
from tieout.finance.question import UnansweredError
from tieout.finance.question.syntax import When

_T = TypeVar("_T")


def read_sentence(tokens: Sequence[Token], setting: Setting) -> list[Outcome]:
    """A reading of each of its claims. The setting is left as the next sentence finds it."""
    groups = groups_of(list(mentions(tokens)), setting)
    if has(tokens, Kind.RESPECTIVELY):
        share_out(groups)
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


def _outcome(member: Member, group: Group, times: Sequence[Time], setting: Setting) -> Outcome:
    try:
        if fault := setting.bar or group.subject.fault or member.fault:
            return fault
        return _reading(member, group, times, setting)
    except UnansweredError as fault:
        return fault


def _reading(member: Member, group: Group, times: Sequence[Time], setting: Setting) -> Reading:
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
    if _bears_the_direction(member, group):
        return replace(reading, since=earlier, moved_to=when)
    if trend := _own_trend(member, group):
        judged = mentions_any(trend.word, "judging")
        return replace(reading, since=earlier, moved_to=when, judged=judged)
    return reading


def _its(member: Member, listed: Sequence[_T]) -> _T | None:
    """Its own among things that are given respectively."""
    if len(listed) < 2:
        return listed[0] if listed else None
    at = next(at for at, each in enumerate(member.listed) if each is member)
    if len(listed) != len(member.listed):
        raise refusal("unmatched")
    return listed[at]


def _periods(
    member: Member, group: Group, times: Sequence[Time], company: str, setting: Setting
) -> tuple[When, When]:
    """The period that a number's group is about, and the one that it is compared with."""
    filings, about = setting.companies[company], setting.about(company)
    levels = [each for each in group.members if each.sort == "level" and not each.is_base]
    spanned = [time for each in levels for time in each.times]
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
    member: Member,
    levels: Sequence[Member],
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


def _sort(member: Member, group: Group, measure: Measure) -> Sort:
    kind = member.claim.numeral.kind
    if member.sort == "change" or (member.sort == "level" and kind == "points"):
        return "growth" if kind in ("percent", "points") and not measure.is_rate else "change"
    moved = group.moves or group.subject.moves or member.claim.numeral.sign
    if member.sort == "level" and kind == "percent" and moved and measure.is_amount:
        return "growth"
    return member.sort


def _check_direction(member: Member, sort: Sort) -> None:
    """The host reads the direction for itself. Where the two readings part, neither is trusted."""
    said = member.move.value if member.move and member.sort == "change" else ""
    if sort != "level" and said in ("up", "down") and not member.claim.numeral.sign:
        heard = "down" if member.claim.moved in ("down", "negative") else "up"
        if heard != said and member.claim.moved != "negative":
            raise refusal("no_way")


def _bears_the_direction(member: Member, group: Group) -> bool:
    """With no amount of change to carry "rose", the level that it leads to or from does."""
    words = [member.move] if member.move else []
    current = [each for each in group.members if not each.is_base]
    if not group.moves and group.subject.is_new and len(current) == 1 and member is current[0]:
        words = list(group.subject.moves[-1:])
    return any(each.value == member.claim.moved for each in words)


def _own_trend(member: Member, group: Group) -> Trend | None:
    """One that the host has heard, unless the words may be about something else."""
    for trend in member.claim.trends:
        shared = any(each.text.startswith(trend.word) for each in group.moves)
        if not trend.trails and (shared or trend.way not in ("up", "down")):
            return trend
        if trend.trails and not has(member.sequel, Kind.TERM, Kind.UNKNOWN, Kind.QUALIFIER):
            return trend
    return None


def _carry_on(groups: Sequence[Group], outcomes: Sequence[Outcome], setting: Setting) -> None:
    members = [(each, group) for group in groups for each in group.members]
    whens = [
        outcome.when
        for outcome, (member, group) in zip(outcomes, members, strict=True)
        if isinstance(outcome, Reading) and not (member.is_base or group.subject.within)
    ]
    if groups and groups[0].subject.is_new and any(t.when or t.part for t in groups[0].times):
        setting.when = max(whens, key=_order, default=setting.when)
    if groups:
        subject = groups[-1].subject
        measures = subject.measures
        setting.subject = subject.fault or (measures[0] if len(measures) == 1 else None)
        setting.stranger = subject.stranger
        setting.company = next(iter(groups[0].subject.companies), setting.company)
