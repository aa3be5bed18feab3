"""What every feed format boils down to, before its text is cleaned."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from mynews.errors import LimitError
from mynews.limits import FEED_ITEMS

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Draft:
    """One item. The title and tags are plain text; the summary and content are unsafe HTML."""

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
class Channel:
    title: str
    site_url: str
    drafts: Sequence[Draft]
    ttl: float = 0.0
    """In seconds."""


def within_limit(items: list[T]) -> list[T]:
    if len(items) > FEED_ITEMS:
        raise LimitError(f"it has more than the limit of {FEED_ITEMS:,} items")
    return items
