"""Tokens that a site gives to one user's browser, and the events that come with them."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from mynews import limits
from mynews.domain.events import Event, EventType
from mynews.domain.times import HOUR
from mynews.errors import ThrottledError
from mynews.service import feedback
from mynews.service.install import Install
from mynews.service.people import keys
from mynews.store import articles, log, tokens
from mynews.store.tokens import TokenKind


class Receipt(NamedTuple):
    accepted: int
    duplicates: int
    ignored: int


def issue(install: Install, key: str, user: str, at: datetime, lifetime: timedelta) -> str:
    """A token that ends when it expires, or with the key, or when the user is merged or erased."""
    now, expires = at.timestamp(), (at + lifetime).timestamp()
    with install.database.write() as db:
        name = keys.find(db, key).name
        return tokens.issue(db, TokenKind.BROWSER, now, user=user, name=name, expires=expires)


def user_of(install: Install, secret: str, at: datetime) -> str | None:
    with install.database.read() as db:
        token = tokens.find(db, TokenKind.BROWSER, secret, at.timestamp())
    return token.user if token else None


def revoke(install: Install, user: str) -> None:
    with install.database.write() as db:
        tokens.revoke(db, kind=TokenKind.BROWSER, user=user)


def record(install: Install, user: str, events: Sequence[Event], at: datetime) -> Receipt:
    """Record events from a browser, which anyone can script, as the user's own at this time.

    Ignored are those on articles that the public cannot see, and repeats past the hourly limit.
    """
    now, limit, kept = at.timestamp(), limits.TOKEN_EVENTS_AN_HOUR, []
    with install.database.write() as db:
        recent = log.counts_since(db, user, now - HOUR, limit)
        if recent.total() + len(events) > limit:
            raise ThrottledError(f"The limit is {limit:,} events an hour for a user's browsers.")
        published = articles.published(db, {event.article for event in events}, now)
        for event in events:
            same = event.type, event.article
            if event.article in published and recent[same] < _most_repeats(event.type):
                recent[same] += 1
                kept.append(replace(event, user=user, at=at, weight=1.0))
        accepted = feedback.record_in(db, kept)
    return Receipt(accepted, len(kept) - accepted, len(events) - len(kept))


def _most_repeats(type: EventType) -> int:
    is_vote = type not in (EventType.SHOWN, EventType.READ)
    return limits.TOKEN_VOTE_REPEATS if is_vote else limits.TOKEN_REPEATS
