"""A reader's news as a syncing client keeps it: numbered entries in order of delivery.

A story of an edition is two entries, one in the edition's feed and one in its own. They are read
together, but a star is shown only on the one where it was set, so that apps list it once.
"""

import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from mynews.domain.articles import Article, Item
from mynews.domain.events import EventType
from mynews.domain.marks import Mark
from mynews.domain.selections import NO_FEED, Selection, StreamPlace
from mynews.domain.times import Seconds
from mynews.service.install import Install
from mynews.service.learning import backlog
from mynews.service.reading import (
    app_reads,
    browse,
    edition_feed,
    editions,
    exclusions,
    impressions,
    marking,
    stories,
)
from mynews.store import edition_entries, full_texts, listings, marks, streams
from mynews.store import editions as stored_editions
from mynews.store.edition_entries import StoredEntry
from mynews.store.full_texts import FullText

EDITION_FEED = 2_000_000_000


@dataclass(frozen=True, slots=True)
class SyncEntry:
    number: int
    feed: int
    time: Seconds
    delivered: Seconds
    """In an edition this follows the rank, as `time` does, since some clients sort by it."""
    article: Article
    mark: Mark
    item: Item | None = None
    """With `edition`, only for the stories of the current edition."""
    edition: int = 0


def places(
    install: Install,
    user: str,
    selection: Selection,
    after: StreamPlace | None,
    count: int,
    at: datetime,
) -> list[StreamPlace]:
    found = []
    if selection.feed in (None, EDITION_FEED) and selection.folder is None:
        found = [
            place
            for place in edition_feed.places(install, user, selection, at)
            if not after or (place > after if selection.oldest_first else place < after)
        ]
    if selection.feed != EDITION_FEED:
        found += _article_places(install, user, selection, after, count, at)
    return sorted(found, reverse=not selection.oldest_first)[:count]


def current_numbers(install: Install, user: str, at: datetime) -> list[int]:
    """Those of the current edition's entries, for a client that syncs no marks."""
    return list(edition_feed.numbered(editions.current(install, user, at)))


def entries(install: Install, user: str, numbers: Sequence[int], at: datetime) -> list[SyncEntry]:
    """Those that the reader may see, in the order asked. This sends any edition among them."""
    grouped = edition_feed.by_edition(numbers)
    own = grouped.pop(0, [])
    found = {entry.number: entry for entry in _edition_entries(install, user, grouped, at)}
    with install.database.read() as db:
        listed = listings.by_number(db, user, own)
        ids = [row.article.id for row in listed]
        marked, feeds = marks.of(db, user, ids), listings.feeds_of(db, user, ids)
        for article, number, time, delivered in listed:
            feed = feeds.get(article.id, [NO_FEED])[0]
            found[number] = SyncEntry(number, feed, time, delivered, article, marked[article.id])
        whole = full_texts.find(db, user, {entry.article.id for entry in found.values()})
        starred = edition_entries.starred(db, user)
    wanted = (found[number] for number in dict.fromkeys(numbers) if number in found)
    return [_with_star(_with_text(e, whole.get(e.article.id)), starred) for e in wanted]


def set_mark(
    install: Install, user: str, numbers: Sequence[int], type: EventType, held: bool, at: datetime
) -> None:
    """Mark entries as read or starred, or take that back. Unknown numbers are passed over."""
    grouped = edition_feed.by_edition(numbers)
    ids = {edition: _ids(install, user, edition, own) for edition, own in sorted(grouped.items())}
    if held and type == EventType.READ:
        app_reads.record(install, user, ids, at)
        return
    for edition, own in ids.items():
        if held:
            impressions.log_seen_down_to(install, user, edition, own, at)
            with install.database.write() as db:
                edition_entries.move_stars(db, user, own, grouped[edition], at.timestamp())
            marking.mark(install, user, own, at, type, edition=edition)
        elif type == EventType.READ:
            marking.undo(install, user, _read_through(install, user, edition, own), at, type)
        else:
            marking.undo(install, user, own, at, type)


