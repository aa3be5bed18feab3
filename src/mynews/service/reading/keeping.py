"""What a browser keeps for reading offline. Asking makes no edition, and teaches nothing."""

from dataclasses import dataclass, field
from datetime import datetime
from hashlib import blake2s

from mynews import limits
from mynews.service.install import Install
from mynews.service.reading import editions, exclusions, following, stories, waiting
from mynews.store import editions as stored_editions
from mynews.store import full_texts, marks


@dataclass(frozen=True, slots=True)
class KeptArticle:
    id: str
    edition: int
    """0 for a waiting post."""
    version: str


@dataclass(frozen=True, slots=True)
class Kept:
    """Each version changes when its page must be fetched again."""

    edition: int = 0
    version: str = ""
    articles: list[KeptArticle] = field(default_factory=list)


def kept(install: Install, user: str, at: datetime) -> Kept:
    """The latest edition and its articles: the leads, the waiting posts, then other reports."""
    with install.database.read() as db:
        latest = stored_editions.latest(db, user)
    if not (edition := latest and editions.lookup(install, user, latest[0].number)):
        return Kept()
    items = exclusions.applied_to(install, user, edition, at).items
    read = stories.read_in(install, user, edition)
    posts = waiting.posts(install, user, [item.article.id for item in items], at)
    listed = [
        *((item.article, item) for item in items),
        *((post, None) for post in posts),
        *((report, item) for item in items for report in item.also),
    ][: limits.KEPT_ARTICLES]
    ids = [article.id for article, _ in listed]
    with install.database.read() as db:
        marked, texts = marks.of(db, user, ids), full_texts.find(db, user, ids)
    articles = [
        KeptArticle(
            article.id,
            edition.number if item else 0,
            version_of(article, marked[article.id], texts.get(article.id)),
        )
        for article, item in listed
    ]
    stances = following.stances(install, user)
    return Kept(edition.number, version_of(items, articles, read.reports, stances), articles)


def version_of(*values: object) -> str:
    return blake2s(repr(values).encode(), digest_size=8).hexdigest()
