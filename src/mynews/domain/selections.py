"""Which articles a plain list holds, and a place in such a list."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Selection:
    """By default, all that reaches the reader. Each field narrows it."""

    feed: int | None = None
    folder: str | None = None
    """A path such as ``News/Local``. The folders beneath it are included."""
    unread: bool = False
    starred: bool = False
    read: bool = False
    arrived_after: float | None = None
    arrived_before: float | None = None
    oldest_first: bool = False


class Place(NamedTuple):
    """Where an article stands in order of time. Its number breaks ties, so paging skips none."""

    time: float
    number: int


def folder_path(folder: str) -> list[str]:
    """A folder and those that it lies in.

    >>> folder_path("News/Local"), folder_path("")
    (['News', 'News/Local'], [''])
    """
    names = folder.split("/")
    return ["/".join(names[:depth]) for depth in range(1, len(names) + 1)]
