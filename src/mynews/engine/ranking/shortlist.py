"""The stories that get the costly features, chosen by estimated scores."""

import numpy as np

from mynews.domain.queries import Query
from mynews.engine.documents import Rows
from mynews.engine.ranking.folding import user_stories
from mynews.engine.ranking.ranker import Candidates, Request, Scores
from mynews.engine.state.columns import among


def shortlist(
    request: Request,
    pool: Candidates,
    estimates: Scores,
    query: Query,
    limits_updates: bool,
    top: Rows,
) -> Rows:
    """One place for each story: `top`, then the best, and the best of each source and category."""
    index, config, stories = request.index, request.config.candidates, user_stories(request)
    places = best_of_each(pool, stories.codes[pool.rows], estimates)
    if len(top):
        places = places[~among(stories.codes[pool.rows[places]], stories.codes[pool.rows[top]])]
    updates = places[stories.updates[pool.rows[places]]]
    quota = -(-query.size // request.config.folding.slots_per_update)
    if limits_updates and len(updates) > quota and len(places) - len(updates) > query.size:
        surplus = updates[pool[updates].best(estimates[updates])[quota:]]
        places = places[~among(places, surplus)]

    leads, estimates = pool[places], estimates[places]
    chosen = [leads.best(estimates, config.stories_per_slot * max(query.size, 10))]
    for column in (index.sections, index.categories, index.sources, index.sources):
        best = best_of_each(leads, column.codes[leads.rows], estimates)
        chosen.append(best[leads[best].best(estimates[best], config.shortlist_breadth)])
        estimates[chosen[-1]] = -np.inf  # so that the next column adds other stories
    kept = np.unique(np.concatenate(chosen))
    # Later stages leave ties in the order given, so order by hash here.
    return np.append(top, places[kept[np.argsort(index.hashes[leads.rows[kept]])]])


def best_of_each(pool: Candidates, codes: Rows, scores: Scores) -> Rows:
    """The place of the highest score for each code. A hash of the id breaks ties."""
    best = np.full(codes.max(initial=0) + 1, -np.inf, scores.dtype)
    np.maximum.at(best, codes, scores)
    tied = np.flatnonzero(scores == best[codes])
    if len(tied) == np.count_nonzero(best > -np.inf):
        return tied
    hashes = pool.index.hashes[pool.rows[tied]]
    least = np.full(len(best), hashes.max(initial=0))
    np.minimum.at(least, codes[tied], hashes)
    return np.asarray(tied[hashes == least[codes[tied]]])
