"""The contents of an export, in one form for all feed readers."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from mynews.domain.articles import Article
from mynews.domain.feeds import Outline
from mynews.limits import NAME_CHARACTERS
from mynews.sources.feeds.cleanup import clean_title, source_name
from mynews.sources.feeds.items import LONGEST_KEY, RawItem, article_from_item
from mynews.sources.links import host_of, redact
from mynews.sources.strings import quoted


@dataclass(frozen=True, slots=True)
class ExportedArticle:
    """An exported article, with its original date and its marks. Its `id` is empty."""

    article: Article
    link: str
    """As in `Entry.link`, so that the next refresh can match it."""
    read: bool
    starred: bool
    labels: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Export:
    feeds: list[Outline] = field(default_factory=list)
    entries: list[ExportedArticle] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """One message for each feed or item that could not be used."""
    notes: list[str] = field(default_factory=list)
    """Messages about valid content that was left out."""
    unread: int = 0
    """How many unread articles were left out of `entries`."""
    protected: dict[str, str] = field(default_factory=dict)
    """Maps a feed's address without credentials to the one with them. Other parts may lack it."""
    disabled: dict[str, str] = field(default_factory=dict)
    """The titles of disabled feeds, by address without credentials. Other parts may list them."""


def exported_article(item: RawItem, feed_title: str, read: bool, starred: bool) -> ExportedArticle:
    source = source_name(clean_title(feed_title), host_of(item.url))
    article = article_from_item(item, source[:NAME_CHARACTERS])
    return ExportedArticle(
        article, article.url if len(article.url) <= LONGEST_KEY else "", read, starred
    )


def merge(exports: Iterable[Export]) -> Export:
    """Combine the parts of an export. An article that is in several keeps the marks of all."""
    parts = list(exports)
    protected = {bare: url for part in parts for bare, url in part.protected.items()}
    disabled = {bare: title for part in parts for bare, title in part.disabled.items()}
    feeds: dict[tuple[str, str], Outline] = {}
    entries: dict[tuple[object, ...], ExportedArticle] = {}
    for part in parts:
        for feed in part.feeds:
            if feed.url not in disabled:
                url = protected.get(feed.url, feed.url)
                feeds.setdefault((url, feed.folder), replace(feed, url=url))
        for entry in part.entries:
            key = entry.article.url, entry.article.title, entry.article.published
            known = entries.get(key, entry)
            read, starred = known.read or entry.read, known.starred or entry.starred
            labels = tuple(dict.fromkeys(known.labels + entry.labels))
            entries[key] = replace(known, read=read, starred=starred, labels=labels)
    notes = [note for part in parts for note in part.notes] + [
        f"{quoted(title) if title else 'A feed'} ({redact(url)}) is disabled in Miniflux,"
        " so it was not subscribed to."
        for url, title in disabled.items()
    ]
    problems = [problem for part in parts for problem in part.problems]
    unread = sum(part.unread for part in parts)
    return Export(list(feeds.values()), list(entries.values()), problems, notes, unread)
