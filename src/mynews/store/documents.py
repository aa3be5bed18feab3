"""Articles in the form that the engine takes, and their analyses."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np
from sqlalchemy import Connection, bindparam, exists, func, select, update

from mynews.domain.articles import Article
from mynews.domain.times import Seconds
from mynews.engine.documents import SUBJECT_TAG, SUMMARY_CHARACTERS, UNTAGGED, Analysis, Document
from mynews.store import log, origins, overrides, regrouping, versions
from mynews.store.articles import COLUMNS, ID_IN_VALUES, article_of
from mynews.store.database import VALUES, rows_for
from mynews.store.tables import articles, marks, postings, subscriptions
from mynews.store.visibility import offered_to, unread_by

_PRIVATE = articles.c.origin.startswith(origins.of_user(""))
_ONLY_MARKED = exists().where(
    marks.c.article == articles.c.id, marks.c.weight == 0, marks.c.starred.is_(None)
)
CAN_WAIT = _PRIVATE & _ONLY_MARKED.correlate(articles)
"""Imported reads that teach nothing. Only a search needs them analysed."""

_DOCUMENTS = select(
    *articles.c["id", "title", "source", "time", "terms", "published", "public"],
    *articles.c["analysed", "vector", "story", "thread", "former_groups", "category", "original"],
    *articles.c["format", "language", "url_section", "subjects", "extra"],
    func.substr(articles.c.summary, 1, SUMMARY_CHARACTERS),
).where(ID_IN_VALUES, articles.c.logged <= bindparam("position"))
_FEEDS = select(postings.c.article, postings.c.subscription).where(postings.c.article.in_(VALUES))
# `pending` is checked afterwards: as a condition, SQLite would search all that await analysis.
_PENDING = select(*COLUMNS, articles.c.given_category, articles.c.pending).where(ID_IN_VALUES)
_FIRST_AND_LAST_READER = select(func.min(subscriptions.c.user), func.max(subscriptions.c.user))
_FOLDERS = (
    select(articles.c.id, subscriptions.c.folders)
    .where(ID_IN_VALUES, ~articles.c.public, postings.c.article == articles.c.id)
    .where(subscriptions.c.id == postings.c.subscription + 0)
    .order_by(subscriptions.c.id + 0)
)
_ANALYSE = (
    update(articles)
    .where(articles.c.id == bindparam("analysed_id"))
    .values(pending=False, analysed=func.coalesce(articles.c.analysed, bindparam("log_number")))
)


def load(db: Connection, ids: Collection[str], position: int) -> list[Document]:
    """The documents in the order asked, without what the log learned of after `position`."""
    rows = rows_for(db, _DOCUMENTS, ids, position=position)
    feeds = defaultdict[str, list[int]](list)
    for article, feed in rows_for(db, _FEEDS, [row[0] for row in rows if not row[6]]):
        feeds[article].append(feed)
    divided = versions.divided(db, [row[0] for row in rows])
    overridden = overrides.of_articles(db, [row[0] for row in rows if row[6]])
    found = {}
    for id, title, source, time, terms, published, public, *rest in rows:
        analysed, vector, story, thread, former, category, *labels, subjects, extra, summary = rest
        analysis = None
        if vector is not None and analysed <= position:
            tags = np.frombuffer(subjects, SUBJECT_TAG) if subjects else UNTAGGED
            first, _ = regrouping.groups_at(0, story, thread, former)
            story, thread = regrouping.groups_at(position, story, thread, former)
            vector = np.frombuffer(vector, "<f4")
            original, format, language, section = labels
            analysis = Analysis(
                vector, category, story, original, format, language, section, tags, thread, first
            )
        audience = None if public else frozenset(feeds[id])
        terms = np.frombuffer(terms, "<i4")
        dated = published is not None
        document = Document(
            id, title, source, time, terms, analysis, dated, audience, summary, extra
        )
        if id in overridden:
            document = replace(document, overrides=overridden[id])
        found[id] = _neutral(document, divided[id]) if id in divided else document
    return [found[id] for id in ids if id in found]


def _neutral(document: Document, divided: versions.Divided) -> Document:
    each = (replace(document, **version._asdict()) for version in divided.versions)
    title, source = divided.title, divided.source
    return replace(document, title=title, source=source, summary="", versions=tuple(each))


def latest_unread(db: Connection, user: str | None, before: Seconds, count: int) -> list[str]:
    query = (
        select(articles.c.id)
        .where(articles.c.time <= before, offered_to(user), unread_by(user))
        .order_by(articles.c.time.desc())
        .limit(count)
    )
    return list(db.scalars(query))


def latest_logged(db: Connection, position: int, count: int) -> list[str]:
    """The newest of the articles that had arrived by this place in the log, newest first."""
    query = select(articles.c.id).where(articles.c.logged <= position)
    return list(db.scalars(query.order_by(articles.c.time.desc()).limit(count)))


def latest_analysed(db: Connection, count: int) -> list[str]:
    """The ids last analysed, in the order that they were, less imports, which join no story.

    Those that await a new analysis are left out, so that an upgrade meets them in order of time.
    """
    query = select(articles.c.id, articles.c.pending)
    query = query.where(articles.c.analysed.is_not(None), ~_PRIVATE)
    rows = db.execute(query.order_by(articles.c.analysed.desc()).limit(count)).all()
    return [id for id, is_pending in reversed(rows) if not is_pending]


def pending_ids(db: Connection) -> tuple[list[str], list[str]]:
    """The news and the imports that await analysis, each in the order to take them."""
    query = select(articles.c.id).where(articles.c.pending)
    oldest_first = articles.c["time", "number"]  # as stories unfold, and as interests grew
    news = query.where(~_PRIVATE).order_by(*oldest_first)
    imported = query.where(_PRIVATE).order_by(CAN_WAIT, *oldest_first)
    return list(db.scalars(news)), list(db.scalars(imported))


def count_just_ingested(db: Connection, since: Seconds) -> int:
    """How many posted or ingested articles have arrived since then, and await analysis."""
    query = select(func.count()).where(articles.c.pending, articles.c.public)
    return db.scalar(query.where(articles.c.arrived > since)) or 0


def count_pending(db: Connection) -> int:
    return db.execute(select(func.count()).where(articles.c.pending)).scalar_one()


def pending(db: Connection, ids: Collection[str]) -> dict[str, Article]:
    """Those of the articles that await analysis, each with only the category it was given."""
    rows = [row for row in rows_for(db, _PENDING, ids) if row.pending]
    folders = _lone_readers_folders(db, [row.id for row in rows])
    found = {
        row.id: replace(
            article_of(row), category=row.given_category, tags=(*row.tags, *folders[row.id])
        )
        for row in rows
    }
    return {id: found[id] for id in ids if id in found}


def save_analyses(db: Connection, analyses: Mapping[str, Analysis]) -> None:
    numbers = log.append_changes(db, log.Kind.ANALYSIS, list(analyses))
    rows = [
        {
            "analysed_id": id,
            "log_number": number,
            "vector": analysis.vector.astype("<f4").tobytes(),
            "category": analysis.category,
            "story": analysis.story,
            "thread": analysis.thread or analysis.story,
            "original": analysis.original,
            "format": analysis.format,
            "language": analysis.language,
            "url_section": analysis.url_section,
            "subjects": analysis.subjects.tobytes(),
        }
        for number, (id, analysis) in zip(numbers, analyses.items(), strict=True)
    ]
    if rows:
        db.execute(_ANALYSE, rows)


def discard_vectors(db: Connection) -> None:
    db.execute(update(articles).values(vector=None, pending=True))


def _lone_readers_folders(db: Connection, ids: Collection[str]) -> defaultdict[str, list[str]]:
    """Folders are evidence of the category, but only while one reader has all the feeds.

    An article has one category for all readers. One that reaches a second is analysed again.
    """
    folders = defaultdict[str, list[str]](list)
    first, last = db.execute(_FIRST_AND_LAST_READER).one()
    if first is not None and first == last:
        for id, own in rows_for(db, _FOLDERS, ids):
            folders[id] += own
    return folders
