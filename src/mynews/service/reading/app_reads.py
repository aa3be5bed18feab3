"""Recording the reads that an app reports, each with the weight that `clearing` finds for it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from mynews.domain.events import Action, ActionType, Event, EventType
from mynews.domain.selections import NO_FEED
from mynews.domain.times import Seconds
from mynews.service import feedback
from mynews.service.install import Install
from mynews.service.learning import backlog
from mynews.service.reading import clearing, editions, impressions, marking, stories
from mynews.service.reading.clearing import Batch
from mynews.service.reading.editions import Edition
from mynews.store import deliveries, log, marks, subscriptions

WEAK_READ = 0.3
"""Even an item that stands alone may have been dismissed, not opened."""
MOST_CHOSEN = 200
"""Apps clear a long list in calls of 500 or 1,000 ids in any order, each of which looks chosen."""
SHORTEST_EDITION = 4
"""Marking the whole of an edition in turn is scrolling, if it has at least this many stories."""
RECENT_ENTRIES = 100
"""How far back in the reader's log a run is followed."""


def record(install: Install, user: str, ids: Mapping[int, Sequence[str]], at: datetime) -> None:
    """Mark articles as read. `ids` is by the edition that they were marked in, or 0 for a feed."""
    may_be_chosen = sum(map(len, ids.values())) <= MOST_CHOSEN
    earlier = _recent_reads(install, user)
    # Editions come first, so that a story chosen there teaches though its feed was then cleared.
    for number in sorted(ids, reverse=True):
        chosen: list[str] = []
        if may_be_chosen:
            edition = editions.lookup(install, user, number)
            if edition:
                marked, cleared = _in_edition(install, user, edition, ids[number], earlier, at)
            else:
                marked, cleared = _in_feeds(install, user, ids[number], earlier, at)
            chosen = [id for id in ids[number] if id in marked and id not in cleared]
            _take_back(install, user, cleared - marked, at)
        impressions.log_seen_down_to(install, user, number, chosen, at)
        for some, weight in ((chosen, WEAK_READ), (ids[number], 0)):
            marking.mark(install, user, some, at, EventType.READ, weight=weight, edition=number)


def _recent_reads(install: Install, user: str) -> list[Event]:
    """Those that still stand, of articles that were not opened on a page. Oldest first."""
    with install.database.read() as db:
        events = log.latest_events(db, user, RECENT_ENTRIES)
        reads = {event.article: event for event in events if event.type == EventType.READ}
        marked = marks.of(db, user, reads)
    standing = (read for id, read in reads.items() if marked[id].read and marked[id].weight < 1)
    return sorted(standing, key=lambda read: read.at)


def _in_edition(
    install: Install,
    user: str,
    edition: Edition,
    ids: Sequence[str],
    earlier: Sequence[Event],
    at: datetime,
) -> tuple[set[str], set[str]]:
    """The stories that these marks newly read, and those that they show were cleared."""
    ranks = {item.article.id: rank for rank, item in enumerate(edition.items)}
    unread = {item.article.id for item in stories.read_in(install, user, edition).unread()}
    if not (marked := unread.intersection(ids)):
        return set(), set()
    by_time = defaultdict[datetime, list[int]](list)
    for read in earlier:
        if read.request_id == edition.request_id and read.article in ranks:
            by_time[read.at].append(ranks[read.article])
    batches = [Batch(positions, time.timestamp()) for time, positions in by_time.items()]
    batches.append(Batch([ranks[id] for id in marked], at.timestamp()))
    long_run = max(min(clearing.LONG_RUN, len(ranks)), SHORTEST_EDITION)
    cleared = clearing.cleared(batches, sorted(ranks[id] for id in unread - marked), long_run)
    return marked, {id for id, rank in ranks.items() if rank in cleared}


def _in_feeds(
    install: Install, user: str, ids: Sequence[str], earlier: Sequence[Event], at: datetime
) -> tuple[set[str], set[str]]:
    """As `_in_edition`, in each list by date that the reader may have had before them."""
    times = {read.article: read.at.timestamp() for read in earlier}
    with install.database.read() as db:
        folders = subscriptions.folders(db, user)
        rows = backlog.joined(
            install.backlogs.of(user), backlog.rows_of(deliveries.postings_of(db, user, times))
        )
    rows = backlog.one_each(rows)
    by_key = {hash(id): id for id in (*ids, *times)}
    is_marked = np.isin(rows["key"], list(by_key))
    named = {int(row): by_key[rows["key"][row]] for row in np.flatnonzero(is_marked)}
    latest = {row for row, id in named.items() if id not in times}
    # The app may not yet have what was delivered after all that it has marked.
    is_unread = ~is_marked & (rows["delivered"] <= rows["delivered"][is_marked].max(initial=0))

    def batch(positions: list[int], time: Seconds) -> Batch:
        return Batch(positions, time, rows["delivered"][positions].max())

    cleared = set[int]()
    for is_listed in _lists(rows["feed"], {int(rows["feed"][row]) for row in latest}, folders):
        by_time = defaultdict[Seconds, list[int]](list)
        for row, id in named.items():
            if id in times and is_listed[row]:
                by_time[times[id]].append(row)
        batches = [batch(by_time[time], time) for time in sorted(by_time)]
        batches.append(batch([row for row in latest if is_listed[row]], at.timestamp()))
        cleared |= clearing.cleared(batches, np.flatnonzero(is_listed & is_unread).tolist())
    return {named[row] for row in latest}, {named[row] for row in cleared}


def _lists(
    feeds: NDArray[np.int64], touched: set[int], folders: Mapping[int, Sequence[str]]
) -> Iterator[NDArray[np.bool_]]:
    """Which rows are in each touched feed, in each of their folders, and in the list of all."""
    for feed in touched:
        yield feeds == feed
    for folder in {folder for feed in touched - {NO_FEED} for folder in folders.get(feed, ())}:
        yield np.isin(feeds, [feed for feed, names in folders.items() if folder in names])
    if touched:
        yield np.ones(len(feeds), bool)


def _take_back(install: Install, user: str, ids: Collection[str], at: datetime) -> None:
    """The first reads of a run looked chosen when they came."""
    taught = sorted(id for id, mark in marking.marks(install, user, ids).items() if mark.weight)
    if taught:
        feedback.act(install, [Action(user, ActionType.SCROLLED_PAST, id, at) for id in taught])
