"""An article as the engine sees it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mynews.domain.times import Seconds

Floats = NDArray[np.float32]
Terms = NDArray[np.int32]
"""Hashed terms in the order of the text, the title's first, with repeats."""


@dataclass(frozen=True, slots=True, eq=False)
class Analysis:
    """What is worked out once for each article, and then stored."""

    vector: Floats
    """Unit length, shape (dimensions,)."""
    category: str
    story: str
    original: str
    """The id of the first article of which this is a near copy, or else its own id."""


@dataclass(frozen=True, slots=True, eq=False, weakref_slot=True)
class Document:
    id: str
    title: str
    source: str
    time: Seconds
    """When it was published, or when it arrived if it is not `dated`."""
    terms: Terms
    analysis: Analysis | None = None
    """None until the article is analysed; meanwhile it ranks on words and freshness."""
    dated: bool = True
    feeds: frozenset[int] | None = None
    """The feeds whose subscribers may see it. None is everyone; an empty set is nobody."""

    @property
    def out_at(self) -> Seconds:
        """Until then it is withheld."""
        return self.time if self.dated else -np.inf

    def is_out(self, now: Seconds) -> bool:
        return self.out_at <= now
