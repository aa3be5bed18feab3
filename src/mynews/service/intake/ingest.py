"""Ingesting public articles, which every reader sees, from files or from a program."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from sqlalchemy import Connection

from mynews.domain.articles import Article
from mynews.domain.feeds import FeedDocument
from mynews.domain.overrides import PROMOTIONS, Override, OverrideAction
from mynews.domain.times import now
from mynews.errors import InputError
from mynews.service.articles import missing
from mynews.service.install import Install
from mynews.service.progress import Progress, silent
from mynews.sources.files import file_errors, files_under, read_file
from mynews.sources.records import ArticlePatch
from mynews.sources.strings import quoted
from mynews.store import articles, merging, origins, overrides
from mynews.store.hashes import short_id

BATCH = 2_000


@dataclass(slots=True)
class IngestResult:
    """The articles that an ingest or a refresh added and updated."""

    added: int = 0
    updated: int = 0
    problems: list[str] = field(default_factory=list)
    """One message for each file or feed that could not be read."""
    skipped: list[str] = field(default_factory=list)
    """The ids that were not stored, because they had been taken down."""

    def count(self, added: Sequence[str], updated: Sequence[str]) -> None:
        self.added += len(added)
        self.updated += len(updated)


def ingest_files(
    install: Install, paths: Iterable[Path], at: datetime, progress: Progress = silent
) -> IngestResult:
    """Store and analyse the files' articles. A bad file is reported and skipped."""
    totals = IngestResult()
    files = files_under(paths)
    for done, file in enumerate(files, 1):
        try:
            content = read_file(file)
            if isinstance(content, FeedDocument):
                _store_saved_feed(install, content, at, totals)
            else:
                with file_errors(file):
                    _store(install, content, at, totals)
        except InputError as error:
            totals.problems.append(str(error))
        progress("Reading files", done, len(files))
    install.analysis.analyse_pending(progress)
    install.learner.catch_up()
    return totals


def ingest_articles(
    install: Install, given: Sequence[Article | ArticlePatch], at: datetime
) -> IngestResult:
    """Store and analyse articles. One whose id is known keeps the fields that are not given."""
    totals = IngestResult()
    patches = [ArticlePatch.of(each) if isinstance(each, Article) else each for each in given]
    stored = _store(install, patches, at, totals)
    oldest_first = sorted(stored, key=lambda article: article.published or at)
    install.analysis.analyse([article.id for article in oldest_first])
    install.learner.catch_up()
    return totals


def remove_article(install: Install, id: str) -> None:
    """Take it down. It is not stored again until its `remove` override is withdrawn."""
    with install.database.write() as db:
        if not articles.public(db, [id]):
            raise missing(id)
        overrides.withdraw(db, id, PROMOTIONS)
        overrides.put(db, [Override(id, OverrideAction.REMOVE, now())])
        articles.remove(db, [id])


def _store(
    install: Install, patches: Sequence[ArticlePatch], at: datetime, totals: IngestResult
) -> list[Article]:
    """Store all the patches, or none if one cannot be applied, and return the articles."""
    by_id: dict[str, list[ArticlePatch]] = {}
    for patch in patches:
        by_id.setdefault(patch.id, []).append(patch)
    groups = list(by_id.items())
    batches = [dict(groups[start : start + BATCH]) for start in range(0, len(groups), BATCH)]
    # Each batch is its own transaction, so validate the later ones before storing the first.
    for batch in batches[1:]:
        with install.database.read() as db:
            _patched(db, batch, overrides.removed(db, batch))
    stored = []
    for batch in batches:
        with install.database.write() as db:
            removed = overrides.removed(db, batch)
            patched, changed = _patched(db, batch, removed)
            totals.skipped += sorted(removed)
            totals.count(*articles.put(db, changed, at.timestamp()))
            _reset_times(db, [id for id, group in batch.items() if any(map(_clears_date, group))])
        stored += patched
    return stored


def _patched(
    db: Connection, by_id: Mapping[str, Sequence[ArticlePatch]], removed: set[str]
) -> tuple[list[Article], list[Article]]:
    """Each article after its patches, and those of them that differ from what is stored."""
    by_id = {id: patches for id, patches in by_id.items() if id not in removed}
    rows = articles.stored_rows(db, by_id)
    # A private article counts as unknown, so that no field of it can reach a public one.
    public = articles.find(db, [id for id, row in rows.items() if row.public])
    known = {id: replace(each, category=rows[id].given_category) for id, each in public.items()}
    patched = dict(known)
    for id, patches in by_id.items():
        for patch in patches:
            try:
                patched[id] = patch.apply(patched.get(id))
                if id in rows and id not in known:
                    raise InputError(f"the id {quoted(id)} cannot be used; choose another")
            except InputError as error:
                raise type(error)(f"{patch.place or f'Article {quoted(id)}'}: {error}") from None
    in_order = [patched[id] for id in by_id]
    return in_order, [article for article in in_order if article != known.get(article.id)]


def _clears_date(patch: ArticlePatch) -> bool:
    return "published" in patch.given and patch.given["published"] is None


def _reset_times(db: Connection, ids: Sequence[str]) -> None:
    """An article whose date is cleared ranks by its arrival again, and is no longer withheld."""
    rows = articles.stored_rows(db, ids)
    undated = {id: {"time": row.arrived} for id, row in rows.items() if row.published is None}
    articles.edit(db, undated, rows)


def _store_saved_feed(
    install: Install, feed: FeedDocument, at: datetime, totals: IngestResult
) -> None:
    # A saved feed has no address, and its file's name may change from one poll to the next.
    origin = merging.Origin(origins.of_saved_feed(short_id(feed.site_url, feed.title)))
    with install.database.write() as db:
        merged = merging.merge(db, origin, feed.entries, at.timestamp())
        removed = articles.remove(db, overrides.removed(db, merged.new))
    totals.skipped += removed
    totals.count([id for id in merged.new if id not in removed], merged.changed)
