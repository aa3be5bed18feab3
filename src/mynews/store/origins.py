"""Which of the feeds that carry an article gives it its text."""

import re
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, select

from mynews.domain.articles import Article
from mynews.store.database import VALUES, rows_for
from mynews.store.tables import feeds

_FEED = "feed:"
_HOSTS = select(feeds.c.number, feeds.c.host).where(feeds.c.number.in_(VALUES))


def of_feed(number: int) -> str:
    return f"{_FEED}{number}"


def ceded_to(
    db: Connection, origin: str, rivals: Sequence[tuple[Row[*tuple[Any, ...]], Article]]
) -> set[str]:
    """The ids of the stored rows whose text should give way to the version that `origin` has.

    A publisher's own feed displaces an aggregator's, unless that has more of the body, as a
    full-text service does. The stored link decides, since an entry can change its own.
    """
    named = {origin, *(row.origin for row, _ in rivals)} if rivals else set()
    numbers = [int(name.removeprefix(_FEED)) for name in named if name.startswith(_FEED)]
    hosts = {of_feed(number): host for number, host in rows_for(db, _HOSTS, numbers)}
    return {
        row.id
        for row, offered in rivals
        if {origin, row.origin} <= hosts.keys()
        and publishes(hosts[origin], row.url)
        and not publishes(hosts[row.origin], row.url)
        and len(offered.body) >= len(row.body)
    }


def publishes(host: str, link: str) -> bool:
    """Whether a feed's host is the link's site, or lies beneath it.

    >>> publishes("feeds.harbour.example", "https://www.harbour.example/strike")
    True
    >>> publishes("notharbour.example", "https://harbour.example/strike")
    False
    """
    site = re.split("[/?#]", link.partition("://")[2])[0].lower().removeprefix("www.")
    return f".{host}".endswith(f".{site}")
