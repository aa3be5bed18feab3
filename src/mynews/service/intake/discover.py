"""Subscribing by an address that may be a feed's or a site's."""

import asyncio
from dataclasses import replace
from datetime import datetime

from sqlalchemy import Connection

from mynews.domain.feeds import Outline
from mynews.errors import AccessError, InputError
from mynews.service.install import Install
from mynews.service.intake import subscribe
from mynews.service.intake.polls import Poll, move, store_poll
from mynews.service.intake.refresh import parsed, poll
from mynews.sources.fetch import Fetcher, FetchError
from mynews.sources.links import is_private, redact
from mynews.sources.pages import discover_feeds
from mynews.sources.parsers import in_worker
from mynews.store import accounts, feeds, subscriptions
from mynews.store.feeds import Feed
from mynews.store.subscriptions import Subscription

MOST_CANDIDATES = 5


def add_feed(
    install: Install, user: str, outline: Outline, at: datetime
) -> tuple[Subscription, bool]:
    """Find the feed at an address, subscribe and store its articles. Also say if it is new."""
    with install.database.read() as db:
        owner = accounts.find(db, user)
    typed = subscribe.address(outline.url)
    url, first = _found(install, typed)
    with install.database.write() as db:
        if owner and not accounts.find(db, user):
            raise AccessError("This account has been deleted.")
        feed = _feed_at(db, url, first, typed)
        is_new = subscribe.follow(db, user, replace(outline, url=feed.url), at)
        store_poll(db, feed, first, at.timestamp())
    return subscribe.subscription_at(install, user, feed.url), is_new


def change_address(
    install: Install, user: str, number: int, typed: str, at: datetime
) -> Subscription:
    """Follow a feed at another address, keeping its articles, marks and settings."""
    subscribe.subscription(install, user, number)
    typed = subscribe.address(typed)
    url, first = _found(install, typed)
    with install.database.write() as db:
        own, feed = subscribe.require(db, user, number), _feed_at(db, url, first, typed)
        if feed.id == own.feed.id:
            store_poll(db, feed, first, at.timestamp())
        else:
            subscriptions.remove_aliases(db, own)
            move(db, [own], feed, first, at.timestamp())
    return subscribe.subscription_at(install, user, feed.url)


def _feed_at(db: Connection, url: str, first: Poll, typed: str) -> Feed:
    # A feed that has moved may be here already, under its new address.
    known = feeds.find(db, url) or feeds.find(db, first.fetched.moved_to)
    return known or feeds.ensure(db, url, is_private(url) or is_private(typed))


def _found(install: Install, typed: str) -> tuple[str, Poll]:
    try:
        return asyncio.run(_find(install, typed))
    except (FetchError, InputError) as error:
        raise InputError(f"{redact(typed)}: {error}") from error


async def _find(install: Install, url: str) -> tuple[str, Poll]:
    async with Fetcher(install.settings.fetch_allow) as fetcher:
        page = await fetcher.get(url)
        try:
            return url, await parsed(page)
        except InputError as not_a_feed:
            candidates = await in_worker(discover_feeds, page.body or b"", page.url)
            for candidate in candidates[:MOST_CANDIDATES]:
                try:
                    return candidate, await poll(fetcher, candidate)
                except (FetchError, InputError):
                    continue
            raise not_a_feed from None
