"""Rate limits on failed logins, set so that an attacker cannot lock the owner out for long."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import IPv6Address, ip_address
from math import ceil
from typing import NamedTuple

from mynews.domain.times import Seconds
from mynews.errors import ThrottledError


class FailureLimit(NamedTuple):
    failures: int
    within: Seconds


FOR_NAME_FROM_ADDRESS = FailureLimit(5, 300)
FROM_ADDRESS = FailureLimit(30, 300)
FOR_NAME = FailureLimit(20, 60)
"""From all addresses together, other than those from which the owner has logged in."""

Key = tuple[str | None, str | None]


class Throttle:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._expiries: dict[Key, list[Seconds]] = {}
        """For a name, an address or both, when each recent failure expires."""
        self._succeeded: set[Key] = set()
        # Each Argon2 check takes 64 MB.
        self._checks = threading.Semaphore(2)

    @contextmanager
    def attempt(self, name: str, address: str, now: Seconds) -> Iterator[None]:
        """Count a failure, and remove it if the block succeeds. Parallel guesses thus count too."""
        both = name, _network(address)
        limits: dict[Key, FailureLimit] = {
            both: FOR_NAME_FROM_ADDRESS,
            (None, both[1]): FROM_ADDRESS,
        }
        if both not in self._succeeded:
            limits[name, None] = FOR_NAME
        self._count_failure(limits, now)
        with self._checks:
            yield
        with self._lock:
            self._succeeded.add(both)
            for key in limits:
                self._expiries[key] = [] if key == both else self._expiries.get(key, [])[:-1]

    def _count_failure(self, limits: dict[Key, FailureLimit], now: Seconds) -> None:
        with self._lock:
            live = ((key, [t for t in times if t > now]) for key, times in self._expiries.items())
            self._expiries = {key: times for key, times in live if times}
            for key, limit in limits.items():
                if len(times := self._expiries.get(key, [])) >= limit.failures:
                    minutes = ceil((times[0] - now) / 60)
                    wait = "a minute" if minutes == 1 else f"{minutes} minutes"
                    raise ThrottledError(f"Too many wrong passwords. Try again in {wait}.")
            for key, limit in limits.items():
                self._expiries.setdefault(key, []).append(now + limit.within)


def _network(address: str) -> str:
    """One IPv6 subscriber has a whole /64 to choose addresses from.

    >>> _network("2001:db8::1") == _network("2001:db8::2"), _network("::ffff:192.0.2.1")
    (True, '192.0.2.1')
    """
    try:
        parsed = ip_address(address)
    except ValueError:
        return address
    if isinstance(parsed, IPv6Address):
        return str(parsed.ipv4_mapped or parsed.packed[:8].hex())
    return address
