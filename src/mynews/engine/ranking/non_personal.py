"""Rankers for lists that are the same for everyone: related articles, and what is trending."""

import numpy as np

from mynews.domain.reasons import quote_title
from mynews.domain.times import DAY
from mynews.engine.ranking.counts import article_counts
from mynews.engine.ranking.ranker import Candidates, Request, Scores


class Related:
    """By similarity to the article in one row, in meaning and in words."""

    def __init__(self, request: Request, row: int) -> None:
        self._row = row
        document = request.index.documents[row]
        name = quote_title(document.title) if document.is_published(request.now) else "this article"
        self.reason = f"Related to {name}."

    def score(self, request: Request, candidates: Candidates) -> Scores:
        index, frequencies = request.index, request.articles.frequencies
        own, terms = index.terms[self._row], index.terms[candidates.rows]
        own = np.unique(own[own >= 0])
        places, columns = np.isin(terms, own, kind="table").nonzero()
        shared = np.bincount(places, frequencies.idf(terms[places, columns]), len(candidates))
        words = np.minimum(shared / (frequencies.idf(own).sum() or 1), 1)
        # Shared words multiply the cosine. Before analysis they are the whole score.
        cosines = candidates.dot(index.vectors[np.array([self._row])])[:, 0]
        analysed = index.analysed[candidates.rows] & index.analysed[self._row]
        return np.where(analysed, cosines * (1 + words), words)


class Trending:
    """By reads in the last hours. Where nothing is being read, by fresh and wide coverage."""

    reason = "In the news now."

    def score(self, request: Request, candidates: Candidates) -> Scores:
        counts = article_counts(request)
        sources = counts.story_sources(request.index, candidates.rows)
        coverage = sources / (1 + counts.ages(candidates.times, request.now) / DAY)
        if request.crowd.population < request.config.candidates.trending_users:
            return np.asarray(coverage)
        _, hour, hours, day, _ = request.crowd.reads.at(candidates.rows, request.now)
        return np.asarray(hour + hours + day / 4 + coverage / (10 * coverage.max() + 1e-9))
