"""The links that readers had read elsewhere, so that they stay read when a feed brings them."""

from collections.abc import Collection, Iterable, Mapping

from sqlalchemy import Connection, bindparam, exists, select

from mynews.domain.events import Event
from mynews.domain.times import moment
from mynews.engine.documents import Seconds
from mynews.store import log, marks
from mynews.store.database import rows_for
from mynews.store.dialects import dialect_of
from mynews.store.tables import articles, imports, postings
from mynews.store.visibility import offered_to, unread_by

_AMONG = articles.c.id.in_(bindparam("values", expanding=True))
# Where many entries share a link, it identifies none of them and `link` is null.
_SAME = (imports.c.url == articles.c.url) & articles.c.link.is_not(None)
_ANY = select(exists().where(imports.c.read))
_IMPORTERS = select(imports.c.user).where(_AMONG, _SAME, imports.c.read).distinct()


def known(db: Connection, user: str) -> dict[str, str]:
    """By link, the articles that the user has imported before or gets from their feeds."""
    offered = select(articles.c.url, articles.c.id).where(
        articles.c.link.is_not(None), offered_to(user)
    )
    imported = select(imports.c.url, imports.c.article).where(
        imports.c.user == user, imports.c.article == articles.c.id
    )
    return dict([*db.execute(offered).tuples(), *db.execute(imported).tuples()])


def remember(db: Connection, user: str, by_link: Mapping[str, tuple[str, bool]]) -> None:
    """Note each link's article, and whether it was read."""
    insert = dialect_of(db).insert(imports)
    either = {"article": insert.excluded.article, "read": insert.excluded.read | imports.c.read}
    rows = [{"url": url, "user": user, "article": a, "read": r} for url, (a, r) in by_link.items()]
    if rows:
        db.execute(insert.on_conflict_do_update(index_elements=["url", "user"], set_=either), rows)


def keep_read(db: Connection, ids: Collection[str], now: Seconds) -> None:
    """Mark articles that have just arrived as read, for whoever imported them as read."""
    if ids and db.scalar(_ANY):
        for user in sorted({user for (user,) in rows_for(db, _IMPORTERS, ids)}):
            _mark(db, user, ids, now)


def keep_read_in_feed(db: Connection, user: str, feed: int, now: Seconds) -> None:
    """The same for a feed that was here before the user subscribed to it."""
    _mark(db, user, db.scalars(select(postings.c.article).where(postings.c.feed == feed)), now)


def _mark(db: Connection, user: str, ids: Iterable[str], now: Seconds) -> None:
    if not (listed := list(ids)):
        return
    query = select(articles.c.id).where(
        _AMONG, _SAME, imports.c.user == user, imports.c.read, offered_to(user), unread_by(user)
    )
    # The imported copy has already taught what there was to learn.
    reads = [
        Event(user, id, moment(now), id=f"imported read {id}", weight=0)
        for (id,) in rows_for(db, query, listed)
    ]
    if reads:
        marks.apply(db, log.append_events(db, reads))
