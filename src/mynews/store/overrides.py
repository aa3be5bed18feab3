"""Editors' overrides. Each change is logged as a change of its article, which engines reload."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, Row, delete, select

from mynews.domain.overrides import PROMOTIONS, Override, OverrideAction
from mynews.domain.times import Seconds, moment
from mynews.store import log
from mynews.store.database import VALUES, rows_for
from mynews.store.dialects import dialect_of
from mynews.store.tables import overrides

_OF_ARTICLES = select(overrides).where(overrides.c.article.in_(VALUES))
_REMOVED = select(overrides.c.article).where(
    overrides.c.article.in_(VALUES), overrides.c.action == OverrideAction.REMOVE
)


def put(db: Connection, given: Sequence[Override]) -> None:
    """Each replaces the one that its article has of the same action."""
    latest = list({(each.article, each.action): each for each in given}.values())
    numbers = log.append_changes(db, log.Kind.ARTICLE, [each.article for each in latest])
    rows = [
        {
            "article": each.article,
            "action": each.action,
            "number": number,
            "created": each.created.timestamp(),
            "until": each.until and each.until.timestamp(),
            "position": each.position,
            "factor": each.factor,
        }
        for number, each in zip(numbers, latest, strict=True)
    ]
    if rows:
        insert = dialect_of(db).insert(overrides)
        new = {name: insert.excluded[name] for name in rows[0]}
        db.execute(
            insert.on_conflict_do_update(index_elements=["article", "action"], set_=new), rows
        )


def withdraw(db: Connection, article: str, actions: Collection[OverrideAction]) -> bool:
    """Returns whether the article had any of them."""
    chosen = overrides.c.article == article, overrides.c.action.in_(actions)
    if found := db.execute(delete(overrides).where(*chosen)).rowcount:
        log.append_changes(db, log.Kind.ARTICLE, [article])
    return bool(found)


def of_articles(db: Connection, ids: Collection[str]) -> dict[str, tuple[Override, ...]]:
    found: dict[str, tuple[Override, ...]] = {}
    for row in rows_for(db, _OF_ARTICLES, ids):
        found[row.article] = (*found.get(row.article, ()), _override(row))
    return found


def removed(db: Connection, ids: Collection[str]) -> set[str]:
    """Those of the ids that were taken down."""
    return {id for (id,) in rows_for(db, _REMOVED, ids)}


def promoted(db: Connection, now: Seconds) -> set[str]:
    """The articles that are pinned or boosted."""
    is_active = overrides.c.until.is_(None) | (overrides.c.until > now)
    query = select(overrides.c.article).where(overrides.c.action.in_(PROMOTIONS), is_active)
    return set(db.scalars(query))


def drop_ended(db: Connection, before: Seconds) -> None:
    """An expiry is kept, since it counts from its end time on."""
    ended = overrides.c.until < before, overrides.c.created < before
    db.execute(delete(overrides).where(*ended, overrides.c.action != OverrideAction.EXPIRE))


def page(
    db: Connection,
    article: str | None,
    action: OverrideAction | None,
    before: int | None,
    limit: int | None,
) -> list[tuple[int, Override]]:
    """The latest first, each with the number by which `before` continues from it."""
    query = select(overrides).order_by(overrides.c.number.desc()).limit(limit)
    if article is not None:
        query = query.where(overrides.c.article == article)
    if action is not None:
        query = query.where(overrides.c.action == action)
    if before is not None:
        query = query.where(overrides.c.number < before)
    return [(row.number, _override(row)) for row in db.execute(query)]


def _override(row: Row[*tuple[Any, ...]]) -> Override:
    until = None if row.until is None else moment(row.until)
    action, created = OverrideAction(row.action), moment(row.created)
    return Override(row.article, action, created, until, row.position, row.factor)
