"""How a feature is declared."""

import math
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


class Prior(NamedTuple):
    """The Gaussian prior on a feature's weight, in log odds of being read."""

    mean: float
    deviation: float
    """At 0, the weight is never learned."""
    least: float = -math.inf
    """The weight is never below this."""


class Theme(Enum):
    """What a reader would say that a feature is about. Reasons are given by theme."""

    SUBJECT = auto()
    SOURCE = auto()
    FRESHNESS = auto()
    COVERAGE = auto()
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
    estimate: Compute | None
    """For a costly feature: a cheap approximation, which is used to pick the shortlist."""


def feature(
    cost: Cost,
    prior: Prior,
    theme: Theme | None = None,
    *,
    needs_crowd: bool = False,
    estimate: Compute | None = None,
) -> Callable[[Compute], Feature]:
    """Make a function into a `Feature` of the same name."""
    return lambda f: Feature(f.__name__, f, cost, prior, theme, needs_crowd, estimate)
