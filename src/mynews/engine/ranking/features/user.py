"""What several features need to know about a user, computed once for each request."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mynews.domain.times import Seconds
from mynews.engine.documents import Doubles, Floats, Mask, Rows, Terms
from mynews.engine.ranking.ranker import Candidates, Request, per_candidate, per_request
from mynews.engine.state.columns import Categorical
from mynews.engine.state.history import Read
from mynews.engine.state.index import LiveIndex


def is_visiting(request: Request) -> bool:
    """Whether the user is in the middle of a visit, rather than coming back."""
    reads = request.reader.history.reads
    return bool(reads) and request.now - reads[-1].at < request.articles.crowd.config.visit_gap


@per_request
def live_read_rows(request: Request) -> Rows:
    """The rows of the reads that are live, oldest first."""
    return request.read_rows[request.read_rows >= 0]


@per_request
def read_vectors(request: Request) -> Floats:
    """(reads, dimensions), oldest first."""
    reads, rows = request.reader.history.reads, live_read_rows(request)
    if len(rows) == len(reads):
        return request.index.vectors[rows]
    return np.array([read.analysis.vector for read in reads], np.float32)


def read_terms(request: Request) -> Terms:
    """(reads, leading terms), oldest first, padded with -1."""
    reads, terms = request.reader.history.reads, request.index.terms[request.read_rows]
    for place in np.flatnonzero(request.read_rows < 0).tolist():
        leading = reads[place].document.terms[: terms.shape[1]]
        terms[place] = -1
        terms[place, : len(leading)] = leading
    return terms


@per_request
def _read_strengths(request: Request) -> Floats:
    return np.array([read.weight for read in request.reader.history.reads], np.float32)


@per_request
def read_weights(request: Request, half_life: float | None) -> Floats:
    """Each read's strength, decayed by the number of later reads. None is the long half-life."""
    strengths = _read_strengths(request)
    ages = np.arange(len(strengths) - 1, -1, -1, dtype=np.float32)
    ages /= half_life or request.config.features.long_half_life
    return np.asarray(strengths * np.exp2(-np.minimum(ages, 30)))


@per_request
def read_centroid(request: Request, half_life: float | None = None) -> Floats | None:
    """The direction in which the reads differ from the mean article, if there are any."""
    if not request.reader.history.reads:
        return None
    weights = read_weights(request, half_life)
    return unit(weights @ read_vectors(request) / weights.sum() - request.articles.mean)


@per_candidate
def read_cosines(request: Request, candidates: Candidates) -> Floats:
    """(candidates, reads). This is the costliest product, so features and reasons share it."""
    return candidates.dot(read_vectors(request))


def centred_cosines(request: Request, candidates: Candidates, directions: Floats) -> Floats:
    """(candidates, directions): cosines to unit directions, with the mean article subtracted."""
    products = candidates.dot(directions) - directions @ request.articles.mean
    return np.asarray(products * inverse_distances(request, candidates))


@per_request
def mean_products(request: Request, candidates: Candidates) -> Floats:
    """(candidates, 1): the products with the mean article."""
    return candidates.dot(request.articles.mean[None])


def inverse_distances(request: Request, candidates: Candidates) -> Floats:
    """(candidates, 1): one over the distance from the mean article; zero if not analysed."""
    mean = request.articles.mean
    squares = np.maximum(1 - 2 * mean_products(request, candidates) + mean @ mean, 1e-6)
    return np.asarray(candidates.index.analysed[candidates.rows, None] / np.sqrt(squares))


def unit(vector: Floats) -> Floats:
    return vector / (float(np.sqrt(vector @ vector)) or 1.0)


@dataclass(frozen=True, eq=False)
class ArticleCounts:
    """Counts of the articles that one user may see, each indexed by a column's codes."""

    newest: Seconds
    sources_by_story: Floats
    by_source: Floats
    by_category: Floats
    by_section: Floats

    def ages(self, times: Doubles, now: Seconds) -> Doubles:
        """Counted from the newest article (or `now`, if sooner), so old news keeps its order."""
        return np.maximum(min(now, self.newest) - times, 0)


@per_request
def article_counts(request: Request) -> ArticleCounts:
    index, visible = request.index, request.visible
    # The sum tells apart requests that see the same articles with different times.
    key = np.packbits(visible).tobytes(), index.times[: len(index)].sum()
    return index.cached(key, lambda: _count_articles(index, visible))


def lift(
    request: Request,
    column: Categorical[str],
    value_of: Callable[[Read], str],
    offered: Floats,
    half_life: float | None = None,
) -> Floats:
    """By code: the log of its share of the user's reads, over its share of what is offered."""
    weights, smoothing = read_weights(request, half_life), request.config.features.lift_smoothing
    read = np.bincount(request.read_codes(column, value_of) + 1, weights, len(offered) + 1)[1:]
    expected = offered * (weights.sum() / max(offered.sum(), 1))
    return np.asarray(np.log((read + smoothing) / (expected + smoothing)), np.float32)


def _count_articles(index: LiveIndex, visible: Mask) -> ArticleCounts:
    rows = np.flatnonzero(visible)

    def count(column: Categorical[str]) -> Floats:
        return np.bincount(column.codes[rows], minlength=len(column.values)).astype(np.float32)

    # One entry for each pair of story and source. Bin 0 takes the pairs that are not visible.
    story_of_pair = np.zeros(len(index.story_sources.values), np.intp)
    story_of_pair[index.story_sources.codes[rows]] = index.stories.codes[rows] + 1
    sources = np.bincount(story_of_pair, minlength=len(index.stories.values) + 1)[1:]
    return ArticleCounts(
        newest=float(index.times[rows].max(initial=0)),
        sources_by_story=sources.astype(np.float32),
        by_source=count(index.sources),
        by_category=count(index.categories),
        by_section=count(index.sections),
    )
