"""Every signal, with the weight that it has before anything is learned."""

from enum import Enum, auto
from typing import NamedTuple

from mynews.engine.documents import Floats
from mynews.engine.tuning import Group

Values = dict[str, Floats]
"""By signal, one number for each candidate. A signal that is left out is zero."""


class Theme(Enum):
    """What a reader would say that a signal is about. Reasons are given by theme."""

    SUBJECT = auto()
    CATEGORY = auto()
    SOURCE = auto()
    FRESHNESS = auto()
    COVERAGE = auto()
    RARITY = auto()
    POPULARITY = auto()
    CO_READING = auto()
    REQUEST = auto()
    DISLIKE = auto()
    FAMILIARITY = auto()


class Signal(NamedTuple):
    name: str
    group: Group | None
    """None for the reader's own instructions, which cannot be switched off."""
    theme: Theme
    weight: float
    """In log odds of being read."""
    spread: float
    """How far from `weight` the truth may well be. At 0 the weight is never learned."""


SIGNALS = (
    Signal("centroid", Group.CONTENT, Theme.SUBJECT, 2.0, 1.0),
    Signal("recent", Group.CONTENT, Theme.SUBJECT, 0.5, 0.5),
    Signal("nearest", Group.CONTENT, Theme.SUBJECT, 0.2, 0.15),
    Signal("words", Group.CONTENT, Theme.SUBJECT, 0.2, 0.15),
    Signal("category", Group.CONTENT, Theme.CATEGORY, 0.2, 0.15),
    Signal("section", Group.CONTENT, Theme.CATEGORY, 0.2, 0.15),
    Signal("tree", Group.TREE, Theme.SUBJECT, 0.5, 0.5),
    Signal("source", Group.FEEDS, Theme.SOURCE, 0.4, 0.2),
    Signal("fresh", Group.FEEDS, Theme.FRESHNESS, 0.5, 0.5),
    Signal("age", Group.FEEDS, Theme.FRESHNESS, -0.6, 0.3),
    Signal("since last visit", Group.FEEDS, Theme.FRESHNESS, 0.3, 0.3),
    Signal("apart in time", Group.FEEDS, Theme.FRESHNESS, 0.0, 0.2),
    Signal("coverage", Group.FEEDS, Theme.COVERAGE, 0.6, 0.3),
    Signal("quiet", Group.FEEDS, Theme.RARITY, 0.15, 0.1),
    Signal("passed over", Group.FEEDS, Theme.FAMILIARITY, -0.7, 0.3),
    Signal("uptake", Group.FEEDS, Theme.CATEGORY, 0.6, 0.2),
    Signal("reads: minutes", Group.POPULARITY, Theme.POPULARITY, 0.2, 0.2),
    Signal("reads: hour", Group.POPULARITY, Theme.POPULARITY, 0.1, 0.2),
    Signal("reads: hours", Group.POPULARITY, Theme.POPULARITY, 0.1, 0.2),
    Signal("reads: day", Group.POPULARITY, Theme.POPULARITY, 0.0, 0.2),
    Signal("reads: week", Group.POPULARITY, Theme.POPULARITY, 0.0, 0.2),
    Signal("opens visits", Group.POPULARITY, Theme.POPULARITY, 0.0, 0.2),
    Signal("share opening", Group.POPULARITY, Theme.POPULARITY, 0.1, 0.3),
    Signal("appeal: minutes", Group.POPULARITY, Theme.POPULARITY, 0.2, 0.3),
    Signal("appeal: day", Group.POPULARITY, Theme.POPULARITY, 0.3, 0.3),
    Signal("click rate: minutes", Group.POPULARITY, Theme.POPULARITY, 0.1, 0.3),
    Signal("click rate: day", Group.POPULARITY, Theme.POPULARITY, 0.1, 0.3),
    Signal("story appeal", Group.POPULARITY, Theme.POPULARITY, 0.3, 0.3),
    Signal("next", Group.CO_READING, Theme.CO_READING, 0.3, 0.2),
    Signal("next on the same path", Group.CO_READING, Theme.CO_READING, 0.1, 0.2),
    Signal("next for those alike", Group.CO_READING, Theme.CO_READING, 0.1, 0.2),
    Signal("around", Group.CO_READING, Theme.CO_READING, 0.1, 0.3),
    Signal("neighbours", Group.CO_READING, Theme.CO_READING, 0.5, 0.5),
    Signal("pbcf", Group.PBCF, Theme.CO_READING, 0.0, 1.0),
    Signal("wanted", None, Theme.REQUEST, 2.0, 0.0),
    Signal("disliked", None, Theme.DISLIKE, -6.0, 0.0),
    # Known only once a list has been shown. Learning it keeps its effect out of the others.
    Signal("position", None, Theme.FAMILIARITY, -0.5, 0.3),
)

PLACE = {signal.name: place for place, signal in enumerate(SIGNALS)}
