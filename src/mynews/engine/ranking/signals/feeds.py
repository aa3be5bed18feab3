"""Where an article comes from: its age, its source and category, and who else carries it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from mynews.engine.documents import HOUR, Floats, Seconds
from mynews.engine.memory.columns import Labels
from mynews.engine.memory.showings import Showing
from mynews.engine.ranking.ranker import Candidates, Request
from mynews.engine.ranking.signals.catalogue import Values
from mynews.engine.ranking.signals.taste import Taste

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
        index, rows = request.index, np.flatnonzero(request.visible)

        def count(labels: Labels[str]) -> Floats:
            return np.bincount(labels.codes[rows], minlength=len(labels.values)).astype(np.float32)

        story_of_voice = np.zeros(len(index.voices.values), np.intp)
        story_of_voice[index.voices.codes[rows]] = index.stories.codes[rows] + 1
        outlets = np.bincount(story_of_voice, minlength=len(index.stories.values) + 1)[1:]
        return cls(
            newest=min(request.now, index.times[rows].max(initial=0)),
            outlets=outlets.astype(np.float32),
            sources=count(index.sources),
            categories=count(index.categories),
            sections=count(index.sections),
        )


def arrival(supply: Supply, candidates: Candidates) -> Values:
    index, rows = candidates.index, candidates.rows
    # Age is counted from the newest article, so old news still has its order.
    hours = np.maximum((supply.newest - candidates.times) / HOUR, 0).astype(np.float32)
    return {
        "fresh": 1 / (1 + hours / 3),
        "age": np.log1p(hours / 12),
        "coverage": np.log(np.maximum(supply.outlets[index.stories.codes[rows]], 1)),
        "quiet": -np.log(supply.sources + 3)[index.sources.codes[rows]],
    }


def habits(taste: Taste, supply: Supply, candidates: Candidates) -> Values:
    """How much more of a category or source the reader reads than its share of the supply."""
    if not taste.reads:
        return {}
    index = candidates.index

    def lift(labels: Labels[str], offered: Floats, read: Iterable[str]) -> Floats:
        codes = labels.codes_of(read) + 1
        counts = np.bincount(codes, taste.weights, minlength=len(offered) + 1)[1:]
        expected = offered * (taste.weights.sum() / max(offered.sum(), 1))
        lifts = np.log((counts + DOUBT) / (expected + DOUBT)).astype(np.float32)
        return lifts[labels.codes[candidates.rows]]

    paths = [read.analysis.category for read in taste.reads]
    return {
        "category": lift(index.categories, supply.categories, paths),
        "section": lift(index.sections, supply.sections, (p.partition("/")[0] for p in paths)),
        "source": lift(index.sources, supply.sources, (r.document.source for r in taste.reads)),
    }


def passed_over(request: Request, candidates: Candidates, current: Showing | None) -> Values:
    """How often the reader has been shown it before, leaving out the list now being judged."""
    earlier = [showing for showing in request.reader.showings.lists if showing is not current]
    if not earlier:
        return {}
    shown = Counter(article for showing in earlier for article in showing.positions)
    counts = np.zeros(len(request.index) + 1, np.float32)
    counts[request.index.rows(shown)] = list(shown.values())
    return {"passed over": np.sqrt(counts[candidates.rows])}
