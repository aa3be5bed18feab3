"""A reader's profile, as it is shown to them."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from mynews.domain.events import ActionType, RuleEffect


class Stance(StrEnum):
    NEUTRAL = "neutral"
    BOOSTED = "boosted"
    MUTED = "muted"


@dataclass(frozen=True, slots=True)
class Interest:
    """A node of the interest tree: the root, a category, or an event beneath one."""

    id: str
    name: str
    energy: float
    """The node's own energy and that of everything beneath it."""
    stance: Stance = Stance.NEUTRAL
    articles: tuple[str, ...] = ()
    """The reads that the node itself holds, newest first."""
    children: tuple["Interest", ...] = ()

    def walk(self) -> Iterator["Interest"]:
        """This node, and then all beneath it."""
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True, slots=True)
class MapUnit:
    """A unit of the context map."""

    row: int
    column: int
    words: tuple[str, ...]
    interest: float
    """The interest factor: near 0 when just covered, and returning to 1 with time."""


@dataclass(frozen=True, slots=True)
class Rule:
    type: ActionType
    """`WORD_RULE` or `SOURCE_RULE`."""
    text: str
    effect: RuleEffect
