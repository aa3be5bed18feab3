"""A dense stand-in for a sparse TF-IDF vector."""

import numpy as np

from mynews.engine.documents import Floats, Terms

# Each term is spread over several places, so that one collision cannot make two texts alike.
_MULTIPLIERS = np.random.RandomState(0).randint(0, 2**63, 8, np.uint64) * 2 + 1


def sketch(ids: Terms, weights: Floats, dimensions: int) -> Floats:
    """A unit vector by signed hashing. It keeps cosines to within about 1 / √dimensions."""
    mixed = (ids[:, None].astype(np.uint64) + 1) ** 3 * _MULTIPLIERS
    places = (mixed >> 32).astype(np.intp).ravel() % (2 * dimensions)
    halves = np.bincount(places, weights.repeat(len(_MULTIPLIERS)), 2 * dimensions)
    vector = halves[:dimensions] - halves[dimensions:]
    return (vector / np.sqrt(vector @ vector)).astype(np.float32)
