"""The slots of an edition that do not go by score: the day's top stories, and exploration."""

import numpy as np

from mynews.domain.queries import Query
from mynews.engine.documents import Rows
from mynews.engine.ranking.counts import article_counts
from mynews.engine.ranking.edition import is_stale
from mynews.engine.ranking.folding import user_stories
from mynews.engine.ranking.interests import interest_cosines, user_interests
from mynews.engine.ranking.ranker import Candidates, Request
from mynews.engine.ranking.shortlist import best_of_each
from mynews.engine.ranking.topics import candidate_topics, unit
from mynews.engine.ranking.user_model import example_cosines, user_model
from mynews.engine.state.columns import among


def top_stories(request: Request, pool: Candidates, size: int) -> Rows:
    """The place of a report of each story that most sources carry."""
    config, threads = request.config.edition, request.index.threads.codes[pool.rows]
    sources = article_counts(request).story_sources[pool.rows].astype(np.float32)
    is_fresh = ~is_stale(request, config.top_story_chances)[pool.rows]
    wide = np.flatnonzero(is_fresh & (sources >= config.top_story_sources))
    others = _thread_sources(request, threads[wide]) - sources[wide]
    sources[wide] += config.thread_source_weight * others
    wide = wide[sources[wide] >= config.top_story_breadth]
    stories = user_stories(request).codes[pool.rows[wide]]
    wide = wide[best_of_each(pool[wide], stories, sources[wide])]
    return wide[pool[wide].best(sources[wide])[: int(config.top_story_share * size + 0.5)]]


def _thread_sources(request: Request, threads: Rows) -> Rows:
    index, count = request.index, len(request.index.sources.values)
    rows = np.flatnonzero(request.visible & among(index.threads.codes[: len(index)], threads))
    pairs = np.unique(index.threads.codes[rows] * count + index.sources.codes[rows])
    return np.bincount(pairs // count, minlength=len(index.threads.values))[threads]


def exploration_slots(request: Request, query: Query, size: int) -> int:
    """None for a new user, whose whole list is exploration."""
    if len(request.reader.history.reads) < request.config.edition.reads_to_explore:
        return 0
    return int(query.explore * query.size / 20 + 0.25) if size > query.explore else 0


def least_known(request: Request, stories: Candidates, runners_up: Rows, count: int) -> Rows:
    """Those outside the user's interests with the fewest reads and skips near them.

    The runners-up are places in `stories`, best first, and only the first few are considered.
    """
    if not count or not user_model(request):
        return np.zeros(0, np.intp)
    is_outside = request.index.analysed[stories.rows]
    if user_interests(request):
        nearest = interest_cosines(request, stories).max(axis=1, initial=0)
        is_outside &= nearest < request.config.edition.explored_cosine
    places = runners_up[is_outside[runners_up]][: count * request.config.edition.explored]
    considered = stories[places]
    topics = unit(candidate_topics(request, considered))
    evidence = (np.maximum(example_cosines(request, considered), 0) ** 2).sum(axis=1)
    picks = []
    for _ in range(min(count, len(places))):
        picks.append(pick := int(evidence.argmin()))
        evidence += np.maximum(topics @ topics[pick], 0) ** 2
        evidence[pick] = np.inf
    return places[picks]
