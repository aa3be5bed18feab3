"""Keeps a feed's address from reaching into the network that MyNews runs in."""

import socket
from collections.abc import Collection
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from aiohttp.abc import AbstractResolver, ResolveResult
from aiohttp.resolver import ThreadedResolver
from yarl import URL

from mynews.errors import SetupError
from mynews.sources.fetch.errors import FetchError

Address = IPv4Address | IPv6Address

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
_PROTOCOL_ASSIGNMENTS = ip_network("192.0.0.0/24")  # global to Python before 3.11.10


def literal_address(host: str) -> Address | None:
    """The address that a host spells, in any form that the system would connect to.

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


class Guard(AbstractResolver):
    """A resolver that withholds private addresses.

    The client connects to the very answers checked here, so a name cannot pass the check and
    then point somewhere else.
    """

    def __init__(self, allow: Collection[str], resolver: AbstractResolver | None = None) -> None:
        self._allowed = {_host_and_port(entry.strip()) for entry in allow if entry.strip()}
        self._resolver = resolver or ThreadedResolver()

    def check_literal(self, host: str, port: int | None) -> None:
        """Refuse a host that is itself a private address, which the client never resolves."""
        if literal_address(host) and not self._permits(host, host, port):
            raise _refusal(host)

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        answers = await self._resolver.resolve(host, port, family)
        permitted = [answer for answer in answers if self._permits(host, answer["host"], port)]
        if not permitted:
            raise _refusal(host)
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


def _refusal(host: str) -> FetchError:
    return FetchError(
        f"{host} is a private address; to fetch from it, add {host} to MYNEWS_FETCH_ALLOW"
    )
