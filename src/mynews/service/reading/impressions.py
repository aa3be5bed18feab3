"""Recording which of an edition's stories were sent to the reader, and which they saw.

Both are `shown` events with the same request id and position. Sent has weight 0: the story is not
offered again, but teaches nothing. Seen has weight 1: if it is not read, it counts as skipped.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import datetime

from mynews.domain.events import Event, EventType
from mynews.service import feedback
from mynews.service.install import Install
from mynews.service.reading import editions
from mynews.service.reading.editions import Edition
from mynews.store import editions as stored_editions
from mynews.store import log


def log_impressions(install: Install, user: str, edition: Edition, at: datetime) -> None:
    """Log each story as sent, the first time that a page, app or feed gets the edition."""
    if not edition.items or edition.stored.shown is not None:
        return
    sent = [event for _, event in _sent(user, edition, at)]
    with install.database.write() as db:
        if stored_editions.set_shown(db, edition.number, at.timestamp()):
            log.append_events(db, sent)


def log_seen(install: Install, user: str, number: int, ids: Collection[str], at: datetime) -> None:
    """Log the stories of these articles as seen. Ids that the edition lacks are passed over."""
    edition, wanted = editions.find(install, user, number), set(ids)
    _log_seen(install, user, edition, _positions(edition, wanted), at)


def log_seen_down_to(
    install: Install, user: str, number: int, ids: Collection[str], at: datetime
) -> None:
    """The reader acted on these articles in an edition, so saw their stories and those above."""
    if number and ids and (edition := editions.lookup(install, user, number)):
        lowest = max(_positions(edition, set(ids)), default=-1)
        _log_seen(install, user, edition, range(lowest + 1), at)


def _log_seen(
    install: Install, user: str, edition: Edition, positions: Collection[int], at: datetime
) -> None:
    if edition.stored.shown is None or not positions:
        return
    seen = [
        # The id makes each story count once.
        replace(event, weight=1.0, id=f"seen:{edition.request_id}:{position}")
        for position, event in _sent(user, edition, at)
        if position in positions
    ]
    feedback.record(install, seen)


def _positions(edition: Edition, ids: set[str]) -> set[int]:
    return {n for n, story in enumerate(edition.stored.items) if not ids.isdisjoint(story.ids)}


def _sent(user: str, edition: Edition, at: datetime) -> Iterator[tuple[int, Event]]:
    """Positions are the stored ones, which removing or separating a report does not shift."""
    present = {report.id for item in edition.items for report in (item.article, *item.also)}
    for position, story in enumerate(edition.stored.items):
        if lead := next((id for id in story.ids if id in present), None):
            event = Event(user, lead, at, EventType.SHOWN, edition.request_id, position, weight=0.0)
            yield position, event
