"""Each feed's own version of an article that several feeds list.

The article's row holds the main text, which came from its `origin`. The other versions are in
`texts`. A reader sees only the versions from their own feeds.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from sqlalchemy import ColumnElement, Connection, Row, delete, exists, select

from mynews.domain.articles import Article
from mynews.domain.times import moment
from mynews.store import indexing, origins
from mynews.store.database import VALUES, rows_for
from mynews.store.dialects import dialect_of
from mynews.store.tables import articles, postings, subscriptions, texts

FIELDS = ("source", "title", "url", "image", "summary", "body", "html", "published")
"""The fields that can differ between versions."""

_IS_VERSION = origins.is_feed(texts.c.origin) | origins.is_saved_feed(texts.c.origin)
_FIND = (
    select(texts.c.article, texts.c.origin, *texts.c[FIELDS])
    .where(texts.c.article.in_(VALUES), _IS_VERSION)
    .order_by(texts.c.article, texts.c.number)
)


def put(db: Connection, article: str, origin: str, **columns: object) -> None:
    """Store a row of `texts`, replacing the article's earlier one from the same origin."""
    insert = dialect_of(db).insert(texts).values(article=article, origin=origin, **columns)
    upsert = insert.on_conflict_do_update(index_elements=["article", "origin"], set_=columns)
    indexing.index_text(db, db.execute(upsert.returning(texts.c.number)).scalar_one())


def remove(db: Connection, condition: ColumnElement[bool]) -> int:
    """Remove the rows of `texts` that meet a condition, and count them."""
    numbers = db.scalars(delete(texts).where(condition).returning(texts.c.number)).all()
    indexing.remove_texts(db, numbers)
    return len(numbers)


def of(db: Connection, ids: Collection[str]) -> dict[str, dict[str, dict[str, Any]]]:
    """By id and then by origin, the `FIELDS` of the versions of those articles that have any."""
    return _grouped(rows_for(db, _FIND, ids))


def with_all_versions(db: Connection, found: dict[str, Article]) -> dict[str, Article]:
    """The articles with every feed's version, for the install's operator."""
    return found | {
        id: _with_versions(found[id], [{}, *by_origin.values()])
        for id, by_origin in of(db, found).items()
    }


def for_user(db: Connection, user: str | None, found: dict[str, Article]) -> dict[str, Article]:
    """The articles in the versions from the user's own feeds."""
    if not (ids := of(db, found)):
        return found
    theirs = _grouped(rows_for(db, _FIND.where(origins.available_to(texts.c.origin, user)), ids))
    query = select(articles.c.id).where(articles.c.id.in_(VALUES), has_main_text(user))
    main = {id for (id,) in rows_for(db, query, theirs)}
    return found | {
        id: _with_versions(found[id], [*([{}] if id in main else []), *by_origin.values()])
        for id, by_origin in theirs.items()
    }


def has_main_text(user: str | None) -> ColumnElement[bool]:
    """False if the user received the article only in a version other than its main text."""
    own = exists().where(
        texts.c.article == articles.c.id, origins.available_to(texts.c.origin, user)
    )
    return ~own.correlate(articles) | origins.available_to(articles.c.origin, user)


class Version(NamedTuple):
    feeds: frozenset[int] | None
    """The subscriptions that give it, or None if everyone may see it."""
    title: str
    source: str
    summary: str


class Divided(NamedTuple):
    """An article whose main text some of its readers lack."""

    title: str
    source: str
    """These reveal no feed, since reasons quote them to any reader."""
    versions: list[Version]


def divided(db: Connection, ids: Collection[str]) -> dict[str, Divided]:
    if not (by_article := of(db, ids)):
        return {}
    readers = defaultdict[tuple[str, str], dict[int, str]](dict)
    subscribers = select(
        postings.c.article, origins.OF_SUBSCRIPTION, *subscriptions.c["id", "user"]
    ).where(postings.c.article.in_(VALUES), subscriptions.c.id == postings.c.subscription)
    for id, origin, feed, user in rows_for(db, subscribers, by_article):
        readers[id, origin][feed] = user
    columns = articles.c["id", "origin", "public", "url", "title", "source", "summary"]
    mains = select(*columns).where(articles.c.id.in_(VALUES), origins.is_feed(articles.c.origin))
    found = {}
    for id, main, public, url, title, source, summary in rows_for(db, mains, by_article):
        others, with_main = by_article[id], set(readers[id, main].values())
        if public or any(not with_main.issuperset(readers[id, o].values()) for o in others):
            every = [Version(frozenset(readers[id, main]), title, source, summary)]
            for origin, other in others.items():
                feeds = None if origins.is_public(origin) else frozenset(readers[id, origin])
                every.append(Version(feeds, other["title"], other["source"], other["summary"]))
                shared = set(other["title"].casefold().split())
                title = " ".join(word for word in title.split() if word.casefold() in shared)
                source = source if other["source"] == source else urlsplit(url).hostname or ""
            found[id] = Divided(title or source, source, every)
    return found


def _grouped(rows: Sequence[Row[*tuple[Any, ...]]]) -> dict[str, dict[str, dict[str, Any]]]:
    grouped: dict[str, dict[str, dict[str, Any]]] = {}
    for article, origin, *values in rows:
        fields = grouped.setdefault(article, {})[origin] = dict(zip(FIELDS, values, strict=True))
        if fields["published"] is not None:
            fields["published"] = moment(fields["published"])
    return grouped


def _with_versions(article: Article, versions: list[dict[str, Any]]) -> Article:
    """The first version, with the others attached unless their text is already included."""
    kept: list[Article] = []
    for version in (replace(article, **fields) for fields in versions):
        text = version.body or version.summary or version.html
        if not kept or (text and not any(text in f"{v.summary}{v.body}{v.html}" for v in kept)):
            kept.append(version)
    return replace(kept[0], versions=tuple(kept[1:]))
