"""From everything eligible to a short list: score, fold, vary, and give reasons."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from mynews.domain.events import RuleEffect
from mynews.domain.queries import Query
from mynews.domain.times import DAY
from mynews.engine.memory.columns import Mask, Rows
from mynews.engine.ranking import eligibility, variety
from mynews.engine.ranking.default import judge
from mynews.engine.ranking.folding import Stories
from mynews.engine.ranking.listing import Pick, by_relevance, picks, shortlist_for
from mynews.engine.ranking.order import best_first, best_of_each
from mynews.engine.ranking.ranker import Candidates, Ranker, Request, Scores
from mynews.engine.ranking.wording import quoted

BREADTH = 20
"""The best story of so many sources, sections and categories joins the shortlist."""
SLOTS_AN_UPDATE = 5
"""Follow-ups score very well, so without a limit they would crowd out what is new."""
PINNED_FOR = 3 * DAY

FOLD_ONLY = variety.Variety(interest=1, source=1, category=1, likeness=1, memory=0, explore_every=0)


class Edition:
    """One list for one request."""

    def __init__(
        self,
        ranker: Ranker,
        request: Request,
        query: Query,
        *,
        personal: bool = True,
    ) -> None:
        """A list that is not `personal` is folded, but is otherwise in the ranker's own order."""
        self._ranker, self._request, self._query = ranker, request, query
        self._personal = personal
        self._always = list(eligibility.rules(request, RuleEffect.ALWAYS)) if personal else []

    def compose(self, allowed: Mask) -> list[Pick]:
        size, rows = self._query.size, np.flatnonzero(allowed)
        if not len(rows):
            return []
        # What the reader asked always to see comes first, and takes at most half of the slots.
        tiers = [(self._pinned(rows), max(size // 2, 1))]
        if self._query.variety and self._personal:
            tiers.append((rows[~self._stories.spent[rows]], size))
        tiers.append((rows, size))

        choose = self._varied if self._query.variety else self._plain
        leads: dict[int, Pick] = {}
        for tier, limit in tiers:
            room = min(limit, size - len(leads))
            if room > 0 and len(left := self._without(tier, list(leads))):
                leads |= choose(left, room)
        for rule, matches in self._always:
            reason = f"You asked always to see {quoted(rule.text)}."
            leads |= {row: replace(p, reason=reason) for row, p in leads.items() if matches[row]}
        return self._folded(leads, allowed) if self._query.variety else list(leads.values())

    @cached_property
    def _stories(self) -> Stories:
        return Stories(self._request)

    def _pinned(self, rows: Rows) -> Rows:
        if not self._always:
            return rows[:0]
        times = self._request.index.times[rows]
        matches = np.any([matches[rows] for _, matches in self._always], axis=0)
        newest = min(times.max(initial=0), self._request.now)
        return np.asarray(rows[matches & (times >= newest - PINNED_FOR)])

    def _without(self, rows: Rows, taken: list[int]) -> Rows:
        if not taken:
            return rows
        if self._query.variety:
            return rows[~np.isin(self._stories.codes[rows], self._stories.codes[taken])]
        return rows[~np.isin(rows, taken)]

    def _plain(self, rows: Rows, size: int) -> dict[int, Pick]:
        scored, places = by_relevance(self._ranker, self._request, rows, size)
        return dict(
            zip(scored.candidates.rows[places].tolist(), picks(scored, places), strict=True)
        )

    def _varied(self, rows: Rows, size: int) -> dict[int, Pick]:
        """By row, one report each of up to `size` stories."""
        request, index = self._request, self._request.index
        everything = Candidates(index, rows)
        scored = judge(self._ranker, request, everything, lambda s: self._narrow(everything, s))
        rows = scored.candidates.rows
        shortlist = variety.Shortlist(
            scores=scored.scores,
            vectors=scored.candidates.vectors,
            stories=self._stories.codes[rows],
            sources=index.sources.codes[rows],
            categories=index.sections.codes[rows],
        )
        settings = variety.EDITION if self._personal else FOLD_ONLY
        slots = variety.select(shortlist, size, request.reader.context, request.now, settings)
        places = np.array([slot.lead for slot in slots], np.intp)
        exploring = {slot.lead for slot in slots if slot.exploring}
        return dict(zip(rows[places].tolist(), picks(scored, places, exploring), strict=True))

    def _narrow(self, candidates: Candidates, rough: Scores) -> Rows:
        """The best stories, and the best of each source and category so that variety has choice."""
        index = candidates.index
        places = best_of_each(self._stories.codes[candidates.rows], rough)
        updates = places[self._stories.updates[candidates.rows[places]]]
        quota = -(-self._query.size // SLOTS_AN_UPDATE)
        if (
            self._personal
            and len(updates) > quota
            and len(places) - len(updates) > self._query.size
        ):
            surplus = updates[best_first(candidates[updates], rough[updates])[quota:]]
            places = places[~np.isin(places, surplus)]
        leads, rough = candidates[places], rough[places]
        chosen = [best_first(leads, rough, shortlist_for(self._query.size))]
        for labels in (index.sections, index.categories, index.sources):
            best = best_of_each(labels.codes[leads.rows], rough)
            chosen.append(best[best_first(leads[best], rough[best], BREADTH)])
        kept = np.unique(np.concatenate(chosen))
        # The selection leaves ties in the order given.
        return places[kept[np.argsort(index.hashes[leads.rows[kept]])]]

    def _folded(self, leads: dict[int, Pick], allowed: Mask) -> list[Pick]:
        rows = np.array(list(leads), np.intp)
        beneath, updates = (
            self._stories.beneath(rows, allowed),
            self._stories.updates[rows].tolist(),
        )
        return [
            Pick(lead.id, lead.score, lead.reason, also, update)
            for lead, also, update in zip(leads.values(), beneath, updates, strict=True)
        ]
