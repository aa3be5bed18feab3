"""The default user, and pages of a user's events."""

from mynews.domain.events import Event
from mynews.service.install import Install
from mynews.store import accounts, articles, log
from mynews.store.log import Kind

UNNAMED = "(first reader)"
"""The default user while there is no account. The first account takes over its data."""


def reader(install: Install, name: str | None = None) -> str:
    """The user of this name or, without one, the install's first reader."""
    if name is not None:
        from mynews.sources.records import required_name

        # An event may create a user whose name no account could have.
        return required_name({"user": name}, "user")
    with install.database.read() as db:
        return next((account.user for account in accounts.every(db)), UNNAMED)


def events_page(
    install: Install, user: str, after: int, limit: int
) -> tuple[list[Event], int | None]:
    """The user's events in order of arrival, and where the next page starts, if there is one."""
    with install.database.read() as db:
        entries = log.of_user(db, user, [Kind.EVENT], after, limit + 1)
    next_after = entries[limit - 1].number if len(entries) > limit else None
    return [entry.content for entry in entries[:limit]], next_after


def events_page_for_key(
    install: Install, user: str, after: int, limit: int, *, public: bool
) -> tuple[list[Event], int | None]:
    """`events_page` for an API key. With `public`, events on private articles are left out.

    The page may then be shorter than `limit`.
    """
    events, next_after = events_page(install, user, after, limit)
    with install.database.read() as db:
        if public and accounts.has_private_data(db, user):
            visible = articles.visible(db, None, {event.article for event in events})
            events = [event for event in events if event.article in visible]
    return events, next_after
