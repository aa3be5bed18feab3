"""Importing feeds, stars and read state from another feed reader. No article's link is fetched."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import TypeVar

from sqlalchemy import Connection

from mynews.domain.events import Event, EventType
from mynews.errors import InputError
from mynews.limits import MEGABYTE
from mynews.service.install import Install
from mynews.service.intake import import_jobs, subscribe
from mynews.service.intake.import_jobs import ImportJob, ImportResult
from mynews.service.progress import Progress, silent
from mynews.sources.exports import (
    Export,
    ExportedArticle,
    count_miniflux,
    fetch_miniflux,
    read_export,
    unpacked_size,
)
from mynews.sources.fetch import Fetcher, FetchError
from mynews.sources.strings import quoted
from mynews.store import articles, dedup, imports, log, marks, origins
from mynews.store.hashes import short_id

T = TypeVar("T")

READ_WEIGHT = 0.2
"""Most feed readers mark whatever was scrolled past as read, so a read weighs less than a star."""
MOST_TRAINING_READS = 2_000
"""Older reads get weight 0, since learning from them all would delay the first edition."""
BATCH = 100
"""Feeds or articles in one transaction, which every other writer waits for."""
MOST_BYTES_IN_PROCESS = MEGABYTE
MOST_ENTRIES_IN_PROCESS = 500


def import_file(
    install: Install, user: str, data: bytes, at: datetime, progress: Progress = silent
) -> ImportResult:
    """Import another reader's export: JSON, OPML, or a zip of them."""
    return import_jobs.run(install, user, partial(_from_file, data, at), progress)


def import_miniflux(
    install: Install, user: str, address: str, token: str, at: datetime, progress: Progress = silent
) -> ImportResult:
    """Import from a running Miniflux. The token is not kept."""
    return import_jobs.run(install, user, partial(_from_miniflux, address, token, at), progress)


def start_file(install: Install, user: str, data: bytes, at: datetime) -> None:
    """As `import_file`, but in the background. `import_jobs.status` reports its progress."""
    task = partial(_from_file, data, at)
    import_jobs.start(install, user, task, lambda: unpacked_size(data) > MOST_BYTES_IN_PROCESS)


def start_miniflux(install: Install, user: str, address: str, token: str, at: datetime) -> None:
    """As `import_miniflux`, but in the background."""

    def is_large() -> bool:
        return _call_miniflux(install, count_miniflux, address, token) > MOST_ENTRIES_IN_PROCESS

    import_jobs.start(install, user, partial(_from_miniflux, address, token, at), is_large)


def _from_file(data: bytes, at: datetime, job: ImportJob) -> ImportResult:
    return _import(job, read_export(data), at)


def _from_miniflux(address: str, token: str, at: datetime, job: ImportJob) -> ImportResult:
    fetch = partial(fetch_miniflux, fetched=job.advance)
    return _import(job, _call_miniflux(job.install, fetch, address, token), at)


def _call_miniflux(
    install: Install, call: Callable[[Fetcher, str, str], Awaitable[T]], address: str, token: str
) -> T:
    async def ask() -> T:
        async with Fetcher(install.settings.fetch_allow) as fetcher:
            return await call(fetcher, subscribe.normalise_url(address), token)

    try:
        return asyncio.run(ask())
    except FetchError as error:
        raise InputError(f"Miniflux could not be read: {error}") from error


def _import(job: ImportJob, export: Export, at: datetime) -> ImportResult:
    install, user = job.install, job.user
    imported = ImportResult(problems=list(export.problems), notes=export.notes + _notes(export))
    entries = _weighted([entry for entry in export.entries if _is_marked(entry)], at)
    total = len(export.feeds) + len(entries)
    for start in range(0, len(export.feeds), BATCH):
        job.advance(start, total)
        outlines, problems = subscribe.check_addresses(export.feeds[start : start + BATCH])
        with job.write() as db:
            imported.feeds += sum(
                subscribe.add_subscription(db, user, outline, at) for outline in outlines
            )
        imported.problems += problems
    with install.database.read() as db:
        known = imports.known_links(db, user) if entries else {}
    for start in range(0, len(entries), BATCH):
        job.advance(len(export.feeds) + start, total)
        with job.write() as db:
            for event in _store(db, user, entries[start : start + BATCH], known, at):
                imported.stars += event.type == EventType.STAR
                imported.reads += event.type == EventType.READ
    return imported


def _is_marked(entry: ExportedArticle) -> bool:
    return entry.read or entry.starred


def _notes(export: Export) -> list[str]:
    """Messages about the articles that were unread, or labelled but not starred."""
    notes = []
    unmarked = [entry for entry in export.entries if not _is_marked(entry)]
    if unread := export.unread + sum(not entry.labels for entry in unmarked):
        notes.append(
            f"Unread articles that were left out: {unread:,}."
            " Your feeds will bring those that they still carry."
        )
    if labelled := [entry for entry in export.entries if entry.labels and not entry.starred]:
        notes.append(
            f"Articles with a label but no star: {len(labelled):,}. MyNews has no labels, so the"
            " read ones came as reads and the others were left out. To have them in Starred, star"
            " them in your old reader and import again."
        )
    return notes + [
        f"Left out, with the label {quoted(', '.join(entry.labels))}:"
        f" {entry.article.title} {entry.article.url}".strip()
        for entry in unmarked
        if entry.labels
    ]


def _weighted(
    entries: Sequence[ExportedArticle], at: datetime
) -> list[tuple[ExportedArticle, float]]:
    """The entries, oldest first, each with the weight of its read."""
    # A link that several entries share, such as a site's front page, identifies none of them.
    uses = Counter(entry.link for entry in entries)
    ordered = [entry if uses[entry.link] == 1 else replace(entry, link="") for entry in entries]
    ordered.sort(key=lambda entry: entry.article.published or at)
    earlier = len(ordered) - MOST_TRAINING_READS
    return [(entry, 0 if n < earlier else READ_WEIGHT) for n, entry in enumerate(ordered)]


def _store(
    db: Connection,
    user: str,
    entries: Sequence[tuple[ExportedArticle, float]],
    known: dict[str, str],
    at: datetime,
) -> list[Event]:
    """Mark each entry's article, first storing it as a private one if the reader has no copy.

    Return the events that are new.
    """
    private, events, by_link = [], [], {}
    copies = articles.find_visible(db, user, {known[e.link] for e, _ in entries if e.link in known})
    for entry, weight in entries:
        article, copy = entry.article, copies.get(known.get(entry.link, ""))
        if copy and not dedup.same_with_one_link(copy, article):  # the link has been reused
            entry, copy = replace(entry, link=""), None
        key = short_id(entry.link or (article.url, article.title, article.published))
        if copy:
            id = copy.id
        else:
            id = short_id(origins.of_user(user), key)
            published = article.published and min(article.published, at)
            private.append(replace(article, id=id, published=published))
        if entry.link:
            by_link[entry.link] = id
        # With an id, an event counts once however often the file is imported.
        event = Event(user, id, min(article.published or at, at))
        if entry.read:
            events.append(replace(event, id=f"imported read {key}", weight=weight))
        if entry.starred:
            events.append(replace(event, id=f"imported star {key}", type=EventType.STAR))
    articles.put(db, private, at.timestamp(), origins.of_user(user), public=False)
    imports.save_links(db, user, by_link)
    new = log.append_events(db, events)
    marks.apply(db, new)
    return new
