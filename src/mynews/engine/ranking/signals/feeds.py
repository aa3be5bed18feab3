"""Where an article comes from: its age, its source and category, and who else carries it."""

from dataclasses import dataclass

import numpy as np

from mynews.domain.times import HOUR, Seconds
from mynews.engine.clock import Times
from mynews.engine.documents import Floats
from mynews.engine.memory.columns import Labels, Mask, Rows
from mynews.engine.memory.history import Read
from mynews.engine.memory.index import LiveIndex
from mynews.engine.ranking.ranker import Candidates, Request
from mynews.engine.ranking.signals.catalogue import Values
from mynews.engine.ranking.signals.taste import LATELY, Taste

DOUBT = 1.0
"""Reads added to both sides of a ratio, so that a few reads prove little."""


@dataclass(frozen=True, eq=False)
class Supply:
    """Counts over all that one reader may see, each by its label's code."""

    newest: Seconds
    outlets: Floats
    sources: Floats
    categories: Floats
    sections: Floats

    @classmethod
    def of(cls, request: Request) -> "Supply":
        index, visible = request.index, request.visible
        # The sum tells apart requests that see the same articles at different times.
        key = np.packbits(visible).tobytes(), index.times[: len(index)].sum()
        return index.memo(key, lambda: cls._count(index, visible))

    def ages(self, times: Times, now: Seconds) -> Times:
        """Counted from the newest article (or `now`, if sooner), so old news keeps its order."""
        return np.maximum(min(now, self.newest) - times, 0)

    @classmethod
    def _count(cls, index: LiveIndex, visible: Mask) -> "Supply":
        rows = np.flatnonzero(visible)

        def count(labels: Labels[str]) -> Floats:
            return np.bincount(labels.codes[rows], minlength=len(labels.values)).astype(np.float32)

        story_of_voice = np.zeros(len(index.voices.values), np.intp)
        story_of_voice[index.voices.codes[rows]] = index.stories.codes[rows] + 1
        outlets = np.bincount(story_of_voice, minlength=len(index.stories.values) + 1)[1:]
        return cls(
            newest=float(index.times[rows].max(initial=0)),
            outlets=outlets.astype(np.float32),
            sources=count(index.sources),
            categories=count(index.categories),
            sections=count(index.sections),
        )


def arrival(taste: Taste, supply: Supply, candidates: Candidates) -> Values:
    index, rows, now = candidates.index, candidates.rows, taste.request.now
    # In a replay, an undated article arrives years after `now`, by the wall clock.
    times = np.minimum(candidates.times, now)
    hours = supply.ages(times, now).astype(np.float32) / HOUR
    last_read = taste.reads[-1].published() if taste.reads else times
    return {
        "apart in time": np.log(1 + np.abs(times - last_read).astype(np.float32) / HOUR),
        "since last visit": (times > (taste.last_visit or np.inf)).astype(np.float32),
        "fresh": 1 / (1 + hours / 3),
        "age": np.log(1 + hours / 12),
        "coverage": np.log(np.maximum(supply.outlets[index.stories.codes[rows]], 1)),
        "quiet": -np.log(supply.sources + 3)[index.sources.codes[rows]],
    }


def categories(taste: Taste, supply: Supply, candidates: Candidates) -> Values:
    if not taste.reads:
        return {}
    index, codes, rows = candidates.index, taste.request.read_codes, candidates.rows
    paths = codes(index.categories, Read.category)
    sections = codes(index.sections, Read.section)
    return {
        "category": _lift(paths, taste.weights, supply.categories)[index.categories.codes[rows]],
        "section": _lift(sections, taste.fading(LATELY), supply.sections)[
            index.sections.codes[rows]
        ],
    }


def sources(taste: Taste, supply: Supply, candidates: Candidates) -> Values:
    if not taste.reads:
        return {}
    labels = candidates.index.sources
    read = taste.request.read_codes(labels, Read.source)
    return {"source": _lift(read, taste.weights, supply.sources)[labels.codes[candidates.rows]]}


def _lift(read: Rows, weights: Floats, offered: Floats) -> Floats:
    """By code: the log of how much the reader reads under a label, over its share of the supply."""
    counts = np.bincount(read + 1, weights, len(offered) + 1)[1:]
    expected = offered * (weights.sum() / max(offered.sum(), 1))
    return np.asarray(np.log((counts + DOUBT) / (expected + DOUBT)), np.float32)
