"""Storing the outcome of one poll of one feed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from http import HTTPStatus

from sqlalchemy import Connection

from mynews.domain.feeds import Entry, FeedDocument
from mynews.engine.documents import Seconds
from mynews.errors import MyNewsError
from mynews.service.intake import schedule
from mynews.sources.fetch import Fetched, FetchError
from mynews.sources.links import is_private
from mynews.store import entries, feeds
from mynews.store.feeds import Feed


@dataclass(frozen=True, slots=True)
class Poll:
    fetched: Fetched
    digest: int | None
    document: FeedDocument | None
    """None when the feed has not changed."""


def store_poll(db: Connection, feed: Feed, poll: Poll, now: Seconds) -> tuple[list[str], list[str]]:
    """Store the entries and, in the same transaction, the validators that vouch for them."""
    added: list[str] = []
    updated: list[str] = []
    if not feeds.find(db, feed.url):  # its only reader was erased while it was being fetched
        return added, updated
    if document := poll.document:
        labelled = _labelled(document.entries, feed, feeds.folders(db, feed.number))
        added, updated = entries.merge(db, feed.scope, labelled, now)
        quiet = schedule.is_quiet(document.entries, feed.interval)
        feeds.change(db, feed.number, title=document.title, site_url=document.site_url, quiet=quiet)
    fetched = poll.fetched
    interval = schedule.next_interval(feed.interval, had_news=bool(added))
    feeds.change(
        db,
        feed.number,
        etag=fetched.etag,
        last_modified=fetched.last_modified,
        digest=poll.digest,
        interval=interval,
        due=now + schedule.jittered(interval),
        succeeded=now,
        started=feed.started or now,
        failures=0,
        error="",
    )
    # Only a move that keeps the feed as private as it was: its articles were stored that way.
    if fetched.moved_to and is_private(fetched.moved_to) == feed.private:
        feeds.move(db, feed, fetched.moved_to)
    return added, updated


def store_failure(db: Connection, feed: Feed, error: MyNewsError, now: Seconds) -> None:
    failures = feed.failures + 1
    due: Seconds | None = now + schedule.jittered(schedule.back_off(failures))
    if isinstance(error, FetchError):
        if error.status == HTTPStatus.GONE:
            due = None
        if error.retry_after:
            feeds.pause_host(db, feed.host, now + schedule.jittered(error.retry_after))
    feeds.change(db, feed.number, failures=failures, error=str(error), due=due)


def _labelled(given: Sequence[Entry], feed: Feed, folders: list[str]) -> list[Entry]:
    """Add the folders as evidence of the category, and a source where the feed names none."""
    labelled = []
    for entry in given:
        article = entry.article
        if folders or not article.source:
            source = article.source or feed.host
            article = replace(article, source=source, tags=(*article.tags, *folders))
        labelled.append(Entry(entry.key, entry.link, article))
    return labelled
