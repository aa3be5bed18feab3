"""Subscribing by an address that may be a feed's or a site's."""

import asyncio
from dataclasses import replace
from datetime import datetime

from mynews.domain.feeds import Outline
from mynews.errors import InputError
from mynews.service.install import Install
from mynews.service.intake import subscribe
from mynews.service.intake.polls import Poll, store_poll
from mynews.service.intake.refresh import parsed, poll
from mynews.sources.fetch import Fetcher, FetchError
from mynews.sources.links import is_private, redact
from mynews.sources.pages import discover_feeds
from mynews.store import feeds, subscriptions
from mynews.store.subscriptions import Subscription

MOST_CANDIDATES = 5


def add_feed(install: Install, user: str, outline: Outline, at: datetime) -> Subscription:
    """Find the feed at an address, subscribe to it, and store its articles."""
    typed = subscribe.address(outline.url)
    try:
        url, first = asyncio.run(_find(install, typed))
    except (FetchError, InputError) as error:
        raise InputError(f"{redact(typed)}: {error}") from error
    with install.database.write() as db:
        # A feed that has moved may be here already, under its new address.
        feed = feeds.find(db, url) or feeds.find(db, first.fetched.moved_to)
        feed = feed or feeds.ensure(db, url, is_private(url) or is_private(typed))
        subscriptions.add(db, user, feed.number, replace(outline, url=url), at)
        store_poll(db, feed, first, at.timestamp())
    return subscribe.subscription(install, user, feed.number)


async def _find(install: Install, url: str) -> tuple[str, Poll]:
    async with Fetcher(install.settings.fetch_allow) as fetcher:
        page = await fetcher.get(url)
        try:
            return url, await parsed(page)
        except InputError as not_a_feed:
            for candidate in discover_feeds(page.body or b"", page.url)[:MOST_CANDIDATES]:
                try:
                    return candidate, await poll(fetcher, candidate)
                except (FetchError, InputError):
                    continue
            raise not_a_feed from None
