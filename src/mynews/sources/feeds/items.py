"""Turning parsed feed items into articles, with the keys that identify them in later polls."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from hashlib import blake2b
from html import unescape
from operator import attrgetter
from typing import NamedTuple, TypeVar

from mynews.domain.articles import Article, Media
from mynews.domain.feeds import Entry, FeedDocument
from mynews.errors import LimitError
from mynews.limits import (
    ARTICLE_CHARACTERS,
    ARTICLE_MEDIA,
    DESCRIPTION_CHARACTERS,
    FEED_ITEMS,
    NAME_CHARACTERS,
)
from mynews.sources.feeds import cleanup
from mynews.sources.feeds.authors import byline
from mynews.sources.feeds.boilerplate import NO_REPEATS, Repeats, own_text
from mynews.sources.links import clean_link, host_of
from mynews.sources.markup import Line, first_image, lines, paragraphs, sanitise, text_as_html
from mynews.sources.markup.players import media_in
from mynews.sources.strings import one_line, shorten

LONGEST_KEY = 512  # PostgreSQL cannot index much more

_MOST_TAGS = 20
_OPENING = 1500  # characters; too short to exceed any limit on tags
_DATELINE_LENGTH = 40
_SEARCHED_FOR_LEAD = 2500  # characters
_COMMENTS_LINK = re.compile(
    r'<a href="(http[^"]++)"[^<>]*+>\[?comments\]?</a>|>Comments URL: <a href="(http[^"]++)"',
    re.IGNORECASE,
)
_IDENTIFYING = attrgetter("url", "title", "published", "summary", "body", "image")

T = TypeVar("T")


class RawItem(NamedTuple):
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
    authors: Sequence[str] = ()
    comments: str = ""
    media: Sequence[Media] = ()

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


class _Draft(NamedTuple):
    """An item before its boilerplate is removed."""

    guid: str
    title: str
    """As given, so empty if the article's was made from its text."""
    article: Article
    opening: list[Line]
    """The first lines of its description."""
    lines: list[Line]
    """Those of its whole text."""


class _Content(NamedTuple):
    html: str
    lines: list[Line]
    text: list[str]
    """Its paragraphs, without a closing "Continue reading"."""


def within_limit(items: list[T]) -> list[T]:
    if len(items) > FEED_ITEMS:
        raise LimitError(f"it has more than the limit of {FEED_ITEMS:,} items")
    return items


def document_from(feed: RawFeed, url: str) -> FeedDocument:
    title = shorten(feed.title or host_of(feed.site_url or url), NAME_CHARACTERS)
    items = [item for item in feed.items if not item.is_empty()]
    addresses = (feed.site_url, url, *(item.url for item in items[:1]))
    source = cleanup.source_name(title, host_of(next(filter(None, addresses), "")))
    # An item that a feed lists twice is one item, not two that share a GUID.
    distinct: dict[tuple[object, ...], _Draft] = {}
    for draft in (_draft(item, source) for item in items):
        distinct.setdefault((draft.guid, _IDENTIFYING(draft.article)), draft)
    entries = _entries(list(distinct.values()), feed.site_url)
    return FeedDocument(title, feed.site_url, entries, feed.ttl)


def article_from_item(item: RawItem, source: str) -> Article:
    return _cleaned(_draft(item, source), NO_REPEATS)


def digest(*parts: str) -> str:
    return blake2b("\0".join(parts).encode(), digest_size=12).hexdigest()


def _draft(item: RawItem, source: str) -> _Draft:
    html, whole, text = content = _content(item.content or item.summary, item.base)
    teaser = _content(item.summary, item.base) if item.content and item.summary else content
    summary = cleanup.lead(teaser.text, item.title) or cleanup.lead(text, item.title)
    has_more = not all(line in summary or line == item.title for line in text)
    body = "\n\n".join(text)
    article = Article(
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
        author=byline(item.authors) if item.authors else "",
        comments=clean_link(item.comments or _comments_in(html)),
        media=_distinct([*item.media, *media_in(html)]),
    )
    return _Draft(one_line(item.guid), item.title, article, _first(teaser.lines), whole)


