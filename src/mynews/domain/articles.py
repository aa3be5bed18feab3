"""Articles, as they come in and as they go out in a ranked list."""

from dataclasses import dataclass, fields
from datetime import datetime
from operator import attrgetter
from typing import Any

PLAYER = "text/html"
"""The type of an embedded player, which is a page to show in a frame."""


@dataclass(frozen=True, slots=True)
class Media:
    """A file that comes with an article: an episode, a video, a picture or a document."""

    url: str
    type: str = ""
    """Such as ``audio/mpeg``, or ``audio/*`` if only that is known."""
    description: str = ""

    @property
    def kind(self) -> str:
        """Such as "audio", "video" or "image"."""
        return self.type.partition("/")[0].lower()


@dataclass(frozen=True, slots=True)
class Article:
    """One report. Every field is plain text except `html`, which has been sanitised."""

    id: str
    title: str
    summary: str = ""
    body: str = ""
    url: str = ""
    source: str = ""
    category: str = ""
    """A path such as ``sport/tennis``."""
    published: datetime | None = None
    image: str = ""
    extra: dict[str, Any] | None = None
    story: str = ""
    """The id shared by all reports of one story. MyNews fills it."""
    html: str = ""
    tags: tuple[str, ...] = ()
    """A feed's own labels, which are evidence for the category."""
    versions: tuple["Article", ...] = ()
    """What other feeds that carry it wrote, such as a board's link to its comments."""
    thread: str = ""
    """The id shared by the stories of one running event. A story in no thread has its own id."""
    author: str = ""
    comments: str = ""
    """The address of the page where it is discussed."""
    media: tuple[Media, ...] = ()

    def __reduce__(self) -> tuple[object, ...]:
        # Parsers send back thousands, and a dataclass's own pickling is several times slower.
        return Article, _values(self)


_values = attrgetter(*(field.name for field in fields(Article)))


@dataclass(frozen=True, slots=True)
class Sentence:
    """One sentence of a story's brief, quoted exactly from a report."""

    text: str
    article: str
    """The id of that report."""
    new: bool = False
    """Whether it adds to what the reader has already read of the story's thread."""


@dataclass(frozen=True, slots=True)
class Item:
    """A ranked article, with the other coverage of its story folded beneath it."""

    article: Article
    score: float
    reason: str
    also: tuple[Article, ...] = ()
    update: bool = False
    """Whether the reader has read an earlier report of this story."""
    section: str = ""
    """The heading under which it stands in an edition."""
    brief: tuple[Sentence, ...] = ()
