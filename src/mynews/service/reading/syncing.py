"""A reader's news as a syncing client keeps it: numbered entries in order of time.

Clients sort by date whatever the server's order, so the edition is a feed of its own. Its entries
have their own numbers, are dated a minute apart by rank, and share the marks of the real articles.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from mynews.domain.articles import Article, Item
from mynews.domain.events import EventType
from mynews.domain.marks import Mark
from mynews.domain.selections import NO_FEED, Place, Selection
from mynews.domain.times import Seconds
from mynews.service.install import Install
from mynews.service.reading import browse, editions, exclusions, impressions, marking, stories
from mynews.service.reading.editions import Edition
from mynews.store import editions as stored_editions
from mynews.store import full_texts, listings, marks
from mynews.store.full_texts import FullText

EDITION_FEED = 2_000_000_000
WEAK_READ = 0.3
"""Clients report an entry that was opened and one that was scrolled past alike."""
MOST_CHOSEN = 12
"""A request that marks more entries than this is how some apps send "mark all as read"."""

# An edition's entry is numbered from its edition and its place in it, above any article's number.
_FIRST_NUMBER = 10**14
_PLACES = 10_000


@dataclass(frozen=True, slots=True)
class SyncEntry:
    number: int
    feed: int
    time: Seconds
    arrived: Seconds
    article: Article
    mark: Mark
    item: Item | None = None
    """With `edition`, only in the edition's feed."""
    edition: int = 0


def places(
    install: Install, user: str, selection: Selection, after: Place | None, count: int, at: datetime
) -> list[Place]:
    found = []
    if selection.feed != EDITION_FEED:
        found = browse.places(install, user, selection, after, count)
    if selection.feed in (None, EDITION_FEED) and selection.folder is None:
        ranked = _ranked(install, user, editions.current(install, user, at))
        dated = [Place(e.time, e.number) for e in ranked if _is_selected(e, selection)]
        found += [
            p for p in dated if not after or (p > after if selection.oldest_first else p < after)
        ]
    return sorted(found, reverse=not selection.oldest_first)[:count]


def entries(install: Install, user: str, numbers: Sequence[int], at: datetime) -> list[SyncEntry]:
    """Those that the reader may see, in the order asked. This sends any edition among them."""
    found: dict[int, SyncEntry] = {}
    for number in _by_edition(numbers).keys() - {0}:
        if edition := editions.lookup(install, user, number):
            impressions.log_impressions(install, user, edition, at)
            allowed = exclusions.applied_to(install, user, edition, at).items
            for entry, item in zip(_ranked(install, user, edition), allowed, strict=True):
                found[entry.number] = replace(entry, item=item)
    with install.database.read() as db:
        listed = listings.by_number(db, user, [n for n in numbers if n < _FIRST_NUMBER])
        ids = [row.article.id for row in listed]
        marked, feeds = marks.of(db, user, ids), listings.feeds_of(db, user, ids)
        for article, number, time, arrived in listed:
            feed = feeds.get(article.id, [NO_FEED])[0]
            found[number] = SyncEntry(number, feed, time, arrived, article, marked[article.id])
        whole = full_texts.find(db, user, {entry.article.id for entry in found.values()})
    wanted = (found[number] for number in dict.fromkeys(numbers) if number in found)
    return [_with_text(entry, whole.get(entry.article.id)) for entry in wanted]


def set_mark(
    install: Install, user: str, numbers: Sequence[int], type: EventType, held: bool, at: datetime
) -> None:
    """Mark entries as read or starred, or take that back. Unknown numbers are passed over."""
    for edition, own in _by_edition(numbers).items():
        ids = _ids(install, user, edition, own)
        if held:
            weight = 1.0
            if type == EventType.READ:
                weight = WEAK_READ if len(numbers) <= MOST_CHOSEN else 0
            # Several reads at once may be "mark all as read", which does not show what was seen.
            if type != EventType.READ or len(numbers) == 1:
                impressions.log_seen_down_to(install, user, edition, ids, at)
            marking.mark(install, user, ids, at, type, weight=weight, edition=edition)
        else:
            if type == EventType.READ and edition:
                ids = _read_through(install, user, edition, ids)
            marking.undo(install, user, ids, at, type)


def mark_all_read(
    install: Install, user: str, selection: Selection, before: datetime, at: datetime
) -> None:
    if selection.feed != EDITION_FEED:
        marking.mark_all_read(install, user, selection, before, at)
    elif edition := editions.last_shown(install, user):  # a newer one has not been seen
        ranked = _ranked(install, user, edition)
        seen = [entry.article.id for entry in ranked if entry.time <= before.timestamp()]
        marking.mark_read(install, user, seen, at)


def has_articles_without_feed(install: Install, user: str) -> bool:
    """Whether any entry belongs to `NO_FEED`, which clients must then be given as a feed."""
    with install.database.read() as db:
        return listings.has_feedless_articles(db, user)


def _read_through(install: Install, user: str, number: int, leads: list[str]) -> list[str]:
    """The reports that make these stories of an edition count as read."""
    edition = editions.lookup(install, user, number)
    read = stories.read_in(install, user, edition).reports if edition else {}
    return [id for lead in leads for id in read.get(lead, [lead])]


def _ranked(install: Install, user: str, edition: Edition) -> list[SyncEntry]:
    read = stories.read_in(install, user, edition)
    made, first = edition.made.timestamp(), _FIRST_NUMBER + edition.number * _PLACES
    numbers = {id: number for number, id in enumerate(edition.stored.ids, first)}
    return [
        SyncEntry(
            numbers[item.article.id],
            EDITION_FEED,
            made - 60 * rank,
            made,
            item.article,
            read.mark_on(item.article.id),
            item,
            edition.number,
        )
        for rank, item in enumerate(edition.items)
    ]


def _is_selected(entry: SyncEntry, selection: Selection) -> bool:
    return not (
        (selection.unread and entry.mark.read)
        or (selection.read and not entry.mark.read)
        or (selection.starred and not entry.mark.starred)
        or (selection.unstarred and entry.mark.starred)
        or (selection.arrived_after is not None and entry.arrived < selection.arrived_after)
        or (selection.arrived_before is not None and entry.arrived > selection.arrived_before)
    )


def _by_edition(numbers: Collection[int]) -> dict[int, list[int]]:
    """Articles' own numbers come under 0."""
    grouped = defaultdict[int, list[int]](list)
    for number in numbers:
        grouped[max(number - _FIRST_NUMBER, 0) // _PLACES].append(number)
    return grouped


def _ids(install: Install, user: str, edition: int, numbers: list[int]) -> list[str]:
    with install.database.read() as db:
        if not edition:
            ids = listings.ids_of(db, user, numbers)
        else:
            stored = stored_editions.find(db, user, edition)
            ids = dict(enumerate(stored.ids if stored else [], _FIRST_NUMBER + edition * _PLACES))
    return [ids[number] for number in numbers if number in ids]


def _with_text(entry: SyncEntry, text: FullText | None) -> SyncEntry:
    if text and text.shown:
        return replace(entry, article=replace(entry.article, html=text.html))
    return entry
