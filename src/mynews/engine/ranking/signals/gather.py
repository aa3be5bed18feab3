"""All the signals for one request: the cheap ones for every candidate, the rest for a few."""

from functools import cached_property

from mynews.engine.memory.showings import Showing
from mynews.engine.ranking.collaborative import PBCF
from mynews.engine.ranking.ranker import Candidates, Request
from mynews.engine.ranking.signals import co_reading, content, crowd, feeds, response, steering
from mynews.engine.ranking.signals.catalogue import Values
from mynews.engine.ranking.signals.taste import RECENT, Taste
from mynews.engine.tuning import Group


class Evidence:
    def __init__(
        self, request: Request, groups: frozenset[Group], showing: Showing | None = None
    ) -> None:
        """`showing` is a list that is being judged after the event, and so is not evidence."""
        self.request, self.taste = request, Taste(request)
        self._showing = showing
        crowd_groups = {Group.POPULARITY, Group.CO_READING, Group.PBCF}
        self._groups = groups if request.articles.crowd else groups - crowd_groups

    @cached_property
    def supply(self) -> feeds.Supply:
        return feeds.Supply.of(self.request)

    def cheap(self, candidates: Candidates) -> Values:
        request, taste, groups = self.request, self.taste, self._groups
        values = steering.wanted(request, candidates)
        values |= content.along(self._directions(), request.articles.mean, candidates)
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

    def costly(self, candidates: Candidates) -> Values:
        values = steering.disliked(self.request, candidates)
        if Group.CONTENT in self._groups:
            values |= content.nearest_reads(self.taste, candidates)
            values |= content.words(self.taste, candidates)
        if Group.TREE in self._groups:
            values |= content.tree(self.taste, candidates)
        if Group.POPULARITY in self._groups:
            values |= crowd.story_appeal(self.request, candidates)
        if Group.PBCF in self._groups:
            values["pbcf"] = PBCF().score(self.request, candidates).astype("float32")
        return values

    def _directions(self) -> Values:
        taste, directions = self.taste, {}
        if taste.reads and Group.CONTENT in self._groups:
            directions |= {"centroid": taste.centroid(), "recent": taste.centroid(RECENT)}
        if taste.reads and Group.CO_READING in self._groups:
            associated = taste.associated()
            directions |= {} if associated is None else {"associated": associated}
        return directions
