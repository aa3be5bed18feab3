"""Each sender of newsletters is a private feed of one reader."""

import secrets
from datetime import datetime
from urllib.parse import quote

from sqlalchemy import Connection

from mynews.domain.feeds import FeedDocument
from mynews.errors import NotFoundError
from mynews.service.install import Install
from mynews.service.intake.polls import Poll, store_poll
from mynews.sources.fetch import Fetched
from mynews.sources.mail.messages import Issue
from mynews.store import feeds, subscriptions
from mynews.store.merging import Merged
from mynews.store.subscriptions import Subscription

FOLDER = "Newsletters"


def store_issue(db: Connection, user: str, issue: Issue, at: datetime) -> Merged | None:
    """Add an issue to its sender's feed, unless the reader has stopped following that."""
    sub = _subscription(db, user, issue.sender, at)
    if not sub.active:
        return None
    poll = Poll(Fetched(b"", sub.feed.url), None, FeedDocument(issue.name, "", (issue.entry,)))
    return store_poll(db, sub.feed, poll, at.timestamp())


def unfollowed(install: Install, user: str) -> list[Subscription]:
    with install.database.read() as db:
        return _unfollowed(db, user)


def follow_again(install: Install, user: str, number: int, at: datetime) -> None:
    with install.database.write() as db:
        if not (ended := [sub for sub in _unfollowed(db, user) if sub.number == number]):
            raise NotFoundError("There is no such newsletter.")
        subscriptions.add(db, user, ended[0].feed.id, at)
        subscriptions.change(db, ended[0].id, folders=[FOLDER], started=at.timestamp())


def _unfollowed(db: Connection, user: str) -> list[Subscription]:
    every = subscriptions.including_ended(db, user)
    return [sub for sub in every if sub.feed.is_newsletter and not sub.active]


def _subscription(db: Connection, user: str, sender: str, at: datetime) -> Subscription:
    """The feed's address is random, so that no two readers share it. An alias finds it again."""
    alias = f"{feeds.NEWSLETTER}mail/{quote(sender, safe='@+')}"
    if known := subscriptions.by_url(db, user, alias):
        return known
    feed = feeds.ensure(db, f"{alias}/{secrets.token_hex(7)}", private=True)
    feeds.change(db, feed.id, host=sender)
    sub = subscriptions.add(db, user, feed.id, at)
    subscriptions.change(db, sub.id, folders=[FOLDER])
    subscriptions.add_alias(db, sub, alias)
    return sub
