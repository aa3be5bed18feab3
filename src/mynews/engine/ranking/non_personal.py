"""Rankers for lists that are the same for everyone: related articles, read-next and trending."""

import numpy as np

from mynews.domain.reasons import Fact, quote_title
from mynews.domain.times import DAY
from mynews.engine.ranking.counts import article_counts
from mynews.engine.ranking.ranker import Candidates, Ranker, Request, Scores
from mynews.engine.ranking.scoring import estimate, explain, score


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


class ReadNext:
    """The default ranker's scores for a visitor who has read one article, plus likeness to it."""

    def __init__(self, default: Ranker, related: Related) -> None:
        self._default, self._related = default, related
        self.reason = related.reason

    def estimate(self, request: Request, candidates: Candidates) -> Scores:
        return estimate(self._default, request, candidates) + self._text(request, candidates)

    def score(self, request: Request, candidates: Candidates) -> Scores:
        return score(self._default, request, candidates) + self._text(request, candidates)

    def explain(self, request: Request, picks: Candidates) -> list[Fact | str]:
        is_related = score(self._related, request, picks) >= request.config.candidates.related_score
        others = explain(self._default, request, picks)
        return [self.reason if is_related[place] else why for place, why in enumerate(others)]

    def _text(self, request: Request, candidates: Candidates) -> Scores:
        weight = request.config.candidates.read_next_text
        return np.asarray(weight * score(self._related, request, candidates))


class Trending:
    """By reads in the last hours. Where nothing is being read, by fresh and wide coverage."""

    reason = "In the news now."

    def score(self, request: Request, candidates: Candidates) -> Scores:
        counts = article_counts(request)
        sources = counts.story_sources[candidates.rows]
        coverage = sources / (1 + counts.ages(candidates.times, request.now) / DAY)
        if request.crowd.population < request.config.candidates.trending_users:
            return np.asarray(coverage)
        _, hour, hours, day, _ = request.crowd.reads.at(candidates.rows, request.now)
        return np.asarray(hour + hours + day / 4 + coverage / (10 * coverage.max() + 1e-9))