def mark_all_read(
    install: Install, user: str, selection: Selection, before: datetime, at: datetime
) -> None:
    if selection.feed != EDITION_FEED:
        unread = replace(selection, unread=True, arrived_before=before.timestamp())
        found = _article_places(install, user, unread, None, sys.maxsize, at)
        marking.mark_numbers_read(install, user, [place.number for place in found], at)
    elif edition := editions.last_shown(install, user):  # a newer one has not been seen
        ranked = edition_feed.entries_of(edition, edition.stored.made)
        seen = [e.article for e in ranked if edition_feed.time_of(e) <= before.timestamp()]
        marking.mark_read(install, user, seen, at)


def has_articles_without_feed(install: Install, user: str) -> bool:
    """Whether any entry belongs to `NO_FEED`, which clients must then be given as a feed."""
    with install.database.read() as db:
        return listings.has_feedless_articles(db, user)


def _article_places(
    install: Install,
    user: str,
    selection: Selection,
    after: StreamPlace | None,
    count: int,
    at: datetime,
) -> list[StreamPlace]:
    feeds = browse.feeds_in(install, user, selection)
    if selection.unread and not (selection.starred or selection.unstarred or selection.read):
        unread = backlog.until(install.backlogs.of(user), at.timestamp())
        return backlog.by_delivery(unread, selection, feeds, after, count)
    with install.database.read() as db:
        return streams.places(db, user, selection, feeds, after, count, at.timestamp())


def _edition_entries(
    install: Install, user: str, numbers: Mapping[int, list[int]], at: datetime
) -> Iterator[SyncEntry]:
    if not numbers:
        return
    with install.database.read() as db:
        given = edition_entries.find(db, user, [n for own in numbers.values() for n in own])
        articles = listings.by_id(db, user, {entry.article for entry in given.values()})
        latest = {stored.number for stored in stored_editions.latest(db, user)}
    # An app's first sync fetches many earlier editions, so their entries are only the articles.
    for entry in given.values():
        if entry.article in articles:
            yield _sync_entry(entry, articles[entry.article], Mark(read=True))
    for number, own in numbers.items():
        is_whole = number in latest or not given.keys() >= set(own)
        if is_whole and (edition := editions.lookup(install, user, number)):
            impressions.log_impressions(install, user, edition, at)
            read = stories.read_in(install, user, edition)
            allowed = exclusions.applied_to(install, user, edition, at).items
            ranked = edition_feed.entries_of(edition, edition.stored.made)
            for entry, item in zip(ranked, allowed, strict=True):
                mark = read.mark_on(entry.article)
                plain = _sync_entry(given.get(entry.number, entry), item.article, mark)
                yield replace(plain, item=item, edition=number)


def _sync_entry(entry: StoredEntry, article: Article, mark: Mark) -> SyncEntry:
    time = edition_feed.time_of(entry)
    delivered = entry.delivered - (entry.made - time)
    return SyncEntry(entry.number, EDITION_FEED, time, delivered, article, mark)


def _read_through(install: Install, user: str, number: int, leads: list[str]) -> list[str]:
    """The reports that make these stories of an edition count as read."""
    edition = editions.lookup(install, user, number)
    read = stories.read_in(install, user, edition).reports if edition else {}
    return [id for lead in leads for id in read.get(lead, [lead])]


def _ids(install: Install, user: str, edition: int, numbers: list[int]) -> list[str]:
    if edition:
        ids = edition_feed.articles_of(install, user, edition, numbers)
    else:
        with install.database.read() as db:
            ids = listings.ids_of(db, user, numbers)
    return [ids[number] for number in numbers if number in ids]


def _with_text(entry: SyncEntry, text: FullText | None) -> SyncEntry:
    if text and text.shown:
        return replace(entry, article=replace(entry.article, html=text.html))
    return entry


def _with_star(entry: SyncEntry, holders: Mapping[str, int]) -> SyncEntry:
    if entry.article.id in holders or entry.feed == EDITION_FEED:
        starred = holders.get(entry.article.id) == entry.number
        return replace(entry, mark=entry.mark._replace(starred=starred))
    return entry
