"""Imported articles by link, and handing their marks over when a feed brings the same article."""

from collections.abc import Collection, Mapping

from sqlalchemy import Connection, exists, func, select

from mynews.domain.events import Action, ActionType, Event, EventType
from mynews.domain.times import moment
from mynews.engine.documents import Seconds
from mynews.store import articles as stored_articles
from mynews.store import full_texts, log
from mynews.store import marks as stored_marks
from mynews.store.articles import AMONG
from mynews.store.database import rows_for
from mynews.store.dialects import dialect_of
from mynews.store.full_texts import FullText
from mynews.store.tables import articles, imports, marks
from mynews.store.visibility import offered_to, shelf_of

# Where many entries share a link, it identifies none of them and `link` is null.
_SAME = (imports.c.url == articles.c.url) & articles.c.link.is_not(None)
_ANY = select(exists().select_from(imports))
_IMPORTERS = select(imports.c.user).where(AMONG, _SAME).distinct()


def known(db: Connection, user: str) -> dict[str, str]:
    """By link, the articles that the user has imported before or gets from their feeds."""
    offered = select(articles.c.url, articles.c.id).where(
        articles.c.link.is_not(None), offered_to(user)
    )
    imported = select(imports.c.url, imports.c.article).where(
        imports.c.user == user, imports.c.article == articles.c.id
    )
    return dict([*db.execute(offered), *db.execute(imported)])


def remember(db: Connection, user: str, by_link: Mapping[str, str]) -> None:
    insert = dialect_of(db).insert(imports)
    upsert = insert.on_conflict_do_update(index_elements=["url", "user"], set_=insert.excluded)
    if by_link:
        db.execute(upsert, [{"url": url, "user": user, "article": a} for url, a in by_link.items()])


def recognise(db: Connection, ids: Collection[str], now: Seconds) -> None:
    """Let articles that have just arrived take the place of anybody's imported copies."""
    if ids and db.scalar(_ANY):
        for user in sorted({user for (user,) in rows_for(db, _IMPORTERS, ids)}):
            _hand_over(db, user, ids, now)


def _hand_over(db: Connection, user: str, ids: Collection[str], now: Seconds) -> None:
    copy = articles.alias()
    is_fuller = func.length(copy.c.html) > func.length(articles.c.html)
    query = select(
        *articles.c["id", "url"],
        copy.c.id.label("copy"),
        *copy.c["html", "summary", "body"],
        is_fuller.label("is_fuller"),
        *marks.c["read", "weight", "starred", "rating"],
    ).where(AMONG, _SAME, imports.c.user == user, offered_to(user))
    query = query.where(copy.c.id == imports.c.article, copy.c.origin == shelf_of(user))
    query = query.where(marks.c.user == user, marks.c.article == copy.c.id)
    rows = rows_for(db, query, ids)
    events = []
    for row in rows:
        if row.read is not None:
            events.append(Event(user, row.id, moment(row.read), weight=row.weight))
        if row.starred is not None:
            events.append(Event(user, row.id, moment(row.starred), EventType.STAR))
        if row.rating:
            vote = EventType.LIKE if row.rating > 0 else EventType.DISLIKE
            events.append(Event(user, row.id, moment(now), vote))
        if row.is_fuller:
            full_texts.put(db, user, row.id, FullText(row.html, row.body or row.summary))
    if rows:
        # What the copies taught is taken back, or it would count twice.
        undoings = (ActionType.UNREAD, ActionType.UNSTAR, ActionType.UNRATE)
        actions = [Action(user, type, row.copy, moment(now)) for row in rows for type in undoings]
        log.append_actions(db, actions)
        stored_marks.apply(db, [*actions, *log.append_events(db, events)])
        stored_articles.remove(db, [row.copy for row in rows])
        remember(db, user, {row.url: row.id for row in rows})
