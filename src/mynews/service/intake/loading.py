"""Watching a reader's feeds load, and hurrying one of them."""

from datetime import datetime

from mynews.errors import InputError
from mynews.service.install import Install
from mynews.service.intake.refresh import refresh
from mynews.service.intake.subscribe import subscription, subscription_at
from mynews.store import loading
from mynews.store.loading import Loading as Loading
from mynews.store.subscriptions import Subscription


def progress(install: Install, user: str) -> Loading:
    with install.database.read() as db:
        return loading.of(db, user)


def poll_now(install: Install, user: str, number: int, at: datetime) -> Subscription:
    """Poll one of the reader's feeds, due or not, unless its host has asked for a pause."""
    feed = subscription(install, user, number).feed
    if feed.is_paused(at.timestamp()):
        raise InputError("Not checked: its server has asked us to wait until the next check.")
    refresh(install, at, every=True, only=[feed.id])
    return subscription_at(install, user, feed.url)
