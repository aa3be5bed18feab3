"""Feed discovery: subscribing by the address of a feed, or of a site that links to one."""

import asyncio
from dataclasses import replace
from datetime import datetime

from sqlalchemy import Connection

from mynews.domain.feeds import Outline
from mynews.errors import AccessError, InputError
from mynews.service.install import Install
from mynews.service.intake import subscribe
from mynews.service.intake.polls import Poll, move, store_poll
from mynews.service.intake.refresh import parse_response, poll
from mynews.sources.fetch import Fetcher, FetchError
from mynews.sources.links import is_private, redact
from mynews.sources.pages import discover_feeds
from mynews.sources.parser_pool import in_worker
from mynews.store import accounts, feeds, subscriptions
from mynews.store.feeds import Feed
from mynews.store.subscriptions import Subscription

MOST_CANDIDATES = 5


def add_feed(
    install: Install, user: str, outline: Outline, at: datetime
) -> tuple[Subscription, bool]:
    """Find the feed at an address, subscribe and store its articles.

    Return the subscription, and whether it is new.
    """
    with install.database.read() as db:
        owner = accounts.find(db, user)
    typed = subscribe.normalise_url(outline.url)
    url, first_poll = _discover(install, typed)
    with install.database.write() as db:
        if owner and not accounts.find(db, user):
            raise AccessError("This account has been deleted.")
        feed = _feed_at(db, url, first_poll, typed)
        is_new = subscribe.add_subscription(db, user, replace(outline, url=feed.url), at)
        store_poll(db, feed, first_poll, at.timestamp())
    return subscribe.subscription_at(install, user, feed.url), is_new


def change_address(
    install: Install, user: str, number: int, typed: str, at: datetime
) -> Subscription:
    """Follow a feed at another address, keeping its articles, marks and settings."""
    if subscribe.subscription(install, user, number).feed.is_newsletter:
        raise InputError("A newsletter comes from your mailbox, so it has no address to change.")
    typed = subscribe.normalise_url(typed)
    url, first_poll = _discover(install, typed)
    with install.database.write() as db:
        sub, feed = subscribe.require(db, user, number), _feed_at(db, url, first_poll, typed)
        if feed.id == sub.feed.id:
            store_poll(db, feed, first_poll, at.timestamp())
        else:
            subscriptions.remove_aliases(db, sub)
            move(db, [sub], feed, first_poll, at.timestamp())
    return subscribe.subscription_at(install, user, feed.url)


def _feed_at(db: Connection, url: str, first_poll: Poll, typed: str) -> Feed:
    # A feed that redirects may already be stored under its new address.
    known = feeds.find(db, url) or feeds.find(db, first_poll.fetched.moved_to)
    return known or feeds.ensure(db, url, is_private(url) or is_private(typed))


def _discover(install: Install, typed: str) -> tuple[str, Poll]:
    try:
        return asyncio.run(_fetch_feed(install, typed))
    except (FetchError, InputError) as error:
        raise InputError(f"{redact(typed)}: {error}") from error


async def _fetch_feed(install: Install, url: str) -> tuple[str, Poll]:
    async with Fetcher(install.settings.fetch_allow) as fetcher:
        page = await fetcher.get(url)
        try:
            return url, await parse_response(page)
        except InputError as not_a_feed:
            candidates = await in_worker(discover_feeds, page.body or b"", page.url)
            for candidate in candidates[:MOST_CANDIDATES]:
                try:
                    return candidate, await poll(fetcher, candidate)
                except (FetchError, InputError):
                    continue
            raise not_a_feed from None
