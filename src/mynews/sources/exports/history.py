"""What a reader brings from elsewhere."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from mynews.domain.articles import Article
from mynews.domain.feeds import Outline
from mynews.limits import NAME_CHARACTERS
from mynews.sources.feeds.drafts import Draft
from mynews.sources.feeds.entries import LONGEST_KEY, article_from_draft
from mynews.sources.feeds.wording import headline, source_name
from mynews.sources.links import host_of


@dataclass(frozen=True, slots=True)
class Saved:
    """An article that the reader had, with its original date. Its `id` is empty."""

    article: Article
    link: str
    """As in `Entry.link`, so that the next refresh recognises it."""
    read: bool
    starred: bool


@dataclass(frozen=True, slots=True)
class Export:
    feeds: list[Outline] = field(default_factory=list)
    entries: list[Saved] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """One message for each feed or item that could not be used."""


def saved(draft: Draft, feed_title: str, read: bool, starred: bool) -> Saved:
    source = source_name(headline(feed_title), host_of(draft.url))
    article = article_from_draft(draft, source[:NAME_CHARACTERS])
    return Saved(article, article.url if len(article.url) <= LONGEST_KEY else "", read, starred)


def merge(exports: Iterable[Export]) -> Export:
    """Several parts as one. An article that is in more than one keeps the marks of all."""
    feeds: dict[str, Outline] = {}
    entries: dict[tuple[object, ...], Saved] = {}
    problems = []
    for export in exports:
        problems += export.problems
        for feed in export.feeds:
            feeds.setdefault(feed.url, feed)
        for entry in export.entries:
            key = entry.article.url, entry.article.title, entry.article.published
            known = entries.get(key, entry)
            read, starred = known.read or entry.read, known.starred or entry.starred
            entries[key] = replace(known, read=read, starred=starred)
    return Export(list(feeds.values()), list(entries.values()), problems)
