"""The engine's settings."""

from dataclasses import dataclass
from enum import StrEnum

from mynews.domain.times import DAY, Seconds
from mynews.engine.interests.tree import OURS, TreeSettings
from mynews.limits import MEGABYTE


class Group(StrEnum):
    """The default ranker's signals, by what they look at."""

    CONTENT = "content"
    TREE = "tree"
    FEEDS = "feeds"
    POPULARITY = "popularity"
    CO_READING = "co-reading"
    PBCF = "pbcf"


ALONE = frozenset({Group.CONTENT, Group.TREE, Group.FEEDS})
"""The signals that need no other reader."""


@dataclass(frozen=True, slots=True)
class Tuning:
    groups: frozenset[Group] = ALONE | {Group.POPULARITY, Group.CO_READING}
    """PBCF is left out, because it costs more than all the others and adds little to them."""
    learn: bool = True
    """Whether the blend learns its weights. Only the default ranker needs that."""
    tree: TreeSettings = OURS

    live_window: Seconds = 7 * DAY
    """An article stays live for this long after it was published or last read."""
    fewest_live: int = 10_000
    most_live: int = 100_000
    active_readers: int = 5_000
    reader_bytes: int = 750 * MEGABYTE
    """Idle readers are dropped from memory past either limit, once they have been saved."""
