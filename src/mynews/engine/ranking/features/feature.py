"""How a feature is declared."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from mynews.engine.documents import Floats
from mynews.engine.ranking.ranker import Candidates, Request

Compute = Callable[[Request, Candidates], Floats | None]
"""One number for each candidate, or None if they would all be zero."""


class Cost(Enum):
    CHEAP = auto()
    """Computed for every candidate."""
    COSTLY = auto()
    """Computed for the shortlist only."""
    DIRECTION = auto()
    """The function returns a unit vector, and the feature is each candidate's cosine to it.
    All such features share one pass over the candidates' vectors."""


class Prior(NamedTuple):
    """The Gaussian prior on a feature's weight, in log odds of being read."""

    mean: float
    deviation: float
    """At 0, the weight is never learned."""


class Theme(Enum):
    """What a reader would say that a feature is about. Reasons are given by theme."""

    SUBJECT = auto()
    CATEGORY = auto()
    SOURCE = auto()
    FRESHNESS = auto()
    COVERAGE = auto()
    RARITY = auto()
    POPULARITY = auto()
    CO_READING = auto()
    BOOST = auto()
    DISLIKE = auto()
    SHOWN_BEFORE = auto()


@dataclass(frozen=True, slots=True, eq=False)
class Feature:
    name: str
    """Its weight is saved under this name."""
    compute: Compute
    cost: Cost
    prior: Prior
    theme: Theme | None
    """Without one, it is never given as a reason."""
    needs_crowd: bool
    """If so, it is zero until a quorum of users has read something."""
    shortlist_weight: float
    """Added to a direction's weight when the shortlist is picked, in place of costly features."""


def feature(
    cost: Cost,
    prior: Prior,
    theme: Theme | None = None,
    *,
    needs_crowd: bool = False,
    shortlist_weight: float = 0.0,
) -> Callable[[Compute], Feature]:
    """Make a function into a `Feature` of the same name."""
    return lambda f: Feature(f.__name__, f, cost, prior, theme, needs_crowd, shortlist_weight)
