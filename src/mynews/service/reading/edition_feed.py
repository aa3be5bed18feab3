"""Editions as a feed of their own, since clients sort by date whatever the server's order.

Its entries have their own numbers, are dated a minute apart by rank, and share the marks of the
real articles. Earlier editions stay listed, as read, since some apps clear an entry no other way.
"""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime

from mynews.domain.articles import Item
from mynews.domain.selections import Selection, StreamPlace
from mynews.domain.times import Seconds
from mynews.service.install import Install
from mynews.service.reading import editions, stories
from mynews.service.reading.editions import Edition
from mynews.store import clock, edition_entries
from mynews.store import editions as stored_editions
from mynews.store.edition_entries import StoredEntry

SECONDS_PER_RANK = 60

# An entry is numbered from its edition and its place in it, above any article's number.
_FIRST_NUMBER = 10**14
_PLACES = 10_000


def places(install: Install, user: str, selection: Selection, at: datetime) -> list[StreamPlace]:
    """In no order. The current edition is delivered by the first call that lists it."""
    edition = editions.current(install, user, at)
    _deliver(install, user, edition, at)
    read = stories.read_in(install, user, edition).reports
    unread = {n for n, item in numbered(edition).items() if item.article.id not in read}
    with install.database.read() as db:
        starred = set(edition_entries.starred(db, user).values())
        if selection.unread or selection.starred:
            wanted = unread if selection.unread else starred
            entries = list(edition_entries.find(db, user, wanted).values())
        else:
            entries = edition_entries.every(db, user)
    since, until = selection.arrived_after, selection.arrived_before
    if since is not None and selection.read:
        # The last edition from before that time may have been unread until after it.
        since = max((entry.made for entry in entries if entry.delivered < since), default=since)
    return [
        StreamPlace(entry.delivered, time_of(entry), entry.number)
        for entry in entries
        if not (
            (selection.read and entry.number in unread)
            or (selection.starred and entry.number not in starred)
            or (selection.unstarred and entry.number in starred)
            or (since is not None and entry.delivered < since)
            or (until is not None and entry.delivered > until)
        )
    ]


def numbered(edition: Edition) -> dict[int, Item]:
    """The edition's stories in order, by their entries' numbers."""
    numbers = {id: number for number, id in _reports(edition.number, edition.stored.ids).items()}
    return {numbers[item.article.id]: item for item in edition.items}


def entries_of(edition: Edition, delivered: Seconds) -> list[StoredEntry]:
    return [
        StoredEntry(number, item.article.id, rank, edition.stored.made, delivered)
        for rank, (number, item) in enumerate(numbered(edition).items())
    ]


def time_of(entry: StoredEntry) -> Seconds:
    return entry.made - SECONDS_PER_RANK * entry.rank


def by_edition(numbers: Collection[int]) -> dict[int, list[int]]:
    """Articles' own numbers come under 0."""
    grouped = defaultdict[int, list[int]](list)
    for number in numbers:
        grouped[max(number - _FIRST_NUMBER, 0) // _PLACES].append(number)
    return dict(grouped)


def articles_of(install: Install, user: str, edition: int, numbers: list[int]) -> dict[int, str]:
    """The article of each of an edition's entries. An entry may outlive its edition."""
    with install.database.read() as db:
        if stored := stored_editions.find(db, user, edition):
            return _reports(edition, stored.ids)
        return {n: entry.article for n, entry in edition_entries.find(db, user, numbers).items()}


def _reports(edition: int, ids: list[str]) -> dict[int, str]:
    return dict(enumerate(ids, _FIRST_NUMBER + edition * _PLACES))


def _deliver(install: Install, user: str, edition: Edition, at: datetime) -> None:
    with install.database.read() as db:
        if len(edition_entries.find(db, user, numbered(edition))) == len(edition.items):
            return
    with install.database.write() as db:
        if stored_editions.find(db, user, edition.number):  # or its reader has just been erased
            delivered = clock.next_delivery(db, at.timestamp())
            edition_entries.add(db, user, entries_of(edition, delivered))
