"""The ids of the articles that a user has acted on, in pages. Some may no longer exist."""

from sqlalchemy import Connection, exists, select

from mynews.domain.events import ActionType
from mynews.store.tables import log, marks


def marked(db: Connection, user: str, after: str, count: int) -> list[str]:
    """Those that they have ever read, starred, rated or separated from a story."""
    query = select(marks.c.article).where(marks.c.user == user, marks.c.article > after)
    return list(db.scalars(query.order_by(marks.c.article).limit(count)))


def only_named(db: Connection, user: str, after: str, count: int) -> list[str]:
    """Those without a mark, by which they have described an interest or chosen a thread."""
    query = select(log.c.target).where(
        log.c.user == user,
        log.c.fingerprint.is_(None),  # only actions have none, so the index skips every event
        log.c.type.in_([ActionType.DESCRIBE, ActionType.THREAD]),
        log.c.target > after,
        ~exists().where(marks.c.user == user, marks.c.article == log.c.target),
    )
    return list(db.scalars(query.distinct().order_by(log.c.target).limit(count)))
