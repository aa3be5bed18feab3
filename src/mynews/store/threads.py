"""The reports of stories and threads."""

from collections import defaultdict
from collections.abc import Collection
from typing import Literal

from sqlalchemy import Connection, func, select

from mynews.domain.articles import Article
from mynews.domain.times import Seconds
from mynews.store import articles as stored
from mynews.store.database import VALUES, rows_for
from mynews.store.tables import articles
from mynews.store.visibility import is_released, visible_to

Level = Literal["story", "thread"]


def reports(
    db: Connection, user: str | None, level: Level, ids: Collection[str], now: Seconds, most: int
) -> dict[str, list[Article]]:
    """By story or thread id, the latest `most` reports that the user may see, oldest first."""
    group, latest_first = articles.c[level], (articles.c.time.desc(), articles.c.number.desc())
    place = func.row_number().over(partition_by=group, order_by=latest_first).label("place")
    ranked = (
        select(articles.c.id, group.label("owner"), place)
        .where(group.in_(VALUES), visible_to(user), is_released(now))
        .subquery()
    )
    query = select(ranked.c.id, ranked.c.owner).where(ranked.c.place <= most)
    rows = rows_for(db, query.order_by(ranked.c.place.desc()), ids)
    found = stored.find_visible(db, user, [id for id, _ in rows])
    groups = defaultdict[str, list[Article]](list)
    for id, owner in rows:
        groups[owner].append(found[id])
    return dict(groups)
