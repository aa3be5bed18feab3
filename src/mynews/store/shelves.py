"""The texts in which a reader has described their interests."""

from sqlalchemy import Connection, select

from mynews.store.hashes import short_id
from mynews.store.tables import articles
from mynews.store.visibility import shelf_of

_PREFIX = "interest-"


def description_id(user: str, interest: str, text: str) -> str:
    """The id of the private article that holds a text describing one of the user's interests."""
    return _PREFIX + short_id(shelf_of(user), interest, text)


def descriptions(db: Connection, user: str) -> dict[str, str]:
    """By article id, the name of the interest that each of the user's descriptions belongs to."""
    query = select(articles.c.id, articles.c.source).where(
        articles.c.id.between(f"{_PREFIX}0", f"{_PREFIX}g"), articles.c.origin == shelf_of(user)
    )
    return dict(db.execute(query).all())
