"""Trials of a filter on a collection labelled by topic, made as in section 4.2 of paper 2.

A context is a sample of the articles of two topics. The rest of the collection is the stream,
and an article there is relevant if it has either topic.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mynews.engine.documents import Rows
from mynews.errors import InputError
from mynews.evaluation.metrics import Ranking, repeat_rate
from mynews.filtering.covered import text_of
from mynews.filtering.task import FilterTask
from mynews.papers.word_space import Context, Corpus
from mynews.sources.collections import read_collection

Pair = tuple[str, str]

SHARE = 0.05
FEWEST = 20
"""A context takes this many of a topic's articles at least, unless that is over half of them."""
DRAWS = 10
REPEAT = 0.7
"""An item with a greater TF-IDF cosine to an earlier one is a repeat."""

USUAL_PAIRS = [
    *[("money-fx", "interest"), ("acq", "earn"), ("crude", "grain")],  # Reuters-21578
    *[("M11", "M14"), ("C15", "C18")],  # RCV1: beneath MCAT and CCAT, as in the paper
]


@dataclass(frozen=True, slots=True, eq=False)
class FilterTrial:
    task: FilterTask
    topics: NDArray[np.bool_]
    """(2, articles): which articles have each topic of the pair."""

    @property
    def relevant(self) -> NDArray[np.bool_]:
        return np.asarray(self.topics.any(axis=0))

    def ranking(self, rows: Rows, depth: int) -> Ranking:
        """No list of this depth could hold more relevant articles than that, so no more count."""
        relevant = self.relevant
        wanted = min(int(relevant[self.task.stream].sum()), depth)
        return Ranking.in_order(relevant[rows], missing=wanted - int(relevant[rows].sum()))

    def repeats(self, rows: Rows) -> float:
        return repeat_rate(self.task.context.corpus.overlaps(rows, rows) > REPEAT)

    def balance(self, rows: Rows) -> float:
        """The rarer topic's share of the two topics' labels in a list. One half is even."""
        counts = self.topics[:, rows].sum(axis=1)
        return float(counts.min() / max(counts.sum(), 1))


class Collection:
    def __init__(self, path: Path) -> None:
        labelled = [article for article in read_collection(path) if article.tags]
        self._path = path
        self._topics = [article.tags for article in labelled]
        self._sizes = Counter(topic for topics in self._topics for topic in set(topics))
        # The topics are the answers, so no method may see them.
        self.articles = [replace(article, tags=(), category="") for article in labelled]
        self.corpus = Corpus(map(text_of, self.articles))

    def pairs(self) -> list[Pair]:
        """The usual pairs that it has, or else up to three of its commonest topics."""
        usual = [pair for pair in USUAL_PAIRS if min(map(self._sizes.__getitem__, pair)) >= 40]
        by_size = sorted(self._sizes, key=lambda topic: (-self._sizes[topic], topic))
        common = [topic for topic in by_size[:6] if self._sizes[topic] >= 4]
        if len(common) < 2:
            raise InputError(f"{self._path}: it needs two topics with at least four articles each")
        return usual or list(zip(common[::2], common[1::2], strict=False))

    def trials(self, pair: Pair, seeds: Sequence[int] = range(DRAWS)) -> list[FilterTrial]:
        topics = np.array([[topic in each for each in self._topics] for topic in pair])
        usable = topics & (np.diff(self.corpus.counts.indptr) > 0)
        if usable.sum(axis=1).min() < 2:
            raise InputError(f"{self._path}: too few articles on {' or '.join(pair)}")
        return [FilterTrial(self._draw(usable, seed), topics) for seed in seeds]

    def _draw(self, topics: NDArray[np.bool_], seed: int) -> FilterTask:
        random = np.random.default_rng(seed)
        samples = []
        for members in map(np.flatnonzero, topics):
            size = max(round(SHARE * len(members)), min(FEWEST, len(members) // 2))
            samples.append(random.choice(members, size, replace=False))
        rows = np.unique(np.concatenate(samples))
        stream = np.setdiff1d(np.arange(len(self.articles)), rows)
        return FilterTask(self.articles, Context(self.corpus, rows, np.ones(len(rows))), stream)


def name_of(pair: Pair) -> str:
    return " + ".join(pair)
