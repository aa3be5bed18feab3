"""The whole of an article whose feed gives only a part. It is fetched only if the reader asks."""

import asyncio
from contextlib import suppress

from mynews.errors import InputError, NotFoundError
from mynews.service.articles import article, feeds_of
from mynews.service.install import Install
from mynews.service.intake.refresh import in_worker
from mynews.service.people import accounts
from mynews.service.reading import preferences
from mynews.sources.fetch import Fetcher, FetchError
from mynews.sources.pages import extract_article
from mynews.store import articles, full_texts

AT_A_TIME = 20
"""Pages fetched ahead for one reader in one turn of the chore."""


def stored(install: Install, user: str, id: str) -> str:
    """Sanitised HTML, or "" if there is none yet."""
    with install.database.read() as db:
        return full_texts.find(db, user, [id]).get(id, "")


def wanted(install: Install, user: str, id: str) -> bool:
    """Whether the reader's settings ask for it, and it has not been tried."""
    with install.database.read() as db:
        if full_texts.find(db, user, [id]):
            return False
    # An imported article is in none of the reader's feeds, so it is never wanted unasked.
    feeds = feeds_of(install, user, id)
    return any(feed.full_text for feed in feeds) or (
        bool(feeds) and preferences.of(install, user).full_text
    )


def extract(install: Install, user: str, id: str) -> str:
    """The text of the article's page. A success is kept; a failure is retried only on request."""
    url = article(install, user, id).url
    if html := stored(install, user, id):
        return html
    try:
        html = asyncio.run(_fetch(install, url))
    except (FetchError, InputError) as error:
        raise InputError(f"The full text could not be had: {error}") from error
    finally:
        with install.database.write() as db:
            if articles.visible(db, user, [id]):  # it may have been erased meanwhile
                full_texts.put(db, user, id, html)
    return html


def fetch_wanted(install: Install) -> None:
    """Fetch ahead for full-text feeds, so that pages and phones need not wait."""
    for user in accounts.names(install):
        with install.database.read() as db:
            ids = full_texts.wanted(db, user, AT_A_TIME)
        for id in ids:
            with suppress(InputError, NotFoundError):
                extract(install, user, id)


async def _fetch(install: Install, url: str) -> str:
    if not url:
        raise InputError("the article has no link.")
    async with Fetcher(install.settings.fetch_allow) as fetcher:
        page = await fetcher.get(url)
    return await in_worker(extract_article, page.body or b"", page.url, page.content_type)
