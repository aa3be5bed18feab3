"""Diversity, novelty and serendipity of the top of a list, given what had been read by then."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from mynews.domain.times import Seconds
from mynews.engine.documents import Floats
from mynews.evaluation.timeline import Timeline
from mynews.evaluation.trials import is_read

DEPTH = 5
"""Many shown lists are so short that a deeper top would be the same for every ranker."""
METRICS = [f"{name}@{DEPTH}" for name in ("diversity", "novelty", "unexpectedness", "serendipity")]
LATEST_READS = 200


class Past(NamedTuple):
    """What had been read before a trial. It is valid until the next one is asked for."""

    history: list[str]
    """The user's reads that the rankers have been told of, oldest first."""
    readers: Mapping[str, int]
    """How many users had read each article."""
    users: int


def pasts(timeline: Timeline, start: Seconds, frozen_from: Seconds) -> Iterator[Past]:
    """One for each trial from `start` on."""
    read: dict[str, set[str]] = defaultdict(set)
    told: dict[str, list[str]] = defaultdict(list)
    readers = Counter[str]()

    def add(user: str, article: str, is_told: bool) -> None:
        if article not in read[user]:
            read[user].add(article)
            readers[article] += 1
            if is_told:
                told[user].append(article)

    for step in timeline.steps:
        for user, history in step.histories.items():
            for article in history:
                add(user, article, is_told=True)
        if step.trial and step.at >= start:
            yield Past(told[step.trial.user], readers, len(read))
        for event in filter(is_read, step.events):
            add(event.user, event.article, is_told=step.at < frozen_from)


class BeyondAccuracy:
    """Measures any number of rankers' lists for one trial."""

    def __init__(self, past: Past, vectors: Mapping[str, Floats], wanted: frozenset[str]) -> None:
        self._past, self._vectors, self._wanted = past, vectors, wanted
        self._reads = np.array([vectors[a] for a in past.history[-LATEST_READS:] if a in vectors])

    def measure(self, ids: Sequence[str]) -> dict[str, float]:
        """The `METRICS`. One that has no meaning for this list or user is NaN."""
        top, past = ids[:DEPTH], self._past
        vectors = np.array([self._vectors[article] for article in top])
        diversity = novelty = unexpectedness = serendipity = math.nan
        if len(top) > 1:
            cosines = vectors @ vectors.T
            diversity = 1 - (cosines.sum() - cosines.trace()) / (len(top) * (len(top) - 1))
        if top:
            bits = (math.log2((past.users + 1) / (past.readers[each] + 1)) for each in top)
            novelty = sum(bits) / len(top)
        if top and len(self._reads):
            distances = 1 - (vectors @ self._reads.T).max(axis=1)
            unexpectedness = distances.mean()
            serendipity = (distances * [article in self._wanted for article in top]).mean()
        values = map(float, [diversity, novelty, unexpectedness, serendipity])
        return dict(zip(METRICS, values, strict=True))
