"""Storing, finding and removing articles."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, insert, select, update

from mynews.domain.articles import Article
from mynews.domain.times import Seconds, moment
from mynews.engine.text.tokens import article_terms
from mynews.store import clock, indexing, log, origins, versions
from mynews.store.database import VALUES, chunks, rows_for
from mynews.store.hashes import short_id
from mynews.store.tables import articles, postings, texts
from mynews.store.visibility import is_released, visible_to

COLUMNS = articles.c[
    *("id", "title", "summary", "body", "url", "source", "category", "published"),
    *("image", "extra", "story", "html", "tags", "thread", "author", "comments", "media"),
]
"""The columns that `article_of` expects, in order."""

ID_IN_VALUES = articles.c.id.in_(VALUES)

DESCRIPTION_PREFIX = "interest-"
_ANALYSED_FROM = ("title", "summary", "body", "given_category", "public")
_FIND = select(*COLUMNS).where(ID_IN_VALUES)
_EXISTING = select(articles.c.id).where(ID_IN_VALUES)
_STORED = select(*(column for column in articles.c if column.name != "vector")).where(ID_IN_VALUES)
_INSERT = insert(articles)
_EDIT = update(articles).where(articles.c.id == bindparam("edited"))


def article_of(row: Sequence[Any]) -> Article:
    """The article in a row that starts with `COLUMNS`."""
    id, title, summary, body, url, source, category, published, *rest = row
    image, extra, story, html, tags, thread, author, comments, media, *_ = rest
    published = None if published is None else moment(published)
    head = (id, title, summary, body, url, source, category, published)
    tail = (thread, author, comments, media)
    return Article(*head, image, extra, story, html, tuple(tags), (), *tail)


def find(db: Connection, ids: Collection[str]) -> dict[str, Article]:
    return {row[0]: article_of(row) for row in rows_for(db, _FIND, ids)}


def existing(db: Connection, ids: Collection[str]) -> set[str]:
    return {id for (id,) in rows_for(db, _EXISTING, ids)}


def public(db: Connection, ids: Collection[str]) -> set[str]:
    """Those that were posted or ingested, even if they are hidden."""
    return {id for (id,) in rows_for(db, _EXISTING.where(articles.c.public), ids)}


def visible(db: Connection, user: str | None, ids: Collection[str]) -> set[str]:
    """The subset of `ids` that exist and that the user may see."""
    query = select(articles.c.id).where(ID_IN_VALUES, visible_to(user))
    return {id for (id,) in rows_for(db, query, ids)}


def published(db: Connection, ids: Collection[str], now: Seconds) -> set[str]:
    """The subset of `ids` that anyone may see at this time."""
    query = select(articles.c.id).where(ID_IN_VALUES, visible_to(None), is_released(now))
    return {id for (id,) in rows_for(db, query, ids)}


def is_withheld(db: Connection, id: str, now: Seconds) -> bool:
    return (
        db.scalar(select(articles.c.id).where(articles.c.id == id, ~is_released(now))) is not None
    )


def find_visible(db: Connection, user: str | None, ids: Collection[str]) -> dict[str, Article]:
    """By id, the articles that the user may see, in the versions from the user's own feeds."""
    found = map(article_of, rows_for(db, _FIND.where(visible_to(user)), ids))
    return versions.for_user(db, user, {article.id: article for article in found})


def every(db: Connection) -> Iterator[Article]:
    """All articles in order of arrival, read a page at a time."""
    query = select(*COLUMNS, articles.c.number).order_by(articles.c.number).limit(1000)
    last = 0
    while page := db.execute(query.where(articles.c.number > last)).all():
        yield from versions.with_all_versions(
            db, {row.id: article_of(row) for row in page}
        ).values()
        last = page[-1].number


