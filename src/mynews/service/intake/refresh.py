"""Polling feeds: fetched together, parsed in worker processes, and stored as they come."""

import asyncio
from collections.abc import Callable, Collection
from datetime import datetime
from hashlib import blake2b
from typing import TypeVar

from loky import cpu_count, get_reusable_executor

from mynews.errors import InputError, MyNewsError
from mynews.service.install import Install
from mynews.service.intake.ingest import Intake
from mynews.service.intake.polls import Poll, store_failure, store_poll
from mynews.service.progress import Progress, silent
from mynews.sources.feeds import parse_feed
from mynews.sources.fetch import Fetched, Fetcher, FetchError
from mynews.sources.links import redact
from mynews.store import feeds
from mynews.store.feeds import Feed

LEASE = 15 * 60
"""Seconds for which other processes leave a claimed feed alone."""
MOST_WORKERS = 4

Outcome = tuple[Feed, Poll | MyNewsError]
Parsed = TypeVar("Parsed")


def refresh(
    install: Install,
    at: datetime,
    *,
    every: bool = False,
    only: Collection[int] | None = None,
    progress: Progress = silent,
) -> Intake:
    """Poll the feeds that are due, or `every` one. New articles can be read before analysis."""
    with install.database.write() as db:
        claimed = feeds.claim(db, at.timestamp(), LEASE, every, only)
    return asyncio.run(_poll_all(install, claimed, at, progress)) if claimed else Intake()


async def poll(fetcher: Fetcher, url: str, feed: Feed | None = None) -> Poll:
    """Fetch an address, and parse it unless it is what `feed` held last time."""
    validators = (feed.etag, feed.last_modified) if feed else ()
    return await parsed(await fetcher.get(url, *validators), feed.digest if feed else None)


async def parsed(fetched: Fetched, last: int | None = None) -> Poll:
    if fetched.body is None:
        return Poll(fetched, last, None)
    digest = int.from_bytes(blake2b(fetched.body, digest_size=8).digest(), signed=True)
    if digest == last:
        return Poll(fetched, digest, None)
    document = await in_worker(parse_feed, fetched.body, fetched.url, fetched.content_type)
    return Poll(fetched, digest, document)


async def in_worker(parse: Callable[..., Parsed], *arguments: object) -> Parsed:
    """In a thread, parsing would hold the interpreter's lock and slow every page being served."""
    workers = get_reusable_executor(min(cpu_count(), MOST_WORKERS), timeout=30)
    result: Parsed = await asyncio.wrap_future(workers.submit(parse, *arguments))
    return result


async def _poll_all(
    install: Install, claimed: list[Feed], at: datetime, progress: Progress
) -> Intake:
    intake, finished = Intake(), asyncio.Queue[Outcome]()

    async def attempt(feed: Feed) -> None:
        try:
            finished.put_nowait((feed, await poll(fetcher, feed.url, feed)))
        except (FetchError, InputError) as error:
            finished.put_nowait((feed, error))
        except Exception as error:  # whatever one feed does to a parser, the others go on
            finished.put_nowait((feed, InputError(f"Could not be read ({type(error).__name__}).")))

    async with Fetcher(install.settings.fetch_allow) as fetcher:
        attempts = asyncio.gather(*map(attempt, claimed))
        done, sharing = 0, 0 if install.database.yielding else 20
        while done < len(claimed):
            # All that finished during the last commit share the next.
            ready = [await finished.get()]
            ready += [finished.get_nowait() for _ in range(min(finished.qsize(), sharing))]
            await asyncio.to_thread(_store, install, ready, at, intake)
            done += len(ready)
            progress("Polling feeds", done, len(claimed))
        await attempts
    return intake


def _store(install: Install, outcomes: list[Outcome], at: datetime, intake: Intake) -> None:
    with install.database.write() as db:
        for feed, outcome in outcomes:
            if isinstance(outcome, Poll):
                intake.count(*store_poll(db, feed, outcome, at.timestamp()))
            else:
                store_failure(db, feed, outcome, at.timestamp())
                intake.problems.append(f"{redact(feed.url)}: {outcome}")
