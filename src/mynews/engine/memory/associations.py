"""A linear map, learned across readers, from what someone has read to what they read next."""

import numpy as np

from mynews.engine.archive import State
from mynews.engine.documents import Floats

BATCH = 256
"""Pairs wait until there are this many, since one matrix product is far quicker than many."""
BATCHES_A_FIT = 16
PLENTY = 65_000
RIDGE = 30.0
RETENTION = 0.999
"""What each batch leaves of the earlier ones."""


class Associations:
    """Ridge regression, from sums that are kept up to date."""

    def __init__(self) -> None:
        self._pairs: list[Floats] = []
        self._moments: Floats | None = None
        """(dimensions, 2 * dimensions): profiles times profiles, beside profiles times reads."""
        self._batches = self._offered = 0
        self._map: Floats | None = None

    def wants_another(self) -> bool:
        """Every read is wanted at first, and later one in four is plenty."""
        self._offered += 1
        return self._offered < PLENTY or self._offered % 4 == 0

    def learn(self, profile: Floats, read: Floats) -> None:
        self._pairs.append(np.concatenate([profile, read]))
        if len(self._pairs) < BATCH:
            return
        pairs, self._pairs, size = np.array(self._pairs), [], len(profile)
        moments = pairs[:, :size].T @ pairs
        self._moments = moments if self._moments is None else RETENTION * self._moments + moments
        self._batches += 1
        if self._batches % BATCHES_A_FIT == 0:
            inputs, outputs = np.hsplit(self._moments, 2)
            self._map = np.linalg.solve(inputs + RIDGE * np.eye(size), outputs).astype(np.float32)

    def predict(self, profile: Floats) -> Floats | None:
        """The next read's expected vector; None until there are enough reads to say."""
        return None if self._map is None else profile @ self._map

    def state(self) -> State:
        pairs = np.array(self._pairs, np.float32)
        return {
            "pairs": pairs,
            "moments": self._moments,
            "counts": [self._batches, self._offered],
            "map": self._map,
        }

    def load(self, state: State) -> None:
        self._pairs, self._moments = list(state["pairs"]), state["moments"]
        (self._batches, self._offered), self._map = state["counts"], state["map"]
