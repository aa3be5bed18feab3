"""Bringing feeds, stars and read state from another reader. No article's link is fetched."""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from sqlalchemy import Connection

from mynews.domain.events import Event, EventType
from mynews.errors import AccessError, InputError
from mynews.service.install import Install
from mynews.service.intake import subscribe
from mynews.sources.exports import Export, Saved, fetch_miniflux, read_export
from mynews.sources.fetch import Fetcher, FetchError
from mynews.store import accounts, articles, imports, log, marks
from mynews.store.accounts import Account
from mynews.store.hashes import short_id
from mynews.store.visibility import shelf_of

READ_WEIGHT = 0.2
"""Most readers mark whatever was scrolled past as read, so it teaches far less than a star."""
TEACHING_READS = 2_000
"""Earlier reads are only marked as read, or they would hold up the first edition."""
BATCH = 500


@dataclass(slots=True)
class Imported:
    """How many were new."""

    feeds: int = 0
    stars: int = 0
    reads: int = 0
    problems: list[str] = field(default_factory=list)


def import_file(install: Install, user: str, data: bytes, at: datetime) -> Imported:
    """Import another reader's export: JSON, OPML, or a zip of them."""
    return _import(install, user, lambda: read_export(data), at)


def import_miniflux(
    install: Install, user: str, address: str, token: str, at: datetime
) -> Imported:
    """Import from a running Miniflux. The token is not kept."""

    async def fetch() -> Export:
        async with Fetcher(install.settings.fetch_allow) as fetcher:
            return await fetch_miniflux(fetcher, subscribe.address(address), token)

    try:
        return _import(install, user, lambda: asyncio.run(fetch()), at)
    except FetchError as error:
        raise InputError(f"Miniflux could not be read: {error}") from error


def _import(install: Install, user: str, read: Callable[[], Export], at: datetime) -> Imported:
    with install.database.read() as db:
        owner = accounts.find(db, user)
    export = read()
    with install.database.read() as db:
        _require_still_there(db, owner)
    feeds, problems = subscribe.subscribe_usable(install, user, export.feeds, at)
    imported = Imported(feeds, problems=export.problems + problems)
    marked = [entry for entry in export.entries if entry.read or entry.starred]
    # A link that several entries share, such as a site's front page, identifies none of them.
    uses = Counter(entry.link for entry in marked)
    marked = [entry if uses[entry.link] == 1 else replace(entry, link="") for entry in marked]
    marked.sort(key=lambda entry: entry.article.published or at)
    earlier = len(marked) - TEACHING_READS
    weighted = [(entry, 0 if n < earlier else READ_WEIGHT) for n, entry in enumerate(marked)]
    with install.database.read() as db:
        known = imports.known(db, user) if marked else {}
    for start in range(0, len(marked), BATCH):
        with install.database.write() as db:
            _require_still_there(db, owner)
            for event in _store(db, user, weighted[start : start + BATCH], known, at):
                imported.stars += event.type == EventType.STAR
                imported.reads += event.type == EventType.READ
    return imported


def _require_still_there(db: Connection, owner: Account | None) -> None:
    """An import can take minutes, and must leave nothing behind an account deleted meanwhile."""
    if owner and not accounts.find(db, owner.user):
        raise AccessError("This account has been deleted.")


def _store(
    db: Connection,
    user: str,
    entries: Sequence[tuple[Saved, float]],
    known: dict[str, str],
    at: datetime,
) -> list[Event]:
    """Mark the reader's own copy of each entry, or else shelve one that only they can see."""
    shelved, events, by_link = [], [], {}
    for entry, weight in entries:
        article = entry.article
        key = short_id(entry.link or (article.url, article.title, article.published))
        if (id := known.get(entry.link)) is None:
            id = short_id(shelf_of(user), key)
            published = article.published and min(article.published, at)
            shelved.append(replace(article, id=id, published=published))
        if entry.link:
            by_link[entry.link] = id
        # With an id, an event counts once however often the file is imported.
        event = Event(user, id, min(article.published or at, at))
        if entry.read:
            events.append(replace(event, id=f"imported read {key}", weight=weight))
        if entry.starred:
            events.append(replace(event, id=f"imported star {key}", type=EventType.STAR))
    articles.put(db, shelved, at.timestamp(), shelf_of(user), public=False)
    imports.remember(db, user, by_link)
    new = log.append_events(db, events)
    marks.apply(db, new)
    return new
