"""The default user, and exporting a user's data."""

from mynews.domain.events import Event
from mynews.domain.times import iso, now
from mynews.service import recommend
from mynews.service.install import Install
from mynews.service.records import (
    Record,
    article_record,
    event_record,
    interest_record,
    subscription_record,
)
from mynews.store import (
    accounts,
    articles,
    experiment_counts,
    log,
    mailboxes,
    recipients,
    subscriptions,
)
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


def export(install: Install, user: str) -> Record:
    """All that is stored about a user, with the articles that they read, starred or rated."""
    with install.database.read() as db:
        events = [entry.content for entry in log.of_user(db, user, [Kind.EVENT])]
        actions = [entry.content for entry in log.of_user(db, user, [Kind.ACTION])]
        feeds = subscriptions.of(db, user)
        account = accounts.find(db, user)
        recipient, mailbox = recipients.find(db, user), mailboxes.find(db, user)
        counts = experiment_counts.of_user(db, user)
        ids = {e.article for e in events if e.type != "shown"} | {a.target for a in actions}
        kept = articles.find_visible(db, user, ids)
    return {
        "user": user,
        "preferences": account.preferences if account else {},
        "subscriptions": [subscription_record(sub) for sub in feeds],
        "events": [event_record(event) for event in events],
        "actions": [
            {"type": a.type, "target": a.target, "detail": a.detail, "at": iso(a.at)}
            for a in actions
        ],
        "articles": [article_record(article) for _, article in sorted(kept.items())],
        "profile": interest_record(recommend.profile(install, user, now())),
        **({"experiments": counts} if counts else {}),
        **({"mail_address": recipient.address} if recipient else {}),
        **({"mailbox": mailbox.description} if mailbox else {}),
    }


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


def export_for_key(install: Install, user: str, *, public: bool) -> Record | None:
    """`export` for an API key, without articles that are not yet published.

    With `public` it is None for a user with private data, since a partial export would mislead.
    """
    with install.database.read() as db:
        if public and accounts.has_private_data(db, user):
            return None
    record, at = export(install, user), now()
    with install.database.read() as db:
        ids = [article["id"] for article in record["articles"]]
        found = articles.find_visible(db, None if public else user, ids)
    published = {id for id, article in found.items() if (article.published or at) <= at}
    return record | {
        "articles": [article for article in record["articles"] if article["id"] in published],
        "profile": interest_record(recommend.profile(install, user, at, public=public)),
    }
