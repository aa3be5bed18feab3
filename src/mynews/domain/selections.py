"""Which articles a plain list holds, and a place in such a list."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

NO_FEED = 0
"""Stands for the feed of articles that were ingested or posted, which reach every reader."""


@dataclass(frozen=True, slots=True)
class Selection:
    """By default, all that reaches the reader. Each field narrows it."""

    feed: int | None = None
    folder: str | None = None
    """A path such as ``News/Local``."""
    subfolders: bool = True
    unread: bool = False
    starred: bool = False
    read: bool = False
    unstarred: bool = False
    arrived_after: float | None = None
    arrived_before: float | None = None
    oldest_first: bool = False

    def holds(self, feed: int, folders: Collection[str]) -> bool:
        """Whether a feed that is kept in these folders is selected."""
        if self.subfolders:
            folders = [path for folder in folders for path in folder_path(folder)]
        return self.feed in (None, feed) and self.folder in (None, *folders)


class Place(NamedTuple):
    """Where an article stands in order of time. Its number breaks ties, so paging skips none."""

    time: float
    number: int


class StreamPlace(NamedTuple):
    """Where an entry stands in a stream that apps sync: by when it reached the reader."""

    delivered: float
    time: float
    number: int


@lru_cache(1024)
def folder_path(folder: str) -> tuple[str, ...]:
    """A folder and those that it lies in.

    >>> folder_path("News/Local"), folder_path("")
    (('News', 'News/Local'), ('',))
    """
    names = folder.split("/")
    return tuple("/".join(names[:depth]) for depth in range(1, len(names) + 1))
