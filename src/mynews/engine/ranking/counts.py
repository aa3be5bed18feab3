"""What several features need to know, computed once for each request."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mynews.domain.times import Seconds
from mynews.engine.documents import Doubles, Floats, Mask, Rows
from mynews.engine.ranking.ranker import Request, per_request
from mynews.engine.state.columns import Categorical
from mynews.engine.state.index import LiveIndex


def is_visiting(request: Request) -> bool:
    """Whether the user is in the middle of a visit, rather than coming back."""
    reads = request.reader.history.reads
    return bool(reads) and request.now - reads[-1].at < request.articles.crowd.config.visit_gap


@per_request
def live_read_rows(request: Request) -> Rows:
    """The rows of the reads that are live, oldest first."""
    return request.read_rows[request.read_rows >= 0]


@dataclass(frozen=True, eq=False)
class ArticleCounts:
    """Counts of the articles that one user may see."""

    newest: Seconds
    story_sources: NDArray[np.intp]
    """For each row, the number of sources that carry its story."""
    by_category: NDArray[np.intp]
    by_language: NDArray[np.intp]
    """These two are indexed by a column's codes."""
    source_formats: Floats
    """For a row of no known format, the share of its source's items that have one."""

    def ages(self, times: Doubles, now: Seconds) -> Doubles:
        """Counted from the newest article (or `now`, if sooner), so old news keeps its order."""
        return np.maximum(min(now, self.newest) - times, 0)


@per_request
def article_counts(request: Request) -> ArticleCounts:
    index, visible = request.index, request.visible
    # The sum tells apart requests that see the same articles with different times.
    separated = index.live_rows(sorted(request.reader.separated))
    key = np.packbits(visible).tobytes(), index.times[: len(index)].sum(), separated.tobytes()
    return index.cached(key, lambda: _count_articles(index, visible, separated))


def _count_articles(index: LiveIndex, visible: Mask, separated: Rows) -> ArticleCounts:
    rows = np.flatnonzero(visible)

    # One entry for each pair of story and source. Bin 0 takes the pairs that are not visible.
    story_of_pair = np.zeros(len(index.story_sources.values), np.intp)
    joined = np.setdiff1d(rows, separated) if len(separated) else rows
    story_of_pair[index.story_sources.codes[joined]] = index.stories.codes[joined] + 1
    sources = np.bincount(story_of_pair, minlength=len(index.stories.values) + 1)[1:]

    def count(column: Categorical[str], weights: Mask | None = None) -> NDArray[np.intp]:
        return np.bincount(column.codes[rows], weights, len(column.values))

    size, has_format = len(index), index.formats.where(bool, len(index))
    story_sources = sources[index.stories.codes[:size]]
    story_sources[separated] = 1
    shares = count(index.sources, has_format[rows]) / (count(index.sources) + 3)
    return ArticleCounts(
        newest=float(index.times[rows].max(initial=0)),
        story_sources=story_sources,
        by_category=count(index.categories),
        by_language=count(index.languages),
        source_formats=shares.astype(np.float32)[index.sources.codes[:size]] * ~has_format,
    )
