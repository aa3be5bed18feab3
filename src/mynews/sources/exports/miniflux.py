"""Miniflux's feeds and entries, from its API or from a saved API response."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from http import HTTPStatus
from urllib.parse import quote, urlsplit

from mynews.domain.feeds import Outline
from mynews.errors import InputError, LimitError
from mynews.limits import MINIFLUX_ENTRIES, NAME_CHARACTERS
from mynews.sources.exports.history import Export, exported_article, merge
from mynews.sources.feeds.cleanup import clean_title
from mynews.sources.feeds.items import RawItem
from mynews.sources.feeds.json_feed import files_at
from mynews.sources.fetch import Fetcher, FetchError
from mynews.sources.json_values import list_at, load_json, text_at, value_at
from mynews.sources.links import redact, web_link
from mynews.sources.sniffing import looks_like_json
from mynews.sources.strings import quoted
from mynews.sources.times import time_or_none

PAGE_SIZE = 250

_NOT_MINIFLUX = "that address does not answer as Miniflux does; give the address of its front page"


async def count_miniflux(fetcher: Fetcher, address: str, token: str) -> int:
    """How many entries the Miniflux account holds."""
    total = value_at(await _get(fetcher, _page(address, after=0, size=1), token), "total")
    return total if isinstance(total, int) else 0


async def fetch_miniflux(
    fetcher: Fetcher, address: str, token: str, fetched: Callable[[int], None] = lambda _: None
) -> Export:
    """Every subscription, and every entry that is read or starred.

    After each page, `fetched` is called with the number of entries so far.
    """
    feeds = await _get(fetcher, f"{_api(address)}/feeds", token)
    if not isinstance(feeds, list):
        raise InputError(_NOT_MINIFLUX)
    parts = [read_feeds(feeds)]
    # An offset would skip entries if Miniflux removed some meanwhile, so we page by id.
    after = count = 0
    for _ in range(MINIFLUX_ENTRIES // PAGE_SIZE + 1):
        entries = value_at(await _get(fetcher, _page(address, after, PAGE_SIZE), token), "entries")
        if not isinstance(entries, list):
            raise InputError(_NOT_MINIFLUX)
        if not entries:
            return merge(parts)
        last = value_at(entries[-1], "id")
        if not isinstance(last, int) or last <= after:
            raise InputError(_NOT_MINIFLUX)
        after, count = last, count + len(entries)
        marked = [entry for entry in entries if _is_read(entry) or _is_starred(entry)]
        page = await asyncio.to_thread(read_entries, marked)
        parts.append(replace(page, feeds=[], unread=len(entries) - len(marked)))
        fetched(count)
    raise LimitError(f"Miniflux holds more than the limit of {MINIFLUX_ENTRIES:,} entries")


def read_feeds(feeds: list[object]) -> Export:
    """The feeds, without credentials. `merge` adds those, and drops disabled feeds."""
    export, outlines = Export(), []
    for feed in feeds:
        address = text_at(feed, "feed_url")
        title = clean_title(text_at(feed, "title"))[:NAME_CHARACTERS]
        if not (url := web_link(address)):
            export.problems.append(
                f"the feed {quoted(title or redact(address))} has no web address"
            )
            continue
        folder = clean_title(text_at(feed, "category", "title"))[:NAME_CHARACTERS]
        outlines.append(Outline(url, title, folder, web_link(text_at(feed, "site_url"))))
        user, password = (quote(text_at(feed, key), safe="") for key in ("username", "password"))
        if user and "@" not in urlsplit(url).netloc:
            export.protected[url] = url.replace("://", f"://{user}:{password}@", 1)
        if value_at(feed, "disabled") is True:
            export.disabled[url] = title
    return replace(
        export, feeds=list(dict.fromkeys(outlines)), problems=[*dict.fromkeys(export.problems)]
    )


def read_entries(entries: list[object]) -> Export:
    feeds = [value_at(entry, "feed") for entry in entries]
    export = read_feeds([feed for feed in feeds if text_at(feed, "feed_url")])
    for number, entry in enumerate(entries, start=1):
        url = web_link(text_at(entry, "url"))
        item = RawItem(
            title=clean_title(text_at(entry, "title")),
            url=url,
            content=text_at(entry, "content"),
            base=url,
            published=time_or_none(text_at(entry, "published_at")),
            tags=[text_at(tag) for tag in list_at(entry, "tags")],
            authors=[text_at(entry, "author")],
            comments=web_link(text_at(entry, "comments_url")),
            media=files_at(entry, "enclosures", url),
        )
        if item.is_empty():
            export.problems.append(f"entry {number} has no title, link or text")
            continue
        title = text_at(entry, "feed", "title")
        export.entries.append(exported_article(item, title, _is_read(entry), _is_starred(entry)))
    return export


def _api(address: str) -> str:
    address = address.strip().rstrip("/").removesuffix("/unread").removesuffix("/v1")
    return f"{address if '://' in address else f'https://{address}'}/v1"


def _page(address: str, after: int, size: int) -> str:
    return f"{_api(address)}/entries?order=id&direction=asc&limit={size}&after_entry_id={after}"


async def _get(fetcher: Fetcher, url: str, token: str) -> object:
    if not token.strip().isprintable():
        raise InputError("that is not a Miniflux token; make one in Settings, API Keys")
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
