"""Bringing in articles that reach every reader: from files, or from a program."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from mynews.domain.articles import Article
from mynews.domain.feeds import FeedDocument
from mynews.errors import InputError
from mynews.service.articles import missing
from mynews.service.install import Install
from mynews.service.progress import Progress, silent
from mynews.sources.files import files_under, read_file
from mynews.store import articles, merging
from mynews.store.hashes import short_id

BATCH = 2_000


@dataclass(slots=True)
class Intake:
    """What an ingest or a refresh did."""

    added: int = 0
    updated: int = 0
    problems: list[str] = field(default_factory=list)
    """One message for each file or feed that could not be read."""

    def count(self, added: Sequence[str], updated: Sequence[str]) -> None:
        self.added += len(added)
        self.updated += len(updated)


def ingest_files(
    install: Install, paths: Iterable[Path], at: datetime, progress: Progress = silent
) -> Intake:
    """Store and analyse what the files hold. A bad file is reported, and stops no other."""
    intake = Intake()
    files = files_under(paths)
    for done, file in enumerate(files, 1):
        try:
            content = read_file(file)
        except InputError as error:
            intake.problems.append(str(error))
        else:
            if isinstance(content, FeedDocument):
                _store_saved_feed(install, content, at, intake)
            else:
                _store(install, content, at, intake)
        progress("Reading files", done, len(files))
    install.analyst.analyse_pending(progress)
    install.learner.catch_up()
    return intake


def ingest_articles(install: Install, given: Sequence[Article], at: datetime) -> Intake:
    """Store and analyse articles. One whose id is known is updated."""
    intake = Intake()
    _store(install, given, at, intake)
    oldest_first = sorted(given, key=lambda article: article.published or at)
    install.analyst.analyse([article.id for article in oldest_first])
    install.learner.catch_up()
    return intake


def remove_article(install: Install, id: str) -> None:
    with install.database.write() as db:
        if not articles.visible(db, None, [id]):
            raise missing(id)
        articles.remove(db, [id])


def _store(install: Install, given: Sequence[Article], at: datetime, intake: Intake) -> None:
    latest = list({article.id: article for article in given}.values())
    for start in range(0, len(latest), BATCH):
        with install.database.write() as db:
            intake.count(*articles.put(db, latest[start : start + BATCH], at.timestamp()))


def _store_saved_feed(install: Install, feed: FeedDocument, at: datetime, intake: Intake) -> None:
    # A saved feed has no address, and its file's name may change from one poll to the next.
    scope = merging.Scope(f"saved:{short_id(feed.site_url, feed.title)}")
    with install.database.write() as db:
        merged = merging.merge(db, scope, feed.entries, at.timestamp())
    intake.count(merged.new, merged.changed)
