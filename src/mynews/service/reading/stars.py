"""A reader's stars, in the order in which they were given."""

from mynews.domain.articles import Article
from mynews.domain.times import Seconds
from mynews.service.install import Install
from mynews.store import listings, marks


def latest(install: Install, user: str, count: int) -> list[tuple[Seconds, Article]]:
    """When each was starred, and its article, the newest star first."""
    with install.database.read() as db:
        starred = marks.latest(db, user, "starred", None, count)
        visible = listings.by_id(db, user, [id for _, id in starred])
    return [(at, visible[id]) for at, id in starred if id in visible]
