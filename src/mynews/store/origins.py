"""An origin is a string that names where a text came from: a feed, a saved feed or a user."""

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


def of_saved_feed(id: str) -> str:
    return f"{_SAVED}{id}"


def is_public(origin: str) -> bool:
    return origin.startswith(_SAVED)


def of_user(user: str) -> str:
    """The origin of a user's private articles and texts: imports, descriptions and full texts."""
    return f"user:{user}"


def is_feed(origin: ColumnElement[str]) -> ColumnElement[bool]:
    return origin.startswith(_FEED)


def is_saved_feed(origin: ColumnElement[str]) -> ColumnElement[bool]:
    return origin.startswith(_SAVED)


def available_to(origin: ColumnElement[str], user: str | None) -> ColumnElement[bool]:
    """Whether the origin is public, or is a feed that the user follows or has followed."""
    theirs = select(OF_SUBSCRIPTION).where(subscriptions.c.user == user).correlate(None)
    return or_(origin == "", is_saved_feed(origin), origin.in_(theirs))


def superseded_by(
    db: Connection, origin: str, conflicts: Sequence[tuple[Row[*tuple[Any, ...]], Article]]
) -> set[str]:
    """The ids of the stored articles whose main text should be replaced by `origin`'s version.

    The publisher's own feed wins over an aggregator's, unless the aggregator has a longer body, as
    a full-text service does. Otherwise a text over twice as long wins. The publisher is identified
    by the stored link, because an entry can change its own link.
    """
    named = {origin, *(row.origin for row, _ in conflicts)} if conflicts else set()
    ids = [int(name.removeprefix(_FEED)) for name in named if name.startswith(_FEED)]
    hosts = {of_feed(id): host for id, host in rows_for(db, _HOSTS, ids)}
    superseded = set()
    for row, offered in conflicts:
        if {origin, row.origin} <= hosts.keys():
            new, old = (is_publisher(hosts[name], row.url) for name in (origin, row.origin))
            is_fuller = len(offered.body or offered.summary) > 2 * len(row.body or row.summary)
            is_publishers = new and not old and len(offered.body) >= len(row.body)
            if is_publishers or (is_fuller and new == old):
                superseded.add(row.id)
    return superseded


def is_publisher(host: str, link: str) -> bool:
    """Whether a feed's host is the link's site, or a subdomain of it.

    >>> is_publisher("feeds.harbour.example", "https://www.harbour.example/strike")
    True
    >>> is_publisher("notharbour.example", "https://harbour.example/strike")
    False
    """
    site = re.split("[/?#]", link.partition("://")[2])[0].lower().removeprefix("www.")
    return f".{host}".endswith(f".{site}")
