"""From a feed's items to articles, and the keys that recognise them in a later poll."""

from collections import Counter
from collections.abc import Sequence
from hashlib import blake2b

from mynews.domain.articles import Article
from mynews.domain.feeds import Entry, FeedDocument
from mynews.errors import LimitError
from mynews.limits import ARTICLE_CHARACTERS, NAME_CHARACTERS
from mynews.sources.feeds import wording
from mynews.sources.feeds.drafts import Channel, Draft
from mynews.sources.links import clean_link, host_of
from mynews.sources.markup import first_image, paragraphs, sanitise, text_as_html
from mynews.sources.strings import one_line, shorten

LONGEST_KEY = 512  # PostgreSQL cannot index much more

_MOST_TAGS = 20
_OPENING = 1500  # characters, which hold too few tags to pass any limit


def document_from(channel: Channel, url: str) -> FeedDocument:
    title = shorten(channel.title or host_of(channel.site_url or url), NAME_CHARACTERS)
    drafts = [draft for draft in channel.drafts if not draft.is_empty()]
    addresses = (channel.site_url, url, *(draft.url for draft in drafts[:1]))
    source = wording.source_name(title, host_of(next(filter(None, addresses), "")))
    articles = [article_from_draft(draft, source) for draft in drafts]
    # An item that a feed lists twice is one item, not two that share a GUID.
    distinct: dict[tuple[str, ...], tuple[str, Article]] = {}
    for draft, article in zip(drafts, articles, strict=True):
        guid = one_line(draft.guid)
        distinct.setdefault((guid, article.url, _fingerprint(article)), (guid, article))
    entries = _entries(list(distinct.values()), channel.site_url)
    return FeedDocument(title, channel.site_url, entries, channel.ttl)


def article_from_draft(draft: Draft, source: str) -> Article:
    html, text = _content(draft.content or draft.summary, draft.base)
    opening = _content(draft.summary, draft.base)[1] if draft.content and draft.summary else text
    summary = wording.lead(opening, draft.title) or wording.lead(text, draft.title)
    has_more = not all(line in summary or line == draft.title for line in text)
    body = "\n\n".join(text)
    return Article(
        id="",
        title=draft.title or wording.title_from(body or summary) or _nameless(draft.url),
        summary=summary,
        body=body if has_more else "",
        url=clean_link(draft.url),
        source=source,
        published=draft.published,
        image=draft.image or first_image(html),
        html=html,
        tags=_tags(draft.tags),
    )


def digest(*parts: str) -> str:
    return blake2b("\0".join(parts).encode(), digest_size=12).hexdigest()


def _content(unsafe: str, base: str) -> tuple[str, list[str]]:
    """Sanitised HTML and its paragraphs."""
    try:
        html = sanitise(unsafe, base)
        text = paragraphs(html)
        if sum(map(len, text)) + 2 * len(text) > ARTICLE_CHARACTERS - 2 * wording.TITLE_LENGTH:
            raise LimitError(f"it is longer than the limit of {ARTICLE_CHARACTERS:,} characters")
    except LimitError as error:
        # Refusing the feed would let one outsize post block all the others for as long as it stays.
        opening = sanitise(unsafe[:_OPENING], base)
        notice = text_as_html(f"The rest of this article is left out: {error}.")
        return opening + notice, paragraphs(opening + notice)
    return html, wording.without_boilerplate(text)


def _nameless(url: str) -> str:
    return shorten(url.partition("://")[2], 100) or "Untitled"


def _tags(labels: Sequence[str]) -> tuple[str, ...]:
    tags = (wording.headline(label)[:NAME_CHARACTERS] for label in labels[:_MOST_TAGS])
    return tuple(dict.fromkeys(filter(None, tags)))


def _fingerprint(article: Article) -> str:
    date = article.published.isoformat() if article.published else ""
    return digest(article.title, date, article.summary, article.body, article.image)


def _entries(items: list[tuple[str, Article]], site_url: str) -> tuple[Entry, ...]:
    """Key each item by the most lasting thing that no other item of the document has."""
    choices = [_keys(guid, article, site_url) for guid, article in items]
    uses = Counter(key for keys in choices for key in set(keys))
    entries = []
    for keys, (_, article) in zip(choices, items, strict=True):
        key = next((key for key in keys if key and uses[key] == 1), keys[-1])
        link = keys[1] if uses[keys[1]] == 1 else ""
        entries.append(Entry(_bounded(key), link if link == _bounded(link) else "", article))
    return tuple(entries)


def _keys(guid: str, article: Article, site_url: str) -> tuple[str, ...]:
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
