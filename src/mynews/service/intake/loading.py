"""Watching a reader's feeds load, and hurrying one of them."""

from datetime import datetime

from mynews.service.install import Install
from mynews.service.intake.refresh import refresh
from mynews.service.intake.subscribe import subscription
from mynews.store import loading
from mynews.store.loading import Loading as Loading
from mynews.store.subscriptions import Subscription


def progress(install: Install, user: str) -> Loading:
    with install.database.read() as db:
        return loading.of(db, user)


def poll_now(install: Install, user: str, feed: int, at: datetime) -> Subscription:
    """Poll one of the reader's feeds, due or not, unless its host has asked for a pause."""
    subscription(install, user, feed)
    refresh(install, at, every=True, only=[feed])
    return subscription(install, user, feed)
