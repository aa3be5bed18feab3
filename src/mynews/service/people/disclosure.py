"""What an API key is told of a user. With `public`, nothing of their feeds, imports or texts."""

from mynews.domain.events import Event
from mynews.domain.times import now
from mynews.service import recommend
from mynews.service.install import Install
from mynews.service.people import users
from mynews.service.records import Record, interest_record
from mynews.store import articles, privacy


def events_page(
    install: Install, user: str, after: int, limit: int, *, public: bool
) -> tuple[list[Event], int | None]:
    """As `users.events_page`. A page is short by the events that are left out."""
    events, following = users.events_page(install, user, after, limit)
    with install.database.read() as db:
        if public and privacy.has_private_data(db, user):
            visible = articles.visible(db, None, {event.article for event in events})
            events = [event for event in events if event.article in visible]
    return events, following


def export(install: Install, user: str, *, public: bool) -> Record | None:
    """None if it could not be whole, since a part might be taken for all."""
    with install.database.read() as db:
        if public and privacy.has_private_data(db, user):
            return None
    record, at = users.export(install, user), now()
    with install.database.read() as db:
        ids = [article["id"] for article in record["articles"]]
        found = articles.find_visible(db, None if public else user, ids)
    out = {id for id, article in found.items() if (article.published or at) <= at}
    return record | {
        "articles": [article for article in record["articles"] if article["id"] in out],
        "profile": interest_record(recommend.profile(install, user, at, public=public)),
    }
