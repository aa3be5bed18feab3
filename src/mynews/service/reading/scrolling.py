"""Telling an edition that was scrolled through from one that was chosen from.

The engine notices a quick run of marks by itself. This also notices a slow one, by its order.
"""

from collections.abc import Mapping
from datetime import datetime
from itertools import groupby
from uuid import uuid4

from mynews.domain.events import Action, ActionType, Event
from mynews.domain.times import Seconds
from mynews.service.install import Install
from mynews.store import editions, log, marks

UNBROKEN = 8
"""Marking this many stories in a row, with none passed over, shows no choice among them."""
SMALLEST_EDITION = 4


def discount(install: Install, user: str, number: int, at: datetime) -> None:
    """Keep what was scrolled past as read, but take back what it taught."""
    with install.database.write() as db:
        edition = editions.find(db, user, number)
        leads = [slot.ids[0] for slot in edition.slots] if edition else []
        reads = marks.reads(db, user, leads)
        by_rank = {rank: reads[id] for rank, id in enumerate(leads) if id in reads}
        marked = {rank: time for rank, (time, weight) in by_rank.items() if weight < 1}
        run = scrolled(marked, by_rank.keys() - marked.keys(), len(leads))
        ids = [leads[rank] for rank in run if by_rank[rank][1] > 0]
        undone = [Action(user, ActionType.UNREAD, id, at) for id in ids]
        log.append_actions(db, undone)
        marks.apply(db, undone)
        passed = [Event(user, id, at, id=uuid4().hex, weight=0) for id in ids]
        marks.apply(db, log.append_events(db, passed))


def scrolled(marked: Mapping[int, Seconds], opened: set[int], size: int) -> list[int]:
    """The ranks in the latest unbroken run of marks, if that is long enough to be scrolling.

    `marked` gives the time of each rank that a client marked as read, and `opened` the ranks
    that were read in some surer way. Here 6 and 2 were picked before the rest went by:

    >>> scrolled({6: 0, 2: 1} | {rank: 9 + rank for rank in (0, 1, 3, 4, 5, 7, 8, 9)}, set(), 20)
    [0, 1, 3, 4, 5, 7, 8, 9]
    >>> scrolled({rank: rank for rank in range(0, 20, 2)}, set(), 20)
    []
    """
    read = set(opened)
    run: list[int] = []

    def is_unbroken(ranks: list[int]) -> bool:
        return read.issuperset(range(min(ranks), max(ranks)))

    for _, together in groupby(sorted(marked, key=marked.__getitem__), marked.__getitem__):
        batch = list(together)
        read.update(batch)
        run = next(filter(is_unbroken, (run + batch, batch)), [])
    return sorted(run) if len(run) >= max(min(UNBROKEN, size), SMALLEST_EDITION) else []
