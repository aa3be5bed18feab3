"""Looking articles up."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime

from mynews.domain.articles import Article
from mynews.domain.times import now
from mynews.errors import NotFoundError
from mynews.service.install import Install
from mynews.store import articles, listings, marks, rules, subscriptions
from mynews.store.subscriptions import Subscription

LONGEST_TIMELINE = 100


def article(install: Install, user: str | None, id: str) -> Article:
    """An article that the user may see. One with a future publication date counts as missing."""
    with install.database.read() as db:
        found = articles.find_visible(db, user, [id])
        if found and not articles.is_withheld(db, id, now().timestamp()):
            return found[id]
    raise missing(id)


def find(install: Install, user: str | None, ids: Collection[str]) -> dict[str, Article]:
    """Those of the articles that the reader may see."""
    with install.database.read() as db:
        return articles.find_visible(db, user, ids)


def feeds_of(install: Install, user: str, id: str) -> list[Subscription]:
    """The reader's own subscriptions that carry an article."""
    with install.database.read() as db:
        feeds = listings.feeds_of(db, user, [id]).get(id, [])
        return [found for feed in feeds for found in subscriptions.of(db, user, feed)]


def timeline(install: Install, user: str, id: str) -> list[Article]:
    """The articles in this article's story, oldest first, less those that the reader separated."""
    report = article(install, user, id)
    with install.database.read() as db:
        reports = listings.story(db, user, report.story, LONGEST_TIMELINE)
        marked = marks.of(db, user, [id, *(other.id for other in reports)])
    if marked[id].separated:
        return [report]
    return [other for other in reports if not marked[other.id].separated]


def ruled_out(install: Install, user: str, ids: Collection[str], at: datetime) -> set[str]:
    """Those of the articles that the reader's rules and mutes exclude."""
    if not ids:
        return set()
    # Most readers exclude nothing, and their pages need not wait for the engine.
    with install.database.read() as db:
        if not rules.ever_excluded(db, user):
            return set()
    return install.learner.ask(lambda engine: engine.ruled_out(user, list(ids), at.timestamp()))


def every_article(install: Install) -> Iterator[Article]:
    """Everyone's articles, for the install's operator."""
    with install.database.read() as db:
        yield from articles.every(db)


def require_visible(install: Install, user: str | None, ids: Sequence[str]) -> None:
    with install.database.read() as db:
        visible = articles.visible(db, user, ids)
    for id in ids:
        if id not in visible:
            raise missing(id)


def require_published(install: Install, id: str) -> None:
    with install.database.read() as db:
        if "\0" in id or not articles.published(db, [id], now().timestamp()):
            raise missing(id)


def missing(id: str) -> NotFoundError:
    """The error for a missing article. A hidden one gets the same, so that nothing leaks."""
    return NotFoundError(f"There is no article {id!r}.")
