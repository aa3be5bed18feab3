"""The slots of an edition that do not go by score: the day's top stories, and exploration."""

import numpy as np

from mynews.domain.queries import Query
from mynews.engine.documents import Floats, Rows
from mynews.engine.ranking.counts import article_counts
from mynews.engine.ranking.interests import interest_cosines, user_interests
from mynews.engine.ranking.ranker import Candidates, Request
from mynews.engine.ranking.rerank import user_stories
from mynews.engine.ranking.topics import candidate_topics, unit
from mynews.engine.ranking.user_model import example_cosines, user_model


def top_stories(request: Request, pool: Candidates, size: int) -> Rows:
    """The places of the most typical report of each story that most sources carry."""
    config = request.config.edition
    sources = article_counts(request).story_sources(request.index, pool.rows)
    wide = np.flatnonzero(sources >= config.top_story_sources)
    if not len(wide):
        return wide
    wide = wide[pool[wide].best(sources[wide].astype(float), request.config.candidates.shortlist)]
    reports, codes = pool[wide], user_stories(request).codes
    stories, cosines = codes[reports.rows], reports.vectors @ reports.vectors.T
    breadth, typicality = _breadth(request, reports)

    picks: list[int] = []
    for place in reports.best(breadth + 0.1 * typicality).tolist():
        if len(picks) >= config.top_story_share * size - 0.5:
            break
        is_near_pick = (cosines[place, picks] > config.same_thread_cosine).any()
        is_new = stories[place] not in stories[picks] and not is_near_pick
        if is_new and breadth[place] >= config.top_story_breadth:
            picks.append(place)
    return wide[picks]


def _breadth(request: Request, reports: Candidates) -> tuple[Floats, Floats]:
    """How many sources, and how many reports, are close to each. A story may hold two events."""
    index, codes = request.index, user_stories(request).codes
    rows = np.flatnonzero(request.visible & np.isin(codes, codes[reports.rows]))
    rows = rows[np.argsort(index.sources.codes[rows], kind="stable")]
    cosines = reports.vectors @ index.vectors[rows].T
    closeness = np.clip((cosines - request.config.edition.same_event_cosine) / 0.2 + 0.5, 0, 1)
    closeness *= codes[reports.rows, None] == codes[rows]
    _, starts = np.unique(index.sources.codes[rows], return_index=True)
    by_source = np.maximum.reduceat(closeness, starts, axis=1)
    return by_source.sum(axis=1), np.vecdot(closeness, cosines)


def exploration_slots(request: Request, query: Query, size: int) -> int:
    """None for a new user, whose whole list is exploration."""
    if len(request.reader.history.reads) < request.config.edition.reads_to_explore:
        return 0
    return int(query.explore * query.size / 20 + 0.25) if size > query.explore else 0


def least_known(request: Request, runners_up: Candidates, count: int) -> Rows:
    """The places of those outside the user's interests with the fewest reads and skips near them.

    The runners-up are given best first, and only the first few are considered.
    """
    if not count or not user_model(request):
        return np.zeros(0, np.intp)
    is_outside = request.index.analysed[runners_up.rows]
    if user_interests(request):
        nearest = interest_cosines(request, runners_up).max(axis=1, initial=0)
        is_outside &= nearest < request.config.interests.on_subject_cosine
    places = np.flatnonzero(is_outside)[: count * request.config.edition.explored]
    topics = unit(candidate_topics(request, runners_up)[places])
    evidence = (np.maximum(example_cosines(request, runners_up)[places], 0) ** 2).sum(axis=1)
    picks = []
    for _ in range(min(count, len(places))):
        picks.append(pick := int(evidence.argmin()))
        evidence += np.maximum(topics @ topics[pick], 0) ** 2
        evidence[pick] = np.inf
    return places[picks]
