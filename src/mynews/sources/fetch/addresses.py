"""Which addresses may be requested: URL checks, and blocking private networks against SSRF."""

import socket
from collections.abc import Collection
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from string import punctuation
from urllib.parse import quote, urlsplit

from aiohttp.abc import AbstractResolver, ResolveResult
from aiohttp.resolver import ThreadedResolver
from yarl import URL

from mynews.errors import SetupError
from mynews.sources.fetch.errors import FetchError

Address = IPv4Address | IPv6Address

_SENT_AS_WRITTEN = "".join(sorted(set(punctuation) - set('"<>')))
_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
_PROTOCOL_ASSIGNMENTS = ip_network("192.0.0.0/24")  # global to Python before 3.11.10


def literal_address(host: str) -> Address | None:
    """The host as an IP address, if it is one in any notation that the system accepts.

    >>> literal_address("0x7f.1"), literal_address("example.org")
    (IPv4Address('127.0.0.1'), None)
    """
    try:
        address = ip_address(host) if ":" in host else IPv4Address(socket.inet_aton(host))
    except (OSError, ValueError):
        return None
    return (isinstance(address, IPv6Address) and address.ipv4_mapped) or address


def is_public(address: Address) -> bool:
    if isinstance(address, IPv4Address):
        return address.is_global and not (address.is_multicast or address in _PROTOCOL_ASSIGNMENTS)
    if address in _NAT64:
        return is_public(IPv4Address(address.packed[-4:]))
    if address.sixtofour:
        return is_public(address.sixtofour)
    return address.is_global and address in _GLOBAL_UNICAST


class PublicResolver(AbstractResolver):
    """A DNS resolver that drops private addresses, unless they are in `allow`.

    The client connects to the addresses that were checked here, which prevents DNS rebinding.
    """

    def __init__(self, allow: Collection[str], resolver: AbstractResolver | None = None) -> None:
        self._allowed = {_host_and_port(entry.strip()) for entry in allow if entry.strip()}
        self._resolver = resolver or ThreadedResolver()

    def check_literal(self, host: str, port: int | None) -> None:
        """Reject a host that is a private IP literal, since aiohttp does not resolve those."""
        if literal_address(host) and not self._permits(host, host, port):
            raise _private_address_error(host)

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        answers = await self._resolver.resolve(host, port, family)
        permitted = [answer for answer in answers if self._permits(host, answer["host"], port)]
        if not permitted:
            raise _private_address_error(host)
        return permitted

    async def close(self) -> None:
        await self._resolver.close()

    def _permits(self, host: str, answer: str, port: int | None) -> bool:
        names = (_canonical(host), _canonical(answer))
        if any((name, each) in self._allowed for name in names for each in (port, None)):
            return True
        address = literal_address(answer)
        return address is not None and is_public(address)


def _canonical(host: str) -> str:
    return str(literal_address(host) or host.lower().rstrip("."))


def _host_and_port(entry: str) -> tuple[str, int | None]:
    if literal_address(entry):
        return _canonical(entry), None
    try:
        url = URL(entry if "://" in entry else f"http://{entry}")
        if url.raw_host and url.path == "/":
            return _canonical(url.raw_host), url.explicit_port
    except ValueError:
        pass
    raise SetupError("MYNEWS_FETCH_ALLOW takes hosts, such as nas.local or 192.168.1.5:8080")


def _private_address_error(host: str) -> FetchError:
    return FetchError(
        f"{host} is a private address; to fetch from it, add {host} to MYNEWS_FETCH_ALLOW"
    )


def web_url(address: str, base: URL | None = None) -> URL:
    """The address with its path and query as written, since a signature may cover their bytes.

    Only characters that a request cannot hold are escaped.

    >>> str(web_url("https://Café.example/a%2fb%7E/é?to=%2F+ %3a#top"))
    'https://xn--caf-dma.example/a%2fb%7E/%C3%A9?to=%2F+%20%3a'
    """
    try:
        parts = urlsplit(address)
        url = URL.build(
            scheme=parts.scheme,
            authority=URL(address).raw_authority,
            path=_escaped(parts.path),
            query_string=_escaped(parts.query),
            encoded=True,
        )
        url = base.join(url) if base else url
        if url.scheme in ("http", "https") and url.host and url.port:
            return url
    except ValueError:
        pass
    subject = f"the address that {base.host} redirects to" if base else "the address"
    raise FetchError(f"{subject} is not a valid http(s) address")


def same_server(before: URL, after: URL) -> bool:
    """Whether a redirect keeps its scheme, host and port, or goes from http to https on its host.

    >>> same_server(URL("http://a.example"), URL("https://a.example"))
    True
    >>> same_server(URL("https://a.example"), URL("http://a.example"))
    False
    """
    upgraded = (before.scheme, after.scheme) == ("http", "https")
    unchanged = (before.scheme, before.port) == (after.scheme, after.port)
    return before.raw_host == after.raw_host and (upgraded or unchanged)


def _escaped(part: str) -> str:
    return quote(part, safe=_SENT_AS_WRITTEN, errors="surrogateescape")
