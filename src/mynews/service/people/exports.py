"""All that is stored about a user, as JSON that is read from the database a page at a time."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

import msgspec

from mynews.domain.articles import Article
from mynews.domain.events import Action
from mynews.domain.times import iso, now
from mynews.service import recommend
from mynews.service.install import Install
from mynews.service.records import (
    Record,
    article_record,
    event_record,
    interest_record,
    subscription_record,
)
from mynews.store import (
    accounts,
    articles,
    experiment_counts,
    log,
    mailboxes,
    recipients,
    subscriptions,
    user_articles,
)
from mynews.store.log import Kind

ENTRIES_AT_ONCE = 1_000
ARTICLES_AT_ONCE = 100
CHUNK_BYTES = 64 * 1024


def export(install: Install, user: str) -> Iterator[bytes]:
    """With the articles that they read, starred or rated."""
    record = _record(install, user, now(), public=False)
    return _json(record | {"articles": map(article_record, _articles(install, user, user))})


def export_for_key(install: Install, user: str, *, public: bool) -> Iterator[bytes] | None:
    """`export` for an API key, without articles that are not yet published.

    With `public` it is None for a user with private data, since a partial export would mislead.
    """
    record = _record(install, user, at := now(), public=public)
    with install.database.read() as db:
        if public and accounts.has_private_data(db, user):
            return None
    found = _articles(install, user, None if public else user)
    published = (article for article in found if (article.published or at) <= at)
    return _json(record | {"articles": map(article_record, published)})


def _record(install: Install, user: str, at: datetime, *, public: bool) -> Record:
    """The events and actions are iterators, which end at the log's present end."""
    with install.database.read() as db:
        head = log.head(db)
        feeds = subscriptions.of(db, user)
        account = accounts.find(db, user)
        recipient, mailbox = recipients.find(db, user), mailboxes.find(db, user)
        counts = experiment_counts.of_user(db, user)
    return {
        "user": user,
        "preferences": account.preferences if account else {},
        "subscriptions": [subscription_record(sub) for sub in feeds],
        "events": map(event_record, _logged(install, user, Kind.EVENT, head)),
        "actions": map(_action_record, _logged(install, user, Kind.ACTION, head)),
        "profile": interest_record(recommend.profile(install, user, at, public=public)),
        **({"experiments": counts} if counts else {}),
        **({"mail_address": recipient.address} if recipient else {}),
        **({"mailbox": mailbox.description} if mailbox else {}),
    }


def _action_record(action: Action) -> Record:
    return {
        "type": action.type,
        "target": action.target,
        "detail": action.detail,
        "at": iso(action.at),
    }


def _logged(install: Install, user: str, kind: Kind, until: int) -> Iterator[Any]:
    """No connection is held between pages, since a download may take any time."""
    after = 0
    while after < until:
        with install.database.read() as db:
            entries = log.of_user(db, user, [kind], after, ENTRIES_AT_ONCE)
        yield from (entry.content for entry in entries if entry.number <= until)
        after = entries[-1].number if entries else until


def _articles(install: Install, user: str, viewer: str | None) -> Iterator[Article]:
    """Those that the user has acted on, and that the viewer may see."""
    for ids in _pages_of_ids(install, user):
        with install.database.read() as db:
            found = articles.find_visible(db, viewer, ids)
        yield from (found[id] for id in ids if id in found)


def _pages_of_ids(install: Install, user: str) -> Iterator[list[str]]:
    for page_of in (user_articles.marked, user_articles.only_named):
        after = ""
        while True:
            with install.database.read() as db:
                ids = page_of(db, user, after, ARTICLES_AT_ONCE)
            if not ids:
                break
            yield ids
            after = ids[-1]


def _json(record: Record) -> Iterator[bytes]:
    """A JSON object in chunks. A value that is an iterator becomes an array."""
    chunk = bytearray()
    for piece in _pieces(record):
        chunk += piece
        if len(chunk) >= CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)


def _pieces(record: Record) -> Iterable[bytes]:
    encode = msgspec.json.encode
    for place, (name, value) in enumerate(record.items()):
        yield (b"," if place else b"{") + encode(name) + b":"
        if isinstance(value, Iterator):
            yield b"["
            yield from (b"," * bool(index) + encode(each) for index, each in enumerate(value))
            yield b"]"
        else:
            yield encode(value)
    yield b"}\n"
