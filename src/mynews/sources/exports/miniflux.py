"""Miniflux's feeds and entries, from its API or from a saved answer of it."""

import asyncio
from http import HTTPStatus
from urllib.parse import quote

from mynews.domain.feeds import Outline
from mynews.errors import InputError, LimitError
from mynews.limits import MINIFLUX_ENTRIES, NAME_CHARACTERS
from mynews.sources.exports.history import Export, merge, saved
from mynews.sources.feeds.drafts import Draft
from mynews.sources.feeds.wording import headline
from mynews.sources.fetch import Fetcher, FetchError
from mynews.sources.formats import looks_like_json
from mynews.sources.json_values import list_at, load_json, text_at, value_at
from mynews.sources.links import web_link
from mynews.sources.times import time_or_none

PAGE_SIZE = 250

_NOT_MINIFLUX = "that address does not answer as Miniflux does; give the address of its front page"


async def fetch_miniflux(fetcher: Fetcher, address: str, token: str) -> Export:
    """Every subscription, and every entry that is read or starred."""
    address = address.strip().rstrip("/").removesuffix("/unread").removesuffix("/v1")
    api = f"{address if '://' in address else f'https://{address}'}/v1"
    feeds = await _get(fetcher, f"{api}/feeds", token)
    if not isinstance(feeds, list):
        raise InputError(_NOT_MINIFLUX)
    parts = [Export(feeds=_outlines(feeds))]
    # An offset would skip entries if Miniflux removed some meanwhile, so we page by id.
    after = 0
    for _ in range(MINIFLUX_ENTRIES // PAGE_SIZE + 1):
        query = f"order=id&direction=asc&limit={PAGE_SIZE}&after_entry_id={after}"
        entries = value_at(await _get(fetcher, f"{api}/entries?{query}", token), "entries")
        if not isinstance(entries, list):
            raise InputError(_NOT_MINIFLUX)
        if not entries:
            return merge(parts)
        last = value_at(entries[-1], "id")
        if not isinstance(last, int) or last <= after:
            raise InputError(_NOT_MINIFLUX)
        after = last
        marked = [entry for entry in entries if _is_read(entry) or _is_starred(entry)]
        parts.append(await asyncio.to_thread(read_entries, marked))
    raise LimitError(f"Miniflux holds more than the limit of {MINIFLUX_ENTRIES:,} entries")


def read_entries(entries: list[object]) -> Export:
    export = Export(feeds=_outlines([value_at(entry, "feed") for entry in entries]))
    for number, entry in enumerate(entries, start=1):
        url = web_link(text_at(entry, "url"))
        draft = Draft(
            title=headline(text_at(entry, "title")),
            url=url,
            content=text_at(entry, "content"),
            base=url,
            published=time_or_none(text_at(entry, "published_at")),
            tags=[text_at(tag) for tag in list_at(entry, "tags")],
        )
        if draft.is_empty():
            export.problems.append(f"entry {number} has no title, link or text")
            continue
        title = text_at(entry, "feed", "title")
        export.entries.append(saved(draft, title, _is_read(entry), _is_starred(entry)))
    return export


async def _get(fetcher: Fetcher, url: str, token: str) -> object:
    try:
        body = (await fetcher.get(url, headers={"X-Auth-Token": token.strip()})).body or b""
    except FetchError as error:
        if error.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            raise InputError("Miniflux refused the token; make one in Settings, API Keys") from None
        raise
    if not looks_like_json(body):
        raise InputError(_NOT_MINIFLUX)
    return load_json(body)


def _is_read(entry: object) -> bool:
    return text_at(entry, "status").lower() == "read"


def _is_starred(entry: object) -> bool:
    return value_at(entry, "starred") is True


def _outlines(feeds: list[object]) -> list[Outline]:
    by_url = {_feed_url(feed): feed for feed in feeds}
    return [
        Outline(
            url,
            title=headline(text_at(feed, "title"))[:NAME_CHARACTERS],
            folder=headline(text_at(feed, "category", "title"))[:NAME_CHARACTERS],
            site_url=web_link(text_at(feed, "site_url")),
        )
        for url, feed in by_url.items()
        if url
    ]


def _feed_url(feed: object) -> str:
    """The feed's address, with the credentials that Miniflux keeps beside it."""
    url = web_link(text_at(feed, "feed_url"))
    user, password = (quote(text_at(feed, key), safe="") for key in ("username", "password"))
    return url.replace("://", f"://{user}:{password}@", 1) if user and "@" not in url else url
