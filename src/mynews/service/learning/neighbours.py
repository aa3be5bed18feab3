"""Which articles are near a vector, judged from one bit a dimension: 48 bytes an article."""

import threading

import numpy as np
from numpy.typing import NDArray

from mynews.engine.documents import Floats
from mynews.store import indexing, search
from mynews.store.database import Database

CAPACITY = 250_000
"""Search by meaning reaches this many of the latest articles."""


class Neighbours:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._turn = 0
        self._numbers = np.zeros(0, np.int64)
        self._signs = np.zeros((0, 0), np.uint64)
        """Shape (words, articles), newest first."""

    def nearest(self, vector: Floats) -> NDArray[np.int64]:
        """Everyone's articles' numbers, nearest first. Some may have been removed since."""
        wanted = indexing.sign_bits(vector)
        with self._lock:
            self._catch_up(len(wanted))
            numbers, signs = self._numbers, self._signs
        distances = np.bitwise_count(signs ^ wanted[:, None]).sum(axis=0, dtype=np.uint16)
        return numbers[np.argsort(distances, kind="stable")]

    def _catch_up(self, words: int) -> None:
        with self._database.read() as db:
            turn, numbers, signs = search.sign_bits_after(db, self._turn, words, CAPACITY)
        if len(numbers) or not len(self._signs):
            kept = ~np.isin(self._numbers, numbers)
            earlier = self._signs.reshape(words, -1)[:, kept]
            self._numbers = np.concatenate([numbers, self._numbers[kept]])[:CAPACITY]
            self._signs = np.concatenate([signs.T, earlier], axis=1)[:, :CAPACITY].copy()
            self._turn = turn