def _cleaned(draft: _Draft, repeats: Repeats) -> Article:
    """The article with a summary of its own text. Its HTML stays whole, so that the links do."""
    article = draft.article

    def summary_of(lines: list[Line]) -> str:
        own: list[str] = []
        for text in own_text(lines, article.title, article.source, repeats):
            own.append(text)
            if sum(map(len, own)) > cleanup.LEAD_LENGTH + len(draft.title) + _DATELINE_LENGTH:
                break
        return cleanup.lead(cleanup.without_boilerplate(own), draft.title, keep_breaks=True)

    summary = summary_of(draft.opening) or summary_of(_first(draft.lines))
    if summary and summary == article.summary:
        return article
    return replace(article, summary=summary, body=article.body if summary else "")


def _first(lines: list[Line]) -> list[Line]:
    found, room = [], _SEARCHED_FOR_LEAD
    for line in lines:
        found.append(
            Line(line.text[:room], line.unlinked[:room]) if len(line.text) > room else line
        )
        if (room := room - len(line.text)) <= 0:
            break
    return found


def _content(unsafe: str, base: str) -> _Content:
    try:
        html = sanitise(unsafe, base)
        found = lines(html)
        text = [line.text for line in found]
        if sum(map(len, text)) + 2 * len(text) > ARTICLE_CHARACTERS - 2 * cleanup.TITLE_LENGTH:
            raise LimitError(f"it is longer than the limit of {ARTICLE_CHARACTERS:,} characters")
    except LimitError as error:
        # Truncate the item, because rejecting the feed would block its other items too.
        opening = sanitise(unsafe[:_OPENING], base)
        notice = text_as_html(f"The rest of this article is left out: {error}.")
        return _Content(opening + notice, lines(opening + notice), paragraphs(opening + notice))
    return _Content(html, found, cleanup.without_boilerplate(text))


def _comments_in(html: str) -> str:
    """Some boards give the link to their discussion only in the text."""
    found = _COMMENTS_LINK.search(html) if "omments" in html else None
    return unescape(found[1] or found[2]) if found else ""


def _distinct(media: Sequence[Media]) -> tuple[Media, ...]:
    """Each file once, with whatever any mention of it says."""
    by_url: dict[str, Media] = {}
    for file in media:
        if file.url and (len(by_url) < ARTICLE_MEDIA or file.url in by_url):
            known = by_url.get(file.url, file)
            description = one_line(known.description or file.description)
            by_url[file.url] = Media(
                file.url, known.type or file.type, shorten(description, DESCRIPTION_CHARACTERS)
            )
    return tuple(by_url.values())


def _title_from_url(url: str) -> str:
    return shorten(url.partition("://")[2], 100) or "Untitled"


def _tags(labels: Sequence[str]) -> tuple[str, ...]:
    tags = (cleanup.clean_title(label)[:NAME_CHARACTERS] for label in labels[:_MOST_TAGS])
    return tuple(dict.fromkeys(filter(None, tags)))


def _fingerprint(article: Article) -> str:
    date = article.published.isoformat() if article.published else ""
    return digest(article.title, date, article.summary, article.body, article.image)


def _entries(drafts: list[_Draft], site_url: str) -> tuple[Entry, ...]:
    """Give each item its most stable key that no other item in the document shares."""
    given = [_given_keys(draft, site_url) for draft in drafts]
    uses = Counter(key for keys in given for key in set(keys))
    unique = [next((key for key in keys if key and uses[key] == 1), "") for keys in given]
    uses.update(_short_hash(draft) for draft, key in zip(drafts, unique, strict=True) if not key)
    repeats = Repeats.among([draft.opening for draft in drafts])
    entries = []
    for (_, given_link), own_key, draft in zip(given, unique, drafts, strict=True):
        key = own_key or _short_hash(draft)
        if uses[key] > 1:
            key = digest(draft.guid, draft.article.url, _fingerprint(draft.article))
        link = given_link if uses[given_link] == 1 and len(given_link) <= LONGEST_KEY else ""
        article = _cleaned(draft, repeats)
        uncleaned = None if article is draft.article else draft.article
        entries.append(Entry(_bounded(key), link, article, uncleaned))
    return tuple(entries)


def _given_keys(draft: _Draft, site_url: str) -> tuple[str, str]:
    # A link to the front page identifies nothing, even if only one item has it today.
    url = draft.article.url
    return clean_link(draft.guid), "" if url.rstrip("/") == site_url.rstrip("/") else url


def _short_hash(draft: _Draft) -> str:
    article = draft.article
    date = article.published.isoformat() if article.published else ""
    return digest(draft.guid, article.url, article.title, date)


def _bounded(key: str) -> str:
    return key if len(key) <= LONGEST_KEY else digest(key)
