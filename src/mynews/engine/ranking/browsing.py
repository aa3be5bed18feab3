"""Rankers for lists that are not about the reader: related articles, and what is trending."""

import numpy as np

from mynews.domain.times import DAY
from mynews.engine.ranking.ranker import Candidates, Request, Scores
from mynews.engine.ranking.signals import feeds
from mynews.engine.ranking.wording import quoted


class Related:
    """By likeness to the article in one row, in meaning and in words."""

    FLOOR = 0.3
    """An article that scores less than this is about something else."""

    def __init__(self, request: Request, row: int) -> None:
        self._row = row
        document = request.index.documents[row]
        name = quoted(document.title) if document.is_out(request.now) else "this article"
        self.reason = f"Related to {name}."

    def score(self, request: Request, candidates: Candidates) -> Scores:
        index, frequencies = request.index, request.articles.frequencies
        own, terms = index.terms[self._row], index.terms[candidates.rows]
        own = np.unique(own[own >= 0])
        places, columns = np.isin(terms, own, kind="table").nonzero()
        shared = np.bincount(places, frequencies.idf(terms[places, columns]), len(candidates))
        words = np.minimum(shared / (frequencies.idf(own).sum() or 1), 1)
        # Shared words strengthen a likeness in meaning. They stand alone only until analysis.
        cosines = candidates.dot(index.vectors[[self._row]])[:, 0]
        analysed = index.analysed[candidates.rows] & index.analysed[self._row]
        return np.where(analysed, cosines * (1 + words), words)


class Trending:
    """By reads in the last hours. Where nothing is being read, by fresh and wide coverage."""

    FEWEST_READERS = 3
    """With two, a list by reads would be a list of what the other person has read."""
    reason = "In the news now."

    def score(self, request: Request, candidates: Candidates) -> Scores:
        supply = feeds.Supply.of(request)
        outlets = supply.outlets[request.index.stories.codes[candidates.rows]]
        news = outlets / (1 + supply.ages(candidates.times, request.now) / DAY)
        crowd = request.crowd
        if crowd.population < self.FEWEST_READERS:
            return np.asarray(news)
        _, hour, hours, day, _ = crowd.reads.at(candidates.rows, request.now)
        return np.asarray(hour + hours + day / 4 + news / (10 * news.max() + 1e-9))
