"""From a `--model` and its tuning to the route that a run freezes."""

import re
from collections.abc import Awaitable, Callable
from typing import TypeVar

from tieout.errors import InputError
from tieout.ledger.route import Form, Price, Route, Tuning
from tieout.models.addresses import SERVICES, Address
from tieout.models.exchange import NotProcessedError, ReplyLostError, Traits
from tieout.models.faults import FAULTS
from tieout.models.prices import listed_price, typed_price
from tieout.models.providers import client_for

SMALL = 2_000_000_000
"""A model with fewer parameters picks among candidates, unless it is told otherwise."""
OLLAMA_CONTEXT = 16_384
"""Ollama's own default is too short for a page of a filing, and a model's most may not fit."""
_QUICK_SECONDS = 10
_SPEC = re.compile(r"(?P<provider>\w+)(?::(?P<model>.*?))?(?:@(?P<url>https?://.*))?", re.I | re.S)
_T = TypeVar("_T")


class UnknownPriceError(InputError):
    """A model off this machine has no listed price, and none was given."""


def parse_spec(spec: str) -> tuple[Address, str]:
    """Read PROVIDER[:NAME][@URL]."""
    found = _SPEC.fullmatch(spec.strip())
    for provider in SERVICES:
        if found and found["provider"].lower() == provider:
            return Address.of(provider, found["url"] or ""), (found["model"] or "").strip()
    raise InputError(f"A provider is one of: {', '.join(SERVICES)}.")


def route_for(spec: str, tuning: Tuning, *, may_choose: bool) -> Route:
    """`may_choose` says that the host has candidates enough to carry this job to its end."""
    address, model = parse_spec(spec)
    if not (0 < len(model) <= 200 and model.isprintable()):
        raise InputError(
            f"Name the model, as in {address.provider}:NAME. "
            f"`tieout model list {address.provider}` lists them."
        )
    traits = Traits() if address.remote_host else _traits(address, model)
    host, context = address.remote_host or traits.remote_host, tuning.context
    if address.provider == "ollama":
        context = context or min(traits.context or OLLAMA_CONTEXT, OLLAMA_CONTEXT)
    return Route(
        provider=address.provider,
        model=model,
        url=address.url,
        host=host,
        effort=tuning.effort,
        form=tuning.form or _form(traits, may_choose),
        context=context,
        price=_price(address, model, host, tuning.price),
        **({"timeout": tuning.timeout} if tuning.timeout else {}),
    )


def offered_models(address: Address, key: str | None) -> list[str]:
    """Ask a server for its models. That sends it nothing but the key, and so tests both."""
    local = address.remote_host is None
    client = client_for(address.provider, address.url, key, timeout=_QUICK_SECONDS, local=local)
    return sorted(_asked(address, client.models))


def _traits(address: Address, model: str) -> Traits:
    if address.provider != "ollama":
        return Traits()  # The other protocols tell nothing, and their SDKs are slow to load.
    client = client_for(address.provider, address.url, None, timeout=_QUICK_SECONDS, local=True)
    # Without an answer, a model that Ollama passes on to another host would count as local.
    return _asked(address, lambda: client.traits(model))


def _form(traits: Traits, may_choose: bool) -> Form:
    if may_choose and traits.parameters and traits.parameters < SMALL:
        return "choice"
    return "schema" if traits.tools is False else "tools"


def _price(address: Address, model: str, host: str | None, typed: str | None) -> Price | None:
    if typed:
        return typed_price(typed)
    if host is None:
        return None
    if listed := listed_price(address.provider, address.url, model):
        return listed
    raise UnknownPriceError(
        f"Tieout has no price for {model} at {host}, and cannot hold it to a budget without one. "
        "Give it in US dollars for a million tokens, as --price INPUT,OUTPUT (0,0 if it is free)."
    )


def _asked(address: Address, request: Callable[[], Awaitable[_T]]) -> _T:
    from anyio.from_thread import start_blocking_portal

    try:
        with start_blocking_portal() as portal:
            return portal.call(request)
    except NotProcessedError as error:
        fault = "rejected" if error.fault == "unknown_model" else error.fault
        raise InputError(f"{address.url}: {FAULTS[fault]} {error}") from error
    except ReplyLostError as error:
        raise InputError(f"{address.url} did not say what models it has. {error}") from error
