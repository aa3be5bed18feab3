"""The rows that a query rules out by `where`, `where_not`, `exclude` and its earlier pages."""

from itertools import groupby
from operator import attrgetter

import numpy as np

from mynews.domain.queries import Query
from mynews.engine.documents import Mask
from mynews.engine.ranking.folding import user_stories
from mynews.engine.ranking.ranker import Request
from mynews.engine.state.columns import among
from mynews.engine.state.index import stable_hash

_LOW_BITS = 2**32 - 1


def page_key(article: str) -> int:
    """The 32 bits by which `Query.earlier` names an article."""
    return stable_hash(article) & _LOW_BITS


def failing_conditions(request: Request, query: Query) -> Mask:
    """A row passes if it meets a `where` on each key that has one, and no `where_not`."""
    failing = request.index.matching(query.where_not)
    for _, alternatives in groupby(sorted(query.where), attrgetter("key")):
        failing |= ~request.index.matching(alternatives)
    return failing


def excluded(request: Request, query: Query) -> Mask:
    """Where stories are folded, an article takes the other reports of its story with it."""
    index = request.index
    found = np.zeros(len(index), np.bool_)
    if query.earlier:
        keys, earlier = index.hashes[: len(index)] & _LOW_BITS, np.array(query.earlier)
        # A table of the low 16 bits leaves few rows for the slower exact test.
        rows = np.flatnonzero(among(keys & 0xFFFF, earlier & 0xFFFF))
        found[rows] = np.isin(keys[rows], earlier)
    found[index.live_rows(query.exclude)] = True
    if not query.variety:
        return found
    stories = user_stories(request).codes
    return among(stories, stories[found & request.live])
