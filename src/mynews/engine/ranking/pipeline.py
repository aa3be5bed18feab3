"""Runs the stages for any ranker: shortlist the candidates, score, rerank, explain and fold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from mynews.domain.events import RuleEffect
from mynews.domain.queries import Query
from mynews.engine.documents import Mask, Rows
from mynews.engine.ranking.candidates import pinned, user_filters
from mynews.engine.ranking.ranker import Candidates, Ranker, Request, Scores, per_candidate
from mynews.engine.ranking.rerank import rerank, story_leads, user_stories
from mynews.engine.ranking.rules import rules
from mynews.engine.text.labels import quote_title


@dataclass(frozen=True, slots=True)
class RankedId:
    """An `Item` before its articles are loaded."""

    id: str
    score: float
    reason: str
    also: tuple[str, ...] = ()
    update: bool = False


def recommend(
    ranker: Ranker, request: Request, query: Query, allowed: Mask, *, personal: bool = True
) -> list[RankedId]:
    """A list from the `allowed` rows. Unless it is `personal`, it keeps the ranker's order."""
    if not len(rows := np.flatnonzero(allowed)):
        return []
    # Each tier fills up to so many of the slots that the earlier ones leave.
    tiers = [(pinned(request, rows), max(query.size // 2, 1))] if personal else []
    if personal and query.variety:
        tiers.append((rows[~user_stories(request).repeats[rows]], query.size))
    tiers.append((rows, query.size))

    slot_of = user_stories(request).codes if query.variety else np.arange(len(allowed))
    picks: dict[int, tuple[float, str]] = {}
    for tier, limit in tiers:
        if (size := min(limit, query.size - len(picks))) > 0:
            free = tier[~np.isin(slot_of[tier], slot_of[list(picks)])] if picks else tier
            picks |= _pick(ranker, request, query, Candidates(request.index, free), size, personal)

    for rule, matches in rules(request, RuleEffect.ALWAYS) if personal else ():
        reason = f"You asked always to see {quote_title(rule.text)}."
        picks |= {row: (score, reason) for row, (score, _) in picks.items() if matches[row]}
    ids = [request.index.documents[row].id for row in picks]
    if not query.variety:
        return [RankedId(id_, *pick) for id_, pick in zip(ids, picks.values(), strict=True)]
    stories, leads = user_stories(request), np.array(list(picks), np.intp)
    folded = stories.beneath(leads, allowed), stories.updates[leads].tolist()
    return list(map(RankedId, ids, *zip(*picks.values(), strict=True), *folded))


def by_relevance(
    ranker: Ranker, request: Request, pool: Candidates, size: int | None
) -> Candidates:
    """The best `size`, or all, in order of score."""
    if size is not None:
        count = max(request.config.candidates.shortlist, 2 * size)
        pool = pool[pool.best(estimate(ranker, request, pool), count)]
    return pool[pool.best(score(ranker, request, pool), size)]


def ruled_out_last(ranker: Ranker, request: Request, pool: Candidates) -> Candidates:
    """All in order of score, but with those that the user has ruled out at the end."""
    places = pool.best(score(ranker, request, pool))
    for each in user_filters(request):
        places = places[np.argsort(each.excluded[pool.rows[places]], stable=True)]
    return pool[places]


def estimate(ranker: Ranker, request: Request, candidates: Candidates) -> Scores:
    """Scores to pick a shortlist by."""
    return _call(request, candidates, getattr(ranker, "estimate", ranker.score))


def score(ranker: Ranker, request: Request, candidates: Candidates) -> Scores:
    return _call(request, candidates, ranker.score)


def explain(
    ranker: Ranker, request: Request, picks: Candidates, exploring: Sequence[bool] = ()
) -> list[str]:
    if len(picks) and hasattr(ranker, "explain"):
        return list(ranker.explain(request, picks, exploring or [False] * len(picks)))
    return [ranker.reason] * len(picks)


def _pick(
    ranker: Ranker, request: Request, query: Query, pool: Candidates, size: int, personal: bool
) -> dict[int, tuple[float, str]]:
    """The score and reason of up to `size` picks, by row."""
    if not len(pool):
        return {}
    exploring: list[bool] = []
    if query.variety:
        shortlist = pool[
            _shortlist(request, pool, estimate(ranker, request, pool), query, personal)
        ]
        scores = score(ranker, request, shortlist)
        if personal:
            chosen = rerank(request, shortlist, scores, size)
            places, exploring = np.array(list(chosen), np.intp), list(chosen.values())
        else:
            places = story_leads(user_stories(request).codes[shortlist.rows], -scores)[:size]
        picks = shortlist[places]
    else:
        picks = by_relevance(ranker, request, pool, size)
    scores, reasons = score(ranker, request, picks), explain(ranker, request, picks, exploring)
    return dict(zip(picks.rows.tolist(), zip(scores.tolist(), reasons, strict=True), strict=True))


def _shortlist(
    request: Request, pool: Candidates, estimates: Scores, query: Query, personal: bool
) -> Rows:
    """The places of the best stories, and of the best of each source and category."""
    index, config, stories = request.index, request.config.candidates, user_stories(request)
    places = _best_of_each(stories.codes[pool.rows], estimates)
    updates = places[stories.updates[pool.rows[places]]]
    quota = -(-query.size // request.config.folding.slots_per_update)
    if personal and len(updates) > quota and len(places) - len(updates) > query.size:
        surplus = updates[pool[updates].best(estimates[updates])[quota:]]
        places = places[~np.isin(places, surplus)]

    leads, estimates = pool[places], estimates[places]
    chosen = [leads.best(estimates, max(config.shortlist, 2 * query.size))]
    for column in (index.sections, index.categories, index.sources):
        best = _best_of_each(column.codes[leads.rows], estimates)
        chosen.append(best[leads[best].best(estimates[best], config.shortlist_breadth)])
    kept = np.unique(np.concatenate(chosen))
    # Later stages leave ties in the order given, so order by hash here.
    return places[kept[np.argsort(index.hashes[leads.rows[kept]])]]


def _best_of_each(codes: Rows, scores: Scores) -> Rows:
    """The places of the highest score for each code; several, where they tie."""
    best = np.full(codes.max(initial=0) + 1, -np.inf, scores.dtype)
    np.maximum.at(best, codes, scores)
    return np.flatnonzero(scores == best[codes])


@per_candidate
def _call(
    request: Request, candidates: Candidates, method: Callable[[Request, Candidates], Scores]
) -> Scores:
    """Cached, so that a ranker without `estimate` does not score its shortlist a second time."""
    scores = np.asarray(method(request, candidates) if len(candidates) else [])
    scores = scores if scores.dtype == np.float32 else scores.astype(np.float64, copy=False)
    if scores.shape != (len(candidates),) or not np.isfinite(scores).all():
        raise ValueError(f"{method.__qualname__} must give one finite score for each candidate")
    return scores
