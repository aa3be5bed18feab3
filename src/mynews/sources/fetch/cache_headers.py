"""How long a response stays fresh, according to its cache headers (RFC 9111, section 4.2)."""

import re
import time

from aiohttp import ClientResponse

from mynews.sources.times import time_or_none

_MAX_AGE = re.compile(r'(?<![\w-])max-age\s*=\s*"?([0-9]+)')
_NOT_CACHED = re.compile(r"(?<![\w-])no-(?:cache|store)(?!\s*=)")
_LONGEST = 2.0**31  # section 1.2.2


def fresh_for(response: ClientResponse) -> float:
    """The freshness lifetime in seconds, minus the response's Age."""
    age = response.headers.get("Age", "").strip()
    return max(_lifetime(response) - (float(age) if age.isdecimal() else 0.0), 0.0)


def _lifetime(response: ClientResponse) -> float:
    directives = ",".join(response.headers.getall("Cache-Control", ())).lower()
    if _NOT_CACHED.search(directives):
        return 0.0
    if max_age := _MAX_AGE.search(directives):
        return min(float(max_age[1]), _LONGEST)
    expires = time_or_none(response.headers["Expires"]) if "Expires" in response.headers else None
    if expires is None:
        return 0.0
    # Both times are by the server's clock, which may differ from ours.
    sent = time_or_none(response.headers.get("Date", ""))
    return expires.timestamp() - (sent.timestamp() if sent else time.time())
