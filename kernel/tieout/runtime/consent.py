"""A person's consent to send a run's content to a model that is off this machine."""

from datetime import datetime, timedelta

from tieout.errors import InputError
from tieout.ledger.chain import timestamp
from tieout.ledger.events import ConsentGiven, QuestionPut
from tieout.ledger.route import Route
from tieout.models.addresses import host_of
from tieout.runtime.state import RunState

LIFETIME = timedelta(hours=1)


def consent_to(host: str, state: RunState, by: str, now: datetime) -> ConsentGiven:
    return ConsentGiven(
        by=by,
        host=named_host(host, state.started.route),
        files=tuple(source.name for source in state.started.sources),
        sites=tuple(state.policy.hosts),
        expires=timestamp(now + LIFETIME),
    )


def named_host(host: str, route: Route | None) -> str:
    """The route's host, provided that it is the one which the person named."""
    if route is None or route.host is None:
        raise InputError("This run sends nothing to a model off this machine.")
    if host_of(host) != route.host:
        raise InputError(f"This run's model is at {route.host}, and consent must name that host.")
    return route.host


def consent_needed(state: RunState, now: datetime) -> QuestionPut | None:
    """What a person must be asked before a prompt may be sent."""
    route, given = state.started.route, state.consent
    if route is None or route.host is None:
        return None
    # A clock that was set back must not lengthen it.
    live = given and timedelta() < datetime.fromisoformat(given.expires) - now <= LIFETIME
    if given and live and given.host == route.host and set(given.sites) >= set(state.policy.hosts):
        return None
    files = ", ".join(source.name for source in state.started.sources)
    sites = ", ".join(state.policy.hosts)
    what = ["the task and its tools' results"]
    what += [f"text from {files}"] * bool(files) + [f"pages from {sites}"] * bool(sites)
    question = f"May Tieout send this to {route.model} at {route.host} for the next hour: "
    lapsed = "Your consent has expired. " if given and not live else ""
    return QuestionPut(
        question=f"{lapsed}{question}{'; '.join(what)}?", yes_or_no=True, send_to=route.host
    )
