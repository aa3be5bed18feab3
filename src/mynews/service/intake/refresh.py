"""Polling feeds: fetched concurrently, parsed in worker processes, and stored as they finish."""

import asyncio
from collections.abc import Collection
from datetime import datetime
from hashlib import blake2b

from sqlalchemy import Connection

from mynews.errors import InputError, MyNewsError
from mynews.service.install import Install
from mynews.service.intake.ingest import IngestResult
from mynews.service.intake.polls import Poll, store_failure, store_poll
from mynews.service.intake.subscribe import subscription, subscription_at
from mynews.service.progress import Progress, silent
from mynews.sources.feeds import parse_feed
from mynews.sources.fetch import Fetched, Fetcher, FetchError
from mynews.sources.links import redact
from mynews.sources.parser_pool import in_worker, stop_idle_workers
from mynews.store import feeds
from mynews.store.feeds import Feed
from mynews.store.subscriptions import Subscription

MANY_ARTICLES = 500
"""Analysing this many takes much memory, so the parsers' is freed first."""

PollResult = tuple[Feed, Poll | MyNewsError]


def refresh(
    install: Install,
    at: datetime,
    *,
    every: bool = False,
    only: Collection[int] | None = None,
    progress: Progress = silent,
) -> IngestResult:
    """Poll the feeds that are due. With `every`, poll all feeds, or `only` those with these ids.

    New articles are readable at once, before they are analysed.
    """

    def chosen(db: Connection) -> list[Feed]:
        if every:
            return feeds.every(db, at.timestamp(), only)
        return feeds.due(db, at.timestamp(), install.leases.held(db))

    with install.database.read() as db:
        if not chosen(db):
            return IngestResult()
    with install.leases.hold("refresh") as lease:
        with install.database.write() as db:
            claimed = feeds.claim(db, chosen(db), lease)
        totals = asyncio.run(_poll_all(install, claimed, at, progress))
    if totals.added >= MANY_ARTICLES:
        stop_idle_workers()
    return totals


def poll_now(install: Install, user: str, number: int, at: datetime) -> Subscription:
    """Poll one of the reader's feeds, due or not, unless its host has asked for a pause."""
    feed = subscription(install, user, number).feed
    if feed.is_paused(at.timestamp()):
        raise InputError("Not checked: its server has asked us to wait until the next check.")
    refresh(install, at, every=True, only=[feed.id])
    return subscription_at(install, user, feed.url)


async def poll(fetcher: Fetcher, url: str, feed: Feed | None = None) -> Poll:
    """Fetch an address, and parse it unless it is unchanged since `feed` was last polled."""
    validators = (feed.etag, feed.last_modified) if feed else ()
    return await parse_response(await fetcher.get(url, *validators), feed.digest if feed else None)


async def parse_response(fetched: Fetched, last: int | None = None) -> Poll:
    if fetched.body is None:
        return Poll(fetched, last, None)
    digest = int.from_bytes(blake2b(fetched.body, digest_size=8).digest(), signed=True)
    if digest == last:
        return Poll(fetched, digest, None)
    document = await in_worker(parse_feed, fetched.body, fetched.url, fetched.content_type)
    return Poll(fetched, digest, document)


async def _poll_all(
    install: Install, claimed: list[Feed], at: datetime, progress: Progress
) -> IngestResult:
    totals, finished = IngestResult(), asyncio.Queue[PollResult]()

    async def attempt(feed: Feed) -> None:
        try:
            finished.put_nowait((feed, await poll(fetcher, feed.url, feed)))
        except (FetchError, InputError) as error:
            finished.put_nowait((feed, error))
        except Exception as error:  # a parser's crash on one feed must not stop the others
            finished.put_nowait((feed, InputError(f"Could not be read ({type(error).__name__}).")))

    async with Fetcher(install.settings.fetch_allow) as fetcher:
        attempts = asyncio.gather(*map(attempt, claimed))
        done, most_extra = 0, 0 if install.database.low_priority else 20
        while done < len(claimed):
            # Polls that finished during the last commit are stored in one transaction.
            ready = [await finished.get()]
            ready += [finished.get_nowait() for _ in range(min(finished.qsize(), most_extra))]
            await asyncio.to_thread(_store, install, ready, at, totals)
            done += len(ready)
            progress("Polling feeds", done, len(claimed))
        await attempts
    return totals


def _store(install: Install, results: list[PollResult], at: datetime, totals: IngestResult) -> None:
    with install.database.write() as db:
        for feed, result in results:
            if isinstance(result, Poll):
                merged = store_poll(db, feed, result, at.timestamp())
                totals.count(merged.new, merged.changed)
            else:
                store_failure(db, feed, result, at.timestamp())
                totals.problems.append(f"{redact(feed.url)}: {result}")
