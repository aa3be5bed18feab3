"""Fetching an article's full text when its feed has only an excerpt, if the reader asks for it."""

import asyncio
from contextlib import suppress

from mynews.domain.articles import Article
from mynews.engine.text.tokens import stems
from mynews.errors import InputError, NotFoundError
from mynews.service.articles import article, feeds_of, require_visible
from mynews.service.install import Install
from mynews.service.people import accounts
from mynews.service.reading import preferences
from mynews.sources.fetch import Fetcher, FetchError
from mynews.sources.interstitials import LONGEST_INTERSTITIAL
from mynews.sources.markup import paragraphs
from mynews.sources.pages import extract_article
from mynews.sources.parser_pool import in_worker
from mynews.store import articles, full_texts
from mynews.store.full_texts import FullText

PREFETCH_BATCH = 20
"""Pages fetched for one reader in one call of `fetch_wanted`."""
FEWEST_TELLING_WORDS = 4
"""A true article may well repeat none of a shorter headline and summary."""


def stored(install: Install, user: str, id: str) -> FullText:
    with install.database.read() as db:
        return full_texts.find(db, user, [id]).get(id, FullText())


def show(install: Install, user: str, id: str, shown: bool) -> None:
    """Switch between the fetched text and the feed's, on the pages and in the reader's apps."""
    require_visible(install, user, [id])
    with install.database.write() as db:
        full_texts.hide(db, user, id, not shown)


def wanted(install: Install, user: str, id: str) -> bool:
    """Whether the reader's settings ask for this article's full text, and no fetch was tried."""
    with install.database.read() as db:
        if full_texts.find(db, user, [id]):
            return False
    # An imported article is in none of the reader's feeds, so it is never fetched automatically.
    # Nor is a newsletter, which is whole already.
    feeds = [sub for sub in feeds_of(install, user, id) if not sub.feed.is_newsletter]
    return any(feed.full_text for feed in feeds) or (
        bool(feeds) and preferences.of(install, user).full_text
    )


def extract(install: Install, user: str, id: str) -> FullText:
    """Fetch the article's page and store its text. A failure is stored, and not retried unasked."""
    from_feed = article(install, user, id)
    try:
        html = asyncio.run(_fetch(install, from_feed.url))
    except (FetchError, InputError) as error:
        text = stored(install, user, id)._replace(
            problem=f"The full text could not be had: {error}"
        )
    else:
        text = FullText(html, "\n\n".join(paragraphs(html)))
        if problem := _reason_to_reject(text.body, from_feed):
            text = text._replace(hidden=True, problem=problem)
    with install.database.write() as db:
        if articles.visible(db, user, [id]):  # it may have been erased meanwhile
            full_texts.put(db, user, id, text)
    return text


def fetch_wanted(install: Install) -> None:
    """Prefetch the articles of full-text feeds, so that pages and apps need not wait."""
    for user in accounts.names(install):
        with install.database.read() as db:
            ids = full_texts.wanted(db, user, PREFETCH_BATCH)
        for id in ids:
            with suppress(NotFoundError):
                extract(install, user, id)


def _reason_to_reject(fetched: str, from_feed: Article) -> str:
    """Why the feed's text should be shown instead of the fetched one, or "" if it should not."""
    if len(fetched) < len(from_feed.body or from_feed.summary):
        return "The page had less text than the feed."
    # This catches a paywall, consent page or error page in any language.
    expected = set(stems(f"{from_feed.title} {from_feed.summary}"))
    can_tell = len(fetched) <= LONGEST_INTERSTITIAL and len(expected) >= FEWEST_TELLING_WORDS
    if can_tell and 10 * len(expected.intersection(stems(fetched))) < len(expected):
        return "The page does not seem to be about this article."
    return ""


async def _fetch(install: Install, url: str) -> str:
    if not url:
        raise InputError("the article has no link.")
    async with Fetcher(install.settings.fetch_allow) as fetcher:
        page = await fetcher.get(url)
    return await in_worker(extract_article, page.body or b"", page.url, page.content_type)
