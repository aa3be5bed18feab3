"""All the signals for one request: the cheap ones for every candidate, the rest for a few."""

from functools import cached_property

import numpy as np

from mynews.engine.documents import Floats
from mynews.engine.memory.showings import Showing
from mynews.engine.ranking.collaborative import PBCF
from mynews.engine.ranking.ranker import Candidates, Request
from mynews.engine.ranking.signals import co_reading, content, crowd, feeds, response, steering
from mynews.engine.ranking.signals.catalogue import PLACE, Values
from mynews.engine.ranking.signals.taste import RECENT, Taste
from mynews.engine.tuning import Group

STAND_IN = 1.0
"""Extra weight on the centroid in a rough score, for the costly content signals that it lacks."""

_PBCF = PBCF(neighbours=10, pool=40)


class Evidence:
    def __init__(
        self, request: Request, groups: frozenset[Group], showing: Showing | None = None
    ) -> None:
        """`showing` is a list that is being judged after the event, and so is not evidence."""
        self.request, self.taste = request, Taste(request)
        self._showing = showing
        crowd_groups = {Group.POPULARITY, Group.CO_READING, Group.PBCF}
        self._groups = groups if request.crowd.has_quorum else groups - crowd_groups

    @cached_property
    def supply(self) -> feeds.Supply:
        return feeds.Supply.of(self.request)

    def cheap(self, candidates: Candidates) -> Values:
        request, taste, groups = self.request, self.taste, self._groups
        values = steering.wanted(request, candidates)
        if Group.CONTENT in groups:
            values |= feeds.categories(taste, self.supply, candidates)
        if Group.FEEDS in groups:
            values |= feeds.arrival(taste, self.supply, candidates)
            values |= feeds.sources(taste, self.supply, candidates)
            values |= response.to_showings(request, candidates, self._showing)
        if Group.POPULARITY in groups:
            values |= crowd.popularity(request, candidates)
        if Group.CO_READING in groups:
            values |= co_reading.paths(taste, candidates)
            values |= co_reading.neighbours(taste, candidates)
        return values

    def rough(self, candidates: Candidates, cheap: Values, weights: Floats) -> Floats:
        """Scores good enough to pick a shortlist by."""
        scores = np.zeros(len(candidates), np.float32)
        for name, value in cheap.items():
            scores += weights[PLACE[name]] * value
        if self._directions:
            # A weighted sum of cosines is one product, with the weighted sum of their directions.
            places = [PLACE[name] for name in self._directions]
            direction = weights[places] @ np.array(list(self._directions.values()))
            direction += STAND_IN * self._directions["centroid"]
            scores += content.roughly_along(direction, self.request.articles.mean, candidates)
        return scores

    def costly(self, candidates: Candidates) -> Values:
        values = steering.disliked(self.request, candidates)
        if self._directions:
            directions = np.array(list(self._directions.values()))
            cosines = content.along(directions, self.request.articles.mean, candidates)
            values |= dict(zip(self._directions, cosines.T, strict=True))
        if Group.CONTENT in self._groups:
            values |= content.nearest_reads(self.taste, candidates)
            values |= content.words(self.taste, candidates)
        if Group.TREE in self._groups:
            values |= content.tree(self.taste, candidates)
        if Group.POPULARITY in self._groups:
            values |= crowd.story_appeal(self.request, candidates)
        if Group.PBCF in self._groups:
            values["pbcf"] = _PBCF.score(self.request, candidates).astype(np.float32)
        return values

    @cached_property
    def _directions(self) -> Values:
        if not self.taste.reads or Group.CONTENT not in self._groups:
            return {}
        return {"centroid": self.taste.centroid(), "recent": self.taste.centroid(RECENT)}
