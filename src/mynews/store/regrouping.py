"""Changes to the stories and threads of articles that were analysed earlier."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, select, update

from mynews.engine.stories.groups import Assignment, Merge, Regrouping
from mynews.store import log
from mynews.store.articles import ID_IN_VALUES
from mynews.store.database import VALUES, rows_for
from mynews.store.tables import articles, postings, subscriptions
from mynews.store.visibility import POSTING_JOIN

_ANALYSED = select(*articles.c["id", "story", "thread", "original", "former_groups"]).where(
    articles.c.analysed.is_not(None)
)
_REGROUP = update(articles).where(articles.c.id == bindparam("regrouped"))
_PUBLIC = select(articles.c.id, articles.c.public).where(ID_IN_VALUES)
_READERS = select(subscriptions.c.user, subscriptions.c.active).where(
    postings.c.article.in_(VALUES), POSTING_JOIN
)


def assignments(db: Connection, ids: Collection[str]) -> dict[str, Assignment]:
    """Of those of the articles that have been analysed."""
    rows = rows_for(db, _ANALYSED.where(ID_IN_VALUES), ids)
    return {row.id: Assignment(row.story, row.thread, row.original) for row in rows}


def apply(db: Connection, changes: Iterable[Regrouping]) -> None:
    """Write and log each change. An article keeps its former ids, for `groups_at`."""
    for change in changes:
        if isinstance(change, Merge):
            chosen = articles.c[change.level] == change.old
        else:
            chosen = articles.c.id == change.article
        found = db.execute(_ANALYSED.where(chosen).order_by(articles.c.number)).all()
        numbers = log.append_changes(db, log.Kind.REGROUPING, [row.id for row in found])
        edits = []
        for number, (id, story, thread, original, former) in zip(numbers, found, strict=True):
            new = change.applied(id, Assignment(story, thread, original))
            edits.append(
                {
                    "regrouped": id,
                    "story": new.story,
                    "thread": new.thread,
                    "former_groups": [*(former or ()), [number, story, thread]],
                }
            )
        if edits:
            db.execute(_REGROUP, edits)


def groups_at(
    position: int, story: str, thread: str, former: Sequence[Sequence[Any]] | None
) -> tuple[str, str]:
    """An article's story and thread at a place in the log, so that a replay learns the same.

    >>> groups_at(7, "c", "z", [[5, "a", "x"], [9, "b", "y"]])
    ('b', 'y')
    """
    later = ((each[1], each[2]) for each in former or () if each[0] > position)
    return next(later, (story, thread))


def is_seen_by_readers_of(db: Connection, id: str, others: Collection[str]) -> bool:
    """Whether an article is offered to everyone who has received any of some others."""
    public = dict(rows_for(db, _PUBLIC, {id, *others}))
    if any(public.values()):
        return bool(public[id])
    offered = {user for user, is_active in rows_for(db, _READERS, [id]) if is_active}
    return offered.issuperset(user for user, _ in rows_for(db, _READERS, others))
