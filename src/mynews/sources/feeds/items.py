"""Turning parsed feed items into articles, with the keys that identify them in later polls."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from hashlib import blake2b
from typing import TypeVar

from mynews.domain.articles import Article
from mynews.domain.feeds import Entry, FeedDocument
from mynews.errors import LimitError
from mynews.limits import ARTICLE_CHARACTERS, FEED_ITEMS, NAME_CHARACTERS
from mynews.sources.feeds import cleanup
from mynews.sources.links import clean_link, host_of
from mynews.sources.markup import first_image, paragraphs, sanitise, text_as_html
from mynews.sources.strings import one_line, shorten

LONGEST_KEY = 512  # PostgreSQL cannot index much more

_MOST_TAGS = 20
_OPENING = 1500  # characters; too short to exceed any limit on tags

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class RawItem:
    """An item as parsed. The title and tags are plain text; summary and content are unsafe HTML."""

    guid: str = ""
    title: str = ""
    url: str = ""
    summary: str = ""
    content: str = ""
    base: str = ""
    """What links in the HTML are relative to."""
    published: datetime | None = None
    image: str = ""
    tags: Sequence[str] = ()

    def is_empty(self) -> bool:
        return not (self.title or self.url or self.summary or self.content or self.image)


@dataclass(frozen=True, slots=True)
class RawFeed:
    """A feed as parsed from any format, before its text is cleaned."""

    title: str
    site_url: str
    items: Sequence[RawItem]
    ttl: float = 0.0
    """In seconds."""


def within_limit(items: list[T]) -> list[T]:
    if len(items) > FEED_ITEMS:
        raise LimitError(f"it has more than the limit of {FEED_ITEMS:,} items")
    return items


def document_from(feed: RawFeed, url: str) -> FeedDocument:
    title = shorten(feed.title or host_of(feed.site_url or url), NAME_CHARACTERS)
    items = [item for item in feed.items if not item.is_empty()]
    addresses = (feed.site_url, url, *(item.url for item in items[:1]))
    source = cleanup.source_name(title, host_of(next(filter(None, addresses), "")))
    articles = [article_from_item(item, source) for item in items]
    # An item that a feed lists twice is one item, not two that share a GUID.
    distinct: dict[tuple[str, ...], tuple[str, Article]] = {}
    for item, article in zip(items, articles, strict=True):
        guid = one_line(item.guid)
        distinct.setdefault((guid, article.url, _fingerprint(article)), (guid, article))
    entries = _entries(list(distinct.values()), feed.site_url)
    return FeedDocument(title, feed.site_url, entries, feed.ttl)


def article_from_item(item: RawItem, source: str) -> Article:
    html, text = _content(item.content or item.summary, item.base)
    opening = _content(item.summary, item.base)[1] if item.content and item.summary else text
    summary = cleanup.lead(opening, item.title) or cleanup.lead(text, item.title)
    has_more = not all(line in summary or line == item.title for line in text)
    body = "\n\n".join(text)
    return Article(
        id="",
        title=item.title or cleanup.title_from(body or summary) or _title_from_url(item.url),
        summary=summary,
        body=body if has_more else "",
        url=clean_link(item.url),
        source=source,
        published=item.published,
        image=item.image or first_image(html),
        html=html,
        tags=_tags(item.tags),
    )


def digest(*parts: str) -> str:
    return blake2b("\0".join(parts).encode(), digest_size=12).hexdigest()


def _content(unsafe: str, base: str) -> tuple[str, list[str]]:
    """Sanitised HTML and its paragraphs."""
    try:
        html = sanitise(unsafe, base)
        text = paragraphs(html)
        if sum(map(len, text)) + 2 * len(text) > ARTICLE_CHARACTERS - 2 * cleanup.TITLE_LENGTH:
            raise LimitError(f"it is longer than the limit of {ARTICLE_CHARACTERS:,} characters")
    except LimitError as error:
        # Truncate the item, because rejecting the feed would block its other items too.
        opening = sanitise(unsafe[:_OPENING], base)
        notice = text_as_html(f"The rest of this article is left out: {error}.")
        return opening + notice, paragraphs(opening + notice)
    return html, cleanup.without_boilerplate(text)


def _title_from_url(url: str) -> str:
    return shorten(url.partition("://")[2], 100) or "Untitled"


def _tags(labels: Sequence[str]) -> tuple[str, ...]:
    tags = (cleanup.clean_title(label)[:NAME_CHARACTERS] for label in labels[:_MOST_TAGS])
    return tuple(dict.fromkeys(filter(None, tags)))


def _fingerprint(article: Article) -> str:
    date = article.published.isoformat() if article.published else ""
    return digest(article.title, date, article.summary, article.body, article.image)


def _entries(items: list[tuple[str, Article]], site_url: str) -> tuple[Entry, ...]:
    """Give each item its most stable key that no other item in the document shares."""
    choices = [_candidate_keys(guid, article, site_url) for guid, article in items]
    uses = Counter(key for keys in choices for key in set(keys))
    entries = []
    for keys, (_, article) in zip(choices, items, strict=True):
        key = next((key for key in keys if key and uses[key] == 1), keys[-1])
        link = keys[1] if uses[keys[1]] == 1 else ""
        entries.append(Entry(_bounded(key), link if link == _bounded(link) else "", article))
    return tuple(entries)


def _candidate_keys(guid: str, article: Article, site_url: str) -> tuple[str, ...]:
    # A link to the front page identifies nothing, even if only one item has it today.
    link = "" if article.url.rstrip("/") == site_url.rstrip("/") else article.url
    date = article.published.isoformat() if article.published else ""
    return (
        clean_link(guid),
        link,
        digest(guid, article.url, article.title, date),
        digest(guid, article.url, _fingerprint(article)),
    )


def _bounded(key: str) -> str:
    return key if len(key) <= LONGEST_KEY else digest(key)
