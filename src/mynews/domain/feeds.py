"""Feeds: what one holds, and how a reader lists it."""

from dataclasses import dataclass

from mynews.domain.articles import Article


@dataclass(frozen=True, slots=True)
class Entry:
    """An item of a feed, with the two keys that recognise it in a later poll."""

    key: str
    """Unique within its feed and the same in every poll: the GUID, where that is usable."""
    link: str
    """The cleaned link that identifies the article across feeds, or "" if others share it."""
    article: Article
    """Its `id` is empty until it is stored."""
    uncleaned: Article | None = None
    """The article with its boilerplate, if it had any. Edits are judged by this, since what counts
    as boilerplate depends on which other items the feed lists."""

    def __reduce__(self) -> tuple[object, ...]:
        return Entry, (self.key, self.link, self.article, self.uncleaned)  # as for an `Article`


@dataclass(frozen=True, slots=True)
class FeedDocument:
    title: str
    site_url: str
    entries: tuple[Entry, ...]
    ttl: float = 0.0
    """Seconds for which its publisher asks that it not be fetched again."""


@dataclass(frozen=True, slots=True)
class Outline:
    """A feed in an OPML file or a starter pack. One in several folders has an outline for each."""

    url: str
    title: str = ""
    folder: str = ""
    site_url: str = ""
