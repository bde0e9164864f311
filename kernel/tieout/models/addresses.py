"""Where a provider's API is, and whether that is on this machine."""

import os
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from tieout.errors import InputError
from tieout.ledger.route import Provider
from tieout.net.origins import origin_of

_OLLAMA_PORT = 11434


@dataclass(frozen=True)
class Service:
    """A provider's default address, and the variables that its own SDK reads."""

    url: str
    url_variable: str
    key_variable: str


SERVICES: dict[Provider, Service] = {
    "openai": Service("https://api.openai.com/v1", "OPENAI_BASE_URL", "OPENAI_API_KEY"),
    "anthropic": Service("https://api.anthropic.com", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"),
    "ollama": Service(f"http://127.0.0.1:{_OLLAMA_PORT}", "OLLAMA_HOST", "OLLAMA_API_KEY"),
}


@dataclass(frozen=True)
class Address:
    provider: Provider
    url: str

    @classmethod
    def of(cls, provider: Provider, url: str = "") -> "Address":
        """The one given, or else the environment's, or else the provider's own."""
        service = SERVICES[provider]
        url = url.strip() or os.environ.get(service.url_variable, "").strip() or service.url
        if provider == "ollama":
            url = _as_ollama_reads(url)
        try:
            origin, parts = origin_of(url), urlsplit(url)
        except InputError:
            parts = None
        if parts is None or parts.query or parts.fragment:
            # What was given may hold a password, so it is not repeated.
            raise InputError(
                f"The address for {provider} must look like {service.url}, with no user name, "
                f"password or query in it. Check it, and {service.url_variable} if that is set."
            )
        return cls(provider, origin + parts.path.rstrip("/").removesuffix("/chat/completions"))

    @property
    def origin(self) -> str:
        return origin_of(self.url)

    @property
    def remote_host(self) -> str | None:
        """Its host, unless that is this machine. No name is looked up, so none can mislead."""
        host = host_of(self.url)
        try:
            return None if host == "localhost" or ip_address(host).is_loopback else host
        except ValueError:
            return host


def host_of(text: str) -> str:
    """The host in a URL, or in a host with or without its port."""
    try:
        return urlsplit(text.strip() if "//" in text else f"//{text.strip()}").hostname or ""
    except ValueError:
        return ""


def _as_ollama_reads(url: str) -> str:
    """OLLAMA_HOST is also where the server listens, so it may have no scheme, port or real host."""
    if "://" not in url:
        host, slash, path = url.partition("/")
        has_port = host.rpartition(":")[2].isdecimal()
        url = f"http://{host}{'' if has_port else f':{_OLLAMA_PORT}'}{slash}{path}"
    for anywhere, here in (
        ("//0.0.0.0", "//127.0.0.1"),
        ("//[::]", "//[::1]"),
        ("//:", "//127.0.0.1:"),
    ):
        url = url.replace(anywhere, here, 1)
    return url