def put(
    db: Connection, given: Sequence[Article], now: Seconds, origin: str = "", public: bool = True
) -> tuple[list[str], list[str]]:
    """Store articles under their own ids, and return the ids that were added and changed."""
    latest = {article.id: article for article in given}
    stored = stored_rows(db, latest)
    added = [content(a) | {"id": id} for id, a in latest.items() if id not in stored]
    add(db, added, now, origin, public)
    edits = {id: content(latest[id]) | {"public": public, "origin": origin} for id in stored}
    return [row["id"] for row in added], edit(db, edits, stored)


def content(article: Article) -> dict[str, Any]:
    """The column values that come from the article itself, without bookkeeping columns."""
    return {
        "title": article.title,
        "summary": article.summary,
        "body": article.body,
        "html": article.html,
        "url": article.url,
        "source": article.source,
        "image": article.image,
        "author": article.author,
        "comments": article.comments,
        "media": tuple(article.media),
        "extra": article.extra,
        "tags": list(article.tags),
        "given_category": article.category,
        "published": article.published.timestamp() if article.published else None,
        "terms": article_terms(article).astype("<i4").tobytes(),
    }


def add(
    db: Connection, rows: list[dict[str, Any]], now: Seconds, origin: str, public: bool
) -> None:
    """Insert and log new articles. Each row is a `content`, an `id` and maybe a `time`."""
    if not rows:
        return
    numbers = log.append_changes(db, log.Kind.ARTICLE, [row["id"] for row in rows])
    delivered = clock.next_delivery(db, now) if public else now
    for number, row in zip(numbers, rows, strict=True):
        row["delivered"] = delivered
        row.update(origin=origin, public=public, arrived=now, logged=number, pending=True)
        row.update(dict.fromkeys(("story", "thread", "original"), row["id"]))
        row["category"] = row["given_category"]
        row.setdefault("time", now if row["published"] is None else row["published"])
    db.execute(_INSERT, rows)
    indexing.enqueue(db, [row["id"] for row in rows])


def stored_rows(db: Connection, ids: Collection[str]) -> dict[str, Row[*tuple[Any, ...]]]:
    return {row.id: row for row in rows_for(db, _STORED, ids)}


def edit(
    db: Connection, edits: dict[str, dict[str, Any]], stored: dict[str, Row[*tuple[Any, ...]]]
) -> list[str]:
    """Write and log the edits that differ from the stored rows, and return the changed ids."""
    changed = []
    for id, columns in edits.items():
        old = stored[id]._mapping
        new = {name: value for name, value in columns.items() if value != old[name]}
        if not new:
            continue
        if new.keys() & _ANALYSED_FROM:
            new["pending"] = True
        if new.get("given_category"):
            new["category"] = new["given_category"]
        if new.get("published") is not None:
            new["time"] = new["published"]
        db.execute(_EDIT, new | {"edited": id})
        changed.append(id)
    log.append_changes(db, log.Kind.ARTICLE, changed)
    indexing.enqueue(db, changed)
    return changed


def remove(db: Connection, ids: Collection[str]) -> list[str]:
    """Remove articles and return the ids that existed. Their entries stay, as tombstones."""
    found = sorted(existing(db, ids))
    for part in chunks(found):
        indexing.remove(db, list(db.scalars(select(articles.c.number).where(ID_IN_VALUES), part)))
        db.execute(delete(articles).where(ID_IN_VALUES), part)
        db.execute(delete(postings).where(postings.c.article.in_(VALUES)), part)
        versions.remove(db, texts.c.article.in_(part["values"]))
    log.append_changes(db, log.Kind.REMOVAL, found)
    return found


def description_id(user: str, interest: str, text: str) -> str:
    """The id of the private article that holds a text describing one of the user's interests."""
    return DESCRIPTION_PREFIX + short_id(origins.of_user(user), interest, text)


def descriptions(db: Connection, user: str, before: Seconds) -> dict[str, str]:
    """By article id, the name of the interest that each of the user's descriptions belongs to."""
    query = select(articles.c.id, articles.c.source).where(
        articles.c.id.between(f"{DESCRIPTION_PREFIX}0", f"{DESCRIPTION_PREFIX}g"),
        articles.c.origin == origins.of_user(user),
        articles.c.arrived < before,
    )
    return dict(db.execute(query).all())
