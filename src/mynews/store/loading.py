"""Progress in polling a reader's feeds and analysing their articles."""

from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from mynews.store import origins
from mynews.store.documents import CAN_WAIT
from mynews.store.tables import articles, feeds, postings, subscriptions
from mynews.store.visibility import followed_by, offered_to


@dataclass(frozen=True, slots=True)
class Loading:
    feeds: int
    polled: int
    """Feeds that have been polled, including the `failed` ones."""
    failed: int
    articles: int
    analysed: int

    @property
    def done(self) -> bool:
        return self.polled == self.feeds and self.analysed == self.articles


def of(db: Connection, user: str) -> Loading:
    failed = (feeds.c.failures > 0) & (feeds.c.polled >= subscriptions.c.since)
    tried = failed | subscriptions.c.started.is_not(None)
    polls = select(func.count(), func.count().filter(tried), func.count().filter(failed))
    polls = polls.where(followed_by(user), feeds.c.id == subscriptions.c.feed)
    subscribed, polled, failures = db.execute(polls).one()
    theirs = select(subscriptions.c.id).where(followed_by(user))
    received = select(func.count()).where(postings.c.subscription.in_(theirs))
    public = select(func.count()).where(articles.c.public)
    wanted = offered_to(user) | ((articles.c.origin == origins.of_user(user)) & ~CAN_WAIT)
    waiting = select(func.count()).where(articles.c.pending, wanted)
    pending = db.execute(waiting).scalar_one()
    total = max(db.execute(received).scalar_one() + db.execute(public).scalar_one(), pending)
    return Loading(subscribed, polled, failures, total, total - pending)
