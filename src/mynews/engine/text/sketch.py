"""A dense stand-in for a sparse TF-IDF vector."""

import zlib
from collections.abc import Iterable

import numpy as np

from mynews.engine.documents import Floats, Terms

# Each term is spread over several places, so that one collision cannot make two texts alike.
_MULTIPLIERS = np.array([pow(0x9E3779B97F4A7C15, n, 2**64) for n in range(1, 9)], np.uint64)


def hashed(names: Iterable[str]) -> Terms:
    """Ids for whole names, such as a category's, that can be sketched beside terms."""
    return np.array([zlib.crc32(name.encode(errors="replace")) >> 1 for name in names], np.int32)


def sketch(ids: Terms, weights: Floats, dimensions: int) -> Floats:
    """A unit vector by signed hashing. It keeps cosines to within about 1 / √dimensions."""
    mixed = (ids[:, None].astype(np.uint64) + 1) ** 3 * _MULTIPLIERS
    places = (mixed >> 32).astype(np.intp).ravel() % (2 * dimensions)
    halves = np.bincount(places, weights.repeat(len(_MULTIPLIERS)), 2 * dimensions)
    vector = halves[:dimensions] - halves[dimensions:]
    return np.asarray(vector / np.sqrt(vector @ vector), np.float32)
