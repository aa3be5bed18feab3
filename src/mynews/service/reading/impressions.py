"""Recording which of an edition's stories reached the reader."""

from datetime import datetime

from mynews.domain.events import Event, EventType
from mynews.service.install import Install
from mynews.service.reading.editions import Edition
from mynews.store import editions, log


def log_impressions(install: Install, user: str, edition: Edition, at: datetime) -> None:
    """Log an impression for each story, the first time that the edition is shown."""
    if not edition.items or edition.stored.shown is not None:
        return
    shown = [
        Event(user, item.article.id, at, EventType.SHOWN, edition.request_id, position)
        for position, item in enumerate(edition.items)
    ]
    with install.database.write() as db:
        if editions.set_shown(db, edition.number, at.timestamp()):
            log.append_events(db, shown)
