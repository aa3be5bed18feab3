"""Runs the stages for any ranker: shortlist the candidates, score, rerank, explain and fold."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mynews.domain.events import RuleEffect
from mynews.domain.queries import Query
from mynews.domain.reasons import AlwaysRule, Coverage, Fact
from mynews.engine.documents import Mask, Rows
from mynews.engine.ranking import edition, extras
from mynews.engine.ranking.candidates import user_filters
from mynews.engine.ranking.counts import article_counts
from mynews.engine.ranking.edition import Tier
from mynews.engine.ranking.explain import exploring
from mynews.engine.ranking.ranker import Candidates, Ranker, Request, Scores, per_candidate
from mynews.engine.ranking.rerank import rerank, story_leads, user_stories
from mynews.engine.ranking.rules import rules
from mynews.engine.state.columns import among

_NONE: Rows = np.zeros(0, np.intp)


@dataclass(frozen=True, slots=True)
class RankedId:
    """An `Item` before its articles are loaded."""

    id: str
    score: float
    why: Fact | str
    also: tuple[str, ...] = ()
    update: bool = False
    section: str = ""

    @property
    def reason(self) -> str:
        return str(self.why)


def recommend(
    ranker: Ranker, request: Request, query: Query, allowed: Mask, *, personal: bool = True
) -> list[RankedId]:
    """A list from the `allowed` rows. Unless it is `personal`, it keeps the ranker's order."""
    if not allowed.any():
        return []
    slot_of = user_stories(request).codes if query.variety else np.arange(len(allowed))
    picks: dict[int, tuple[float, Fact | str]] = {}
    plain = [Tier(allowed, query.size, reranked=False)]
    for tier in edition.tiers(request, query, allowed) if personal else plain:
        if len(picks) == query.size:
            break
        if (size := tier.fills_to - len(picks)) > 0 and tier.allowed.any():
            rows = np.flatnonzero(tier.allowed)
            rows = rows[~among(slot_of[rows], slot_of[list(picks)])] if picks else rows
            picks |= _pick(ranker, request, query, Candidates(request.index, rows), size, tier)
    for rule, matches in rules(request, RuleEffect.ALWAYS) if personal else ():
        picks |= {row: (picks[row][0], AlwaysRule(rule.text)) for row in picks if matches[row]}

    leads = Candidates(request.index, np.array(list(picks), np.intp))
    columns = [[document.id for document in leads.documents], *zip(*picks.values(), strict=True)]
    if query.variety and picks:
        stories = user_stories(request)
        updates = edition.follows_read(request, leads) | stories.updates[leads.rows]
        columns += [stories.beneath(leads.rows, allowed), updates.tolist()]
    return [RankedId(*fields) for fields in zip(*columns, strict=True)]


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


def explain(ranker: Ranker, request: Request, picks: Candidates) -> list[Fact | str]:
    if len(picks) and hasattr(ranker, "explain"):
        return list(ranker.explain(request, picks))
    return [ranker.reason] * len(picks)


def _pick(
    ranker: Ranker, request: Request, query: Query, pool: Candidates, size: int, tier: Tier
) -> dict[int, tuple[float, Fact | str]]:
    """The score and reason of up to `size` picks, by row."""
    if not len(pool):
        return {}
    if not query.variety:
        picks = by_relevance(ranker, request, pool, size)
        return _by_row(picks, score(ranker, request, picks), explain(ranker, request, picks))

    is_curated = getattr(ranker, "curated", False)
    has_extras = is_curated and tier.has_extras
    top = extras.top_stories(request, pool, size) if has_extras and query.is_edition else _NONE
    others = _shortlist(request, pool, estimate(ranker, request, pool), query, tier)
    stories = user_stories(request).codes
    others = others[~among(stories[pool.rows[others]], stories[pool.rows[top]])]
    shortlist = pool[np.append(top, others)]
    scores, stories = score(ranker, request, shortlist), stories[shortlist.rows]

    # From here on, these are places in the shortlist.
    places = np.arange(len(shortlist))
    if tier.is_selective:
        places = places[~edition.repeats_recent(request, shortlist)]
    top, others = places[places < len(top)], places[places >= len(top)]
    own = others = others[story_leads(stories[others], -scores[others])]
    spare = extras.exploration_slots(request, query, size - len(top)) if has_extras else 0
    if tier.is_selective and is_curated:
        own = own[edition.is_wanted(request, shortlist)[own]]
    room = size - len(top) - spare
    own = own[rerank(request, shortlist[own], room)] if tier.reranked else own[:room]
    others = others[~among(others, own)]
    unknown = others[extras.least_known(request, shortlist[others], spare)]

    sources = article_counts(request).story_sources(request.index, shortlist.rows[top])
    reasons = [
        *(Coverage(count, is_top_story=True) for count in sources),
        *explain(ranker, request, shortlist[own]),
        *map(exploring, shortlist[unknown].documents),
    ]
    places = np.concatenate([top, own, unknown])
    return _by_row(shortlist[places], scores[places], reasons)


def _by_row(
    picks: Candidates, scores: Scores, reasons: list[Fact | str]
) -> dict[int, tuple[float, Fact | str]]:
    return dict(zip(picks.rows.tolist(), zip(scores.tolist(), reasons, strict=True), strict=True))


def _shortlist(
    request: Request, pool: Candidates, estimates: Scores, query: Query, tier: Tier
) -> Rows:
    """The places of the best stories, and of the best of each source and category."""
    index, config, stories = request.index, request.config.candidates, user_stories(request)
    places = _best_of_each(pool, stories.codes[pool.rows], estimates)
    updates = places[stories.updates[pool.rows[places]]]
    quota = -(-query.size // request.config.folding.slots_per_update)
    if tier.reranked and len(updates) > quota and len(places) - len(updates) > query.size:
        surplus = updates[pool[updates].best(estimates[updates])[quota:]]
        places = places[~among(places, surplus)]

    leads, estimates = pool[places], estimates[places]
    chosen = [leads.best(estimates, config.stories_per_slot * max(query.size, 10))]
    for column in (index.sections, index.categories, index.sources, index.sources):
        best = _best_of_each(leads, column.codes[leads.rows], estimates)
        chosen.append(best[leads[best].best(estimates[best], config.shortlist_breadth)])
        estimates[chosen[-1]] = -np.inf  # so that the next column adds other stories
    kept = np.unique(np.concatenate(chosen))
    # Later stages leave ties in the order given, so order by hash here.
    return places[kept[np.argsort(index.hashes[leads.rows[kept]])]]


def _best_of_each(pool: Candidates, codes: Rows, scores: Scores) -> Rows:
    """The place of the highest score for each code. A hash of the id breaks ties."""
    best = np.full(codes.max(initial=0) + 1, -np.inf, scores.dtype)
    np.maximum.at(best, codes, scores)
    tied = np.flatnonzero(scores == best[codes])
    hashes = pool.index.hashes[pool.rows[tied]]
    least = np.full(len(best), hashes.max(initial=0))
    np.minimum.at(least, codes[tied], hashes)
    return np.asarray(tied[hashes == least[codes[tied]]])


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
