"""From everything eligible to a short list: score, fold, vary, and give reasons."""

from dataclasses import dataclass

import numpy as np

from mynews.domain.events import RuleEffect
from mynews.domain.interests import Rule
from mynews.domain.queries import Query
from mynews.engine.documents import DAY
from mynews.engine.memory.columns import Mask, Rows
from mynews.engine.ranking import eligibility, variety
from mynews.engine.ranking.default import Scored, judge
from mynews.engine.ranking.folding import Stories
from mynews.engine.ranking.order import best_first, best_of_each
from mynews.engine.ranking.ranker import Candidates, Ranker, Request, Scores
from mynews.engine.ranking.reasons import quoted, topic

BREADTH = 30
"""The best story of so many sources, and of so many categories, joins the shortlist."""
PINNED_FOR = 3 * DAY
FOLD_ONLY = variety.Variety(interest=1, source=1, category=1, likeness=1, memory=0, explore_every=0)


@dataclass(frozen=True, slots=True)
class Pick:
    id: str
    score: float
    reason: str
    also: tuple[str, ...] = ()
    """The story's other reports."""
    update: bool = False
    """Whether the reader has read an earlier report of the story."""


def by_relevance(
    ranker: Ranker, request: Request, rows: Rows, size: int | None, shortlist: int
) -> tuple[Scored, Rows]:
    """Scores, and the places of the best `size` (or of all) in order. Nothing is folded."""
    candidates = Candidates(request.index, rows)

    def narrow(rough: Scores) -> Rows:
        return best_first(candidates, rough, max(shortlist, 2 * (size or 0)))

    scored = judge(ranker, request, candidates, None if size is None else narrow)
    return scored, best_first(scored.candidates, scored.scores, size)


def picks(scored: Scored, places: Rows) -> list[Pick]:
    ids = [document.id for document in scored.candidates[places].documents]
    return list(map(Pick, ids, scored.scores[places].tolist(), scored.reasons(places)))


class Edition:
    """One list for one request."""

    def __init__(self, ranker: Ranker, request: Request, query: Query, shortlist: int) -> None:
        self._ranker, self._request, self._query = ranker, request, query
        self._shortlist = max(shortlist, 2 * query.size)
        self._always: list[tuple[Rule, Mask]] = []

    def compose(self, allowed: Mask, *, balance: bool = True) -> list[Pick]:
        """Without `balance`, stories are folded but the order is the ranker's alone."""
        self._balance = balance
        pinned = self._pinned(allowed) if balance else np.zeros(0, np.intp)
        if not self._query.variety:
            chosen = self._plain(pinned, self._query.size // 2 or 1)
            rest = allowed.copy()
            rest[self._request.index.live_rows(pick.id for pick in chosen)] = False
            return chosen + self._plain(np.flatnonzero(rest), self._query.size - len(chosen))

        stories, size = Stories(self._request), self._query.size
        rows = np.flatnonzero(allowed)
        spent = stories.spent(rows)
        # What the reader asked always to see comes first, and a story they have read comes last.
        tiers = [(pinned, size // 2 or 1), (rows[~spent], size), (rows[spent], size)]
        leads: dict[int, Pick] = {}
        for tier, limit in tiers:
            if leads and len(leads) < size:
                tier = tier[~np.isin(stories.codes[tier], stories.codes[list(leads)])]
            leads |= self._varied(tier, min(limit, size - len(leads)), stories)
        beneath = stories.beneath(np.array(list(leads), np.intp), allowed)
        return [
            Pick(lead.id, lead.score, self._reason(row, lead), also, stories.is_update(row))
            for (row, lead), also in zip(leads.items(), beneath, strict=True)
        ]

    def _pinned(self, allowed: Mask) -> Rows:
        self._always = list(eligibility.rules(self._request, RuleEffect.ALWAYS))
        if not self._always:
            return np.zeros(0, np.intp)
        times = self._request.index.times[: len(allowed)]
        recent = times >= times.max(where=self._request.visible, initial=0) - PINNED_FOR
        return np.flatnonzero(allowed & recent & np.any([mask for _, mask in self._always], axis=0))

    def _reason(self, row: int, pick: Pick) -> str:
        rule = next((rule for rule, matches in self._always if matches[row]), None)
        return f"You asked always to see {quoted(rule.text)}." if rule else pick.reason

    def _plain(self, rows: Rows, size: int) -> list[Pick]:
        size = min(size, self._query.size)
        if size <= 0 or not len(rows):
            return []
        scored, places = by_relevance(self._ranker, self._request, rows, size, self._shortlist)
        chosen = zip(scored.candidates.rows[places].tolist(), picks(scored, places), strict=True)
        return [Pick(p.id, p.score, self._reason(row, p)) for row, p in chosen]

    def _varied(self, rows: Rows, size: int, stories: Stories) -> dict[int, Pick]:
        """By row, one report each of up to `size` stories."""
        if size <= 0 or not len(rows):
            return {}
        request, index = self._request, self._request.index
        candidates = Candidates(index, rows)
        scored = judge(
            self._ranker,
            request,
            candidates,
            lambda rough: self._widely(candidates, rough, stories),
        )
        rows = scored.candidates.rows
        shortlist = variety.Shortlist(
            scores=scored.scores,
            vectors=scored.candidates.vectors,
            stories=stories.codes[rows],
            sources=index.sources.codes[rows],
            categories=index.sections.codes[rows],
        )
        settings = variety.EDITION if self._balance else FOLD_ONLY
        slots = variety.select(shortlist, size, request.reader.context, request.now, settings)
        places = np.array([slot.lead for slot in slots], np.intp)
        leads = {}
        for slot, row, pick in zip(
            slots, rows[places].tolist(), picks(scored, places), strict=True
        ):
            if slot.exploring and request.reader.context and (section := index.sections[row]):
                pick = Pick(pick.id, pick.score, f"Something different, from {topic(section)}.")
            leads[row] = pick
        return leads

    def _widely(self, candidates: Candidates, rough: Scores, stories: Stories) -> Rows:
        """The best stories, and the best of each source and category, so that variety has choice."""
        places = best_of_each(stories.codes[candidates.rows], rough)
        leads, rough = candidates[places], rough[places]
        chosen = [best_first(leads, rough, self._shortlist)]
        index = candidates.index
        for labels in (index.sections, index.categories, index.sources):
            best = best_of_each(labels.codes[leads.rows], rough)
            chosen.append(best[best_first(leads[best], rough[best], BREADTH)])
        kept = np.unique(np.concatenate(chosen))
        return places[kept[np.argsort(index.hashes[leads.rows[kept]])]]
