"""Runs the stages for any ranker: shortlist the candidates, score, rerank, explain and fold."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mynews.domain.events import RuleEffect
from mynews.domain.queries import Query
from mynews.domain.reasons import AlwaysRule, Coverage, Fact
from mynews.engine.documents import Mask, Rows
from mynews.engine.ranking import edition
from mynews.engine.ranking.candidates import pinned, user_filters
from mynews.engine.ranking.explain import exploring
from mynews.engine.ranking.ranker import Candidates, Ranker, Request, Scores, per_candidate
from mynews.engine.ranking.rerank import rerank, story_leads, user_stories
from mynews.engine.ranking.rules import rules


@dataclass(frozen=True, slots=True)
class RankedId:
    """An `Item` before its articles are loaded."""

    id: str
    score: float
    why: Fact | str
    also: tuple[str, ...] = ()
    update: bool = False

    @property
    def reason(self) -> str:
        return str(self.why)


class _Pick(NamedTuple):
    score: float
    why: Fact | str


Picks = dict[int, _Pick]
"""By row, in order."""


def recommend(
    ranker: Ranker, request: Request, query: Query, allowed: Mask, *, personal: bool = True
) -> list[RankedId]:
    """A list from the `allowed` rows. Unless it is `personal`, it keeps the ranker's order."""
    if not allowed.any():
        return []
    if personal and query.is_edition:
        picks = _edition(ranker, request, query, allowed)
    else:
        picks = _list(ranker, request, query, np.flatnonzero(allowed), personal)
    for rule, matches in rules(request, RuleEffect.ALWAYS) if personal else ():
        picks |= {row: _Pick(p.score, AlwaysRule(rule.text)) for row, p in picks.items() if matches[row]}

    leads = Candidates(request.index, np.array(list(picks), np.intp))
    ids = [document.id for document in leads.documents]
    if not query.variety:
        return [RankedId(id_, *pick) for id_, pick in zip(ids, picks.values(), strict=True)]
    stories = user_stories(request)
    updates = edition.follows_read(request, leads) if query.is_edition else stories.updates[leads.rows]
    each = zip(ids, picks.values(), stories.beneath(leads.rows, allowed), updates.tolist(), strict=True)
    return [RankedId(id_, *pick, also, update) for id_, pick, also, update in each]


def _list(ranker: Ranker, request: Request, query: Query, rows: Rows, personal: bool) -> Picks:
    """Always full, if there are enough stories. Those that the user knows come last."""
    tiers = [(pinned(request, rows), max(query.size // 2, 1))] if personal else []
    if personal and query.variety:
        stories = user_stories(request)
        tiers.append((rows[~stories.known[rows] | stories.updates[rows]], query.size))
    picks: Picks = {}
    for tier, limit in [*tiers, (rows, query.size)]:
        size = min(limit, query.size - len(picks))
        if size > 0 and len(pool := _other_stories(request, query, tier, picks)):
            picks |= _pick(ranker, request, query, pool, size, personal)
    return picks


def _edition(ranker: Ranker, request: Request, query: Query, allowed: Mask) -> Picks:
    config, size = request.config.edition, query.size
    new = allowed.copy()
    for each in edition.repeat_filters(request):
        new &= ~each.excluded
    picks: Picks = {}
    if len(always := pinned(request, np.flatnonzero(new))):
        pool = Candidates(request.index, always)
        picks = _with_reasons(ranker, request, _best_stories(ranker, request, query, pool, max(size // 2, 1)))
    for each in edition.unwanted_filters(request):
        new &= ~each.excluded

    stale = edition.is_stale(request)
    pool = _other_stories(request, query, np.flatnonzero(new & ~stale), picks)
    if len(pool) and len(picks) < size:
        picks |= _fresh_picks(ranker, request, query, pool, size - len(picks))
    if (room := int(config.stale_share * size + 0.5) - len(picks)) > 0 or not request.reader.impressions.lists:
        pool = _other_stories(request, query, np.flatnonzero(new & stale), picks)
        room = room if request.reader.impressions.lists else size - len(picks)
        if len(pool) and room > 0:
            shortlist = _wanted(ranker, request, _shortlist(ranker, request, query, pool))
            picks |= _with_reasons(ranker, request, _reranked(ranker, request, shortlist, room))
    return picks


def _fresh_picks(ranker: Ranker, request: Request, query: Query, pool: Candidates, size: int) -> Picks:
    """Top stories, the ranker's picks, and exploration. A ranker without `wanted` gets only its own."""
    config, is_curated = request.config.edition, hasattr(ranker, "wanted")
    tops = edition.top_stories(request, pool, int(config.top_story_share * size) * is_curated)
    tops = tops[np.flatnonzero(~edition.repeats_example(request, tops))]
    shortlist = _shortlist(ranker, request, query, pool, also=tops.rows)
    scores, stories = score(ranker, request, shortlist), user_stories(request).codes
    is_top = np.isin(stories[shortlist.rows], stories[tops.rows])
    rest = shortlist[np.flatnonzero(~is_top & ~edition.repeats_example(request, shortlist))]

    explored = min(round(query.explore * size / 20), size - len(tops) - 1) * is_curated
    explored *= len(request.reader.history.reads) >= config.reads_to_explore
    own = _reranked(ranker, request, _wanted(ranker, request, rest), size - len(tops) - max(explored, 0), tops)
    others = np.flatnonzero(~np.isin(stories[rest.rows], stories[own.rows]))
    others = rest[others[story_leads(stories[rest.rows[others]], -score(ranker, request, rest)[others])]]
    unknown = others[edition.least_known(request, others, explored)] if explored > 0 else others[:0]

    score_of = dict(zip(shortlist.rows.tolist(), scores.tolist(), strict=True))
    sources = edition.story_sources(request, tops).tolist()
    picks = {row: _Pick(score_of[row], Coverage(n, True)) for row, n in zip(tops.rows.tolist(), sources, strict=True)}
    picks |= _with_reasons(ranker, request, own)
    return picks | {row: _Pick(score_of[row], exploring(request, row)) for row in unknown.rows.tolist()}
