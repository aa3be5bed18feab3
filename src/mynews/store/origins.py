"""Origins name where a text came from: a feed, a saved feed, or one reader."""

import re
from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Text, cast, or_, select

from mynews.domain.articles import Article
from mynews.store.database import VALUES, rows_for
from mynews.store.tables import feeds, subscriptions

_FEED = "feed:"
_SAVED = "saved:"
_HOSTS = select(feeds.c.id, feeds.c.host).where(feeds.c.id.in_(VALUES))
OF_SUBSCRIPTION = _FEED + cast(subscriptions.c.feed, Text)


def of_feed(id: int) -> str:
    return f"{_FEED}{id}"


def of_saved(id: str) -> str:
    return f"{_SAVED}{id}"


def is_feed(origin: ColumnElement[str]) -> ColumnElement[bool]:
    return origin.startswith(_FEED)


def is_saved(origin: ColumnElement[str]) -> ColumnElement[bool]:
    return origin.startswith(_SAVED)


def reaches(origin: ColumnElement[str], user: str | None) -> ColumnElement[bool]:
    """Whether it is public, or is a feed that the user follows or has followed."""
    theirs = select(OF_SUBSCRIPTION).where(subscriptions.c.user == user).correlate(None)
    return or_(origin == "", is_saved(origin), origin.in_(theirs))


def ceded_to(
    db: Connection, origin: str, rivals: Sequence[tuple[Row[*tuple[Any, ...]], Article]]
) -> set[str]:
    """The ids of the stored rows whose text should give way to the version that `origin` has.

    A publisher's own feed displaces an aggregator's, unless that has more of the body, as a
    full-text service does. Otherwise a much fuller text wins. The stored link decides, since an
    entry can change its own.
    """
    named = {origin, *(row.origin for row, _ in rivals)} if rivals else set()
    ids = [int(name.removeprefix(_FEED)) for name in named if name.startswith(_FEED)]
    hosts = {of_feed(id): host for id, host in rows_for(db, _HOSTS, ids)}
    ceded = set()
    for row, offered in rivals:
        if {origin, row.origin} <= hosts.keys():
            new, old = (publishes(hosts[name], row.url) for name in (origin, row.origin))
            is_fuller = len(offered.body or offered.summary) > 2 * len(row.body or row.summary)
            is_publishers = new and not old and len(offered.body) >= len(row.body)
            if is_publishers or (is_fuller and new == old):
                ceded.add(row.id)
    return ceded


def publishes(host: str, link: str) -> bool:
    """Whether a feed's host is the link's site, or lies beneath it.

    >>> publishes("feeds.harbour.example", "https://www.harbour.example/strike")
    True
    >>> publishes("notharbour.example", "https://harbour.example/strike")
    False
    """
    site = re.split("[/?#]", link.partition("://")[2])[0].lower().removeprefix("www.")
    return f".{host}".endswith(f".{site}")
