"""MyNews: a self-hosted, personalised news recommender. Start with `mynews.open`."""

from os import PathLike
from typing import TYPE_CHECKING, Any

from mynews.domain.articles import Article, Item
from mynews.domain.events import Event, EventType
from mynews.errors import MyNewsError

if TYPE_CHECKING:
    from mynews.service.news import News

__all__ = ["Article", "Event", "EventType", "Item", "MyNewsError", "open"]


def open(home: str | PathLike[str] | None = None, **settings: Any) -> "News":
    """Open the install in `home`, making it if need be. Other arguments override its settings."""
    from mynews.service.news import News

    return News(home, **settings)
