"""How far a reader's feeds have come on their way to an edition."""

from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from mynews.store.documents import CAN_WAIT
from mynews.store.tables import articles, feeds, postings, subscriptions
from mynews.store.visibility import offered_to, shelf_of


@dataclass(frozen=True, slots=True)
class Loading:
    feeds: int
    polled: int
    """Feeds that have been tried, the `failed` among them."""
    failed: int
    articles: int
    analysed: int

    @property
    def done(self) -> bool:
        return self.polled == self.feeds and self.analysed == self.articles


def of(db: Connection, user: str) -> Loading:
    theirs = select(subscriptions.c.feed).where(subscriptions.c.user == user)
    failed = feeds.c.failures > 0
    tried = failed | feeds.c.succeeded.is_not(None)
    polls = select(func.count(), func.count().filter(tried), func.count().filter(failed))
    subscribed, polled, failures = db.execute(polls.where(feeds.c.number.in_(theirs))).one()
    carried = select(func.count()).where(postings.c.feed.in_(theirs))
    public = select(func.count()).where(articles.c.public)
    wanted = offered_to(user) | ((articles.c.origin == shelf_of(user)) & ~CAN_WAIT)
    waiting = select(func.count()).where(articles.c.pending, wanted)
    pending = db.execute(waiting).scalar_one()
    total = max(db.execute(carried).scalar_one() + db.execute(public).scalar_one(), pending)
    return Loading(subscribed, polled, failures, total, total - pending)
