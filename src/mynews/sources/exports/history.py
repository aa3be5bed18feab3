"""What a reader brings from elsewhere."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from mynews.domain.articles import Article
from mynews.domain.feeds import Outline
from mynews.limits import NAME_CHARACTERS
from mynews.sources.feeds.drafts import Draft
from mynews.sources.feeds.entries import LONGEST_KEY, article_from_draft
from mynews.sources.feeds.wording import headline, source_name
from mynews.sources.links import host_of, redact
from mynews.sources.strings import quoted


@dataclass(frozen=True, slots=True)
class Saved:
    """An article that the reader had, with its original date. Its `id` is empty."""

    article: Article
    link: str
    """As in `Entry.link`, so that the next refresh recognises it."""
    read: bool
    starred: bool
    labels: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Export:
    feeds: list[Outline] = field(default_factory=list)
    entries: list[Saved] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """One message for each feed or item that could not be used."""
    notes: list[str] = field(default_factory=list)
    """What was in order, but was left out."""
    unread: int = 0
    """How many unread articles were left out of `entries`."""
    protected: dict[str, str] = field(default_factory=dict)
    """By a feed's bare address, its address with credentials, which other parts may lack."""
    disabled: dict[str, str] = field(default_factory=dict)
    """By bare address, the titles of feeds that are turned off. Other parts may not say so."""


def saved(draft: Draft, feed_title: str, read: bool, starred: bool) -> Saved:
    source = source_name(headline(feed_title), host_of(draft.url))
    article = article_from_draft(draft, source[:NAME_CHARACTERS])
    return Saved(article, article.url if len(article.url) <= LONGEST_KEY else "", read, starred)


def merge(exports: Iterable[Export]) -> Export:
    """Several parts as one. An article that is in more than one keeps the marks of all."""
    parts = list(exports)
    protected = {bare: url for part in parts for bare, url in part.protected.items()}
    disabled = {bare: title for part in parts for bare, title in part.disabled.items()}
    feeds: dict[tuple[str, str], Outline] = {}
    entries: dict[tuple[object, ...], Saved] = {}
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
