"""Storing the result of one poll of one feed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from http import HTTPStatus

from sqlalchemy import Connection

from mynews.domain import times
from mynews.domain.feeds import Entry, FeedDocument
from mynews.domain.times import Seconds, moment
from mynews.errors import MyNewsError
from mynews.limits import FEED_ADDRESS_CHARACTERS
from mynews.service.intake import schedule
from mynews.sources.fetch import Fetched, FetchError
from mynews.store import clock, entries, feed_moves, feeds, merging, postings, subscriptions
from mynews.store.feeds import Feed
from mynews.store.merging import Merged
from mynews.store.subscriptions import Subscription

_NO_CHANGES = Merged([], [], [], [])


@dataclass(frozen=True, slots=True)
class Poll:
    fetched: Fetched
    digest: int | None
    document: FeedDocument | None
    """None when the feed has not changed."""


def store_poll(db: Connection, claimed: Feed, poll: Poll, at: Seconds) -> Merged:
    """Store what a poll found, and change the feed's address after a permanent redirect."""
    feed = feeds.get(db, claimed.id)
    if feed is None:  # its only reader was erased, or changed its address, during the fetch
        return _NO_CHANGES
    url = poll.fetched.moved_to
    if url in ("", feed.url) or len(url) > FEED_ADDRESS_CHARACTERS:
        return _store(db, feed, poll, at)
    subscribers = subscriptions.of_feed(db, feed.id)
    for sub in subscribers:
        subscriptions.add_alias(db, sub, feed.url)
    if (target := feeds.find(db, url)) and poll.document:
        return move(db, subscribers, target, poll, at)
    merged = _store(db, feed, poll, at)
    if target:  # merging into it needs the items, so fetch the whole feed next time
        feeds.change(db, feed.id, etag="", last_modified="", digest=None, due=0)
    else:
        feeds.set_address(db, feed.id, url)  # this leaves its `private` flag unchanged
    return merged


def move(
    db: Connection, moving: Sequence[Subscription], target: Feed, poll: Poll, at: Seconds
) -> Merged:
    """Store a poll of `target`, and move subscriptions to it without duplicating their articles."""
    assert poll.document is not None
    old = moving[0].feed
    given = _with_sources(poll.document.entries, target)
    recognised = entries.match(db, old.origin.name, given)
    had = recognised.unchanged | recognised.edited
    feed_moves.copy_entries(db, moving, target)
    starting = [sub for sub in moving if sub.active and sub.started is None]
    merged = _store(db, target, poll, at, starting)
    for sub in moving:
        if sub.active:
            feed_moves.replace_articles(db, sub, given, had, merged.ids, at)
        feed_moves.move_subscription(db, sub, target, moment(at))
    feeds.remove_if_unused(db, old.id)
    return merged


def store_failure(db: Connection, feed: Feed, error: MyNewsError, at: Seconds) -> None:
    failures = feed.failures + 1
    due: Seconds | None = at + schedule.jittered(schedule.back_off(failures))
    if isinstance(error, FetchError):
        if error.status == HTTPStatus.GONE:
            due = None
        if error.retry_after:
            feeds.pause_host(db, feed.host, at, at + schedule.jittered(error.retry_after))
    feeds.change(db, feed.id, failures=failures, error=str(error), due=due, polled=at, lease="")


def _store(
    db: Connection, feed: Feed, poll: Poll, at: Seconds, joining: Sequence[Subscription] = ()
) -> Merged:
    """Store the entries, and in the same transaction their ETag, Last-Modified and digest."""
    now = _time_of_arrival(db, at)
    clock.correct_feed_times(db, feed.id, feed.succeeded or now, now)
    subscribers = [sub for sub in (*subscriptions.of_feed(db, feed.id), *joining) if sub.active]
    starting = any(sub.started is None for sub in subscribers)
    merged, ttl = _NO_CHANGES, feed.ttl
    if document := poll.document:
        given = _with_sources(document.entries, feed)
        merged, ttl = merging.merge(db, feed.origin, given, now, starting), document.ttl
        if not starting:
            entries.trim(db, feed.origin.name, set(merged.ids), len(merged.new))
        for sub in subscribers:
            _post(db, sub, merged, now)
        quiet = schedule.is_quiet(document.entries, feed.interval)
        feed = feed._replace(title=document.title, site_url=document.site_url, quiet=quiet)
    fetched = poll.fetched
    interval = schedule.next_interval(feed.interval, had_news=bool(merged.new))
    # A reader who subscribed during the fetch still needs the items, so poll again at once.
    wait = 0 if starting and not document else max(interval, ttl, fetched.fresh_for)
    feeds.change(
        db,
        feed.id,
        etag=fetched.etag,
        last_modified=fetched.last_modified,
        digest=poll.digest,
        interval=interval,
        ttl=ttl,
        title=feed.title,
        site_url=feed.site_url,
        quiet=feed.quiet,
        due=at + schedule.jittered(wait),
        polled=at,
        succeeded=now,
        failures=0,
        error="",
        lease="",
    )
    return merged


def _post(db: Connection, sub: Subscription, merged: Merged, now: Seconds) -> None:
    if sub.started is None:
        ids = merged.ids
        subscriptions.change(db, sub.id, started=now)
    else:
        ids = merged.new + postings.missed(
            db, sub.id, sub.started, set(merged.ids).difference(merged.new)
        )
    postings.add(db, sub.id, ids, now, merged.added)


def _time_of_arrival(db: Connection, at: Seconds) -> Seconds:
    """Not before the trusted time, or a clock that is behind would make new articles old."""
    trusted = clock.record_reading(db)
    if at >= trusted:
        return at
    if times.now().timestamp() < trusted:
        return trusted
    return max(at, min(feeds.latest_success(db), trusted))  # `at` was given, as in a replay


def _with_sources(given: Sequence[Entry], feed: Feed) -> list[Entry]:
    """Use the feed's host as the source of entries that have none."""
    return [
        e if e.article.source else replace(e, article=replace(e.article, source=feed.host))
        for e in given
    ]
