"""Stage 5: the fact that put each pick in the list, from the theme that added most to its score.

A theme is skipped if none of its facts holds for the article. Age is the last resort.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from mynews.domain import reasons as facts
from mynews.domain.categories import category_name, section_of
from mynews.domain.interests import Stance
from mynews.domain.reasons import Fact
from mynews.domain.subjects import SUBJECT_NAMES
from mynews.engine.documents import Document, Floats
from mynews.engine.interests.names import node_names
from mynews.engine.interests.nodes import TYPED, is_category
from mynews.engine.ranking import interests
from mynews.engine.ranking.counts import article_counts
from mynews.engine.ranking.features.feature import Theme
from mynews.engine.ranking.ranker import Candidates, Request
from mynews.engine.ranking.topics import candidate_topics, unit
from mynews.engine.ranking.user_model import user_model
from mynews.engine.state.popularity import HALF_LIVES

_DRAWBACKS = {
    Theme.SUBJECT: "it is further from what you have been opening",
    Theme.SOURCE: "you open less from its source",
    Theme.FRESHNESS: "it is older than the stories that were chosen",
    Theme.COVERAGE: "fewer sources carry the story",
    Theme.POPULARITY: "it is less widely read",
    Theme.CO_READING: "it is less often read together with your reads",
    Theme.BOOST: "it is not among the interests that you boosted",
    Theme.DISLIKE: "it is like something that you asked to see less of",
    Theme.SHOWN_BEFORE: "you have been shown it before",
}


def reasons(request: Request, picks: Candidates, by_theme: Floats) -> list[Fact]:
    """`by_theme` is (picks, themes): what each theme added to each score."""
    found = _Facts(request, picks)
    finders: dict[Theme, Callable[[int], Fact | None]] = {
        Theme.SUBJECT: found.subject,
        Theme.BOOST: found.boost,
        Theme.SOURCE: found.source,
        Theme.COVERAGE: found.coverage,
        Theme.POPULARITY: found.popularity,
        Theme.CO_READING: found.co_reading,
    }
    by_place = [finders.get(theme) for theme in Theme]
    orders: list[list[int]] = np.argsort(-by_theme, axis=1, kind="stable").tolist()
    counts = (by_theme > request.config.explain.least_contribution).sum(axis=1).tolist()

    def reason(pick: int) -> Fact:
        for theme in orders[pick][: counts[pick]]:
            if (find := by_place[theme]) and (fact := find(pick)):
                return fact
        return found.age(pick)

    return list(map(reason, range(len(picks))))


def drawbacks(by_theme: Floats) -> list[str]:
    """For each row, a phrase for the theme that took most from the score, if any did."""
    phrases = [_DRAWBACKS[theme] for theme in Theme]
    return [phrases[int(row.argmin())] if row.min() < 0 else "" for row in by_theme]


def exploring(document: Document) -> Fact:
    if not (analysis := document.analysis):
        return facts.Exploring("")
    subject, weight = analysis.subjects[0].item()
    return facts.Exploring(SUBJECT_NAMES[subject] if weight > 0.6 else _section(document))


def _section(document: Document) -> str:
    section = section_of(document.analysis.category) if document.analysis else ""
    return section and category_name(section)


class _Facts:
    """Each method takes a place among the picks, and gives None if it finds no true fact."""

    def __init__(self, request: Request, picks: Candidates) -> None:
        self._request, self._picks, self._config = request, picks, request.config.explain
        self._documents, self._history = picks.documents, request.reader.history
        self._view = request.reader.tree.view(request.now)
        self._by_interest: dict[int, Fact | None] = {}

    def subject(self, pick: int) -> Fact | None:
        """The first that is near enough: a typed interest, a close read, an interest, a read."""
        config, (read, cosine) = self._config, self._most_influential[pick]
        if name := self._typed[pick]:
            return facts.TypedInterest(name)
        if cosine < config.close_cosine and (fact := self._interest(pick)):
            return fact
        if read is None or cosine < config.similar_cosine:
            return None
        mark = self._history.mark_on(read.id)
        return facts.SimilarTo(
            read.id,
            read.title,
            "starred" if mark.starred else "liked" if mark.rating > 0 else "read",
        )

    def boost(self, pick: int) -> Fact | None:
        for interest, stance in reversed(interests.stances(self._request)):
            if (
                stance == Stance.BOOSTED
                and interests.membership(self._request, self._picks, interest)[pick] >= 0.5
            ):
                if is_category(interest):
                    return facts.Boosted(interest, category_name(interest))
                return facts.Boosted(interest, self._names[self._view.layout.index[interest]])
        return None

    def source(self, pick: int) -> Fact | None:
        source = self._documents[pick].source
        reads = self._opened(
            [r.document for r in self._history.reads if r.document.source == source]
        )
        return (
            facts.ReadsFromSource(source, reads)
            if source and len(reads) >= self._config.often
            else None
        )

    def coverage(self, pick: int) -> Fact | None:
        return facts.Coverage(self._sources[pick]) if self._sources[pick] > 1 else None

    def popularity(self, pick: int) -> Fact | None:
        if self._has_quorum["hour"][pick]:
            return facts.Popular("right now")
        if self._has_quorum["day"][pick]:
            return facts.Popular("today")
        return facts.Popular("this week") if self._has_quorum["week"][pick] else None

    def co_reading(self, pick: int) -> Fact | None:
        return facts.ReadTogether() if self._has_quorum["week"][pick] else None

    def age(self, pick: int) -> Fact:
        age = max(self._request.now - float(self._times[pick]), 0)
        return facts.Recent(age, _section(self._documents[pick]))

    def _interest(self, pick: int) -> Fact | None:
        node, cosine = self._nearest_interest[pick]
        if cosine < self._config.interest_cosine:
            return None
        if node not in self._by_interest:
            reads = self._opened(self._view.documents(*self._view.layout.branch(node)))
            is_learned = len(reads) > 1 and not self._view.layout.names[node]
            self._by_interest[node] = (
                facts.ReadsOnInterest(self._names[node], reads) if is_learned else None
            )
        return self._by_interest[node]

    def _opened(self, documents: list[Document]) -> tuple[str, ...]:
        """Not those that were only starred or liked."""
        return tuple(each.id for each in documents if self._history.mark_on(each.id).read)

    @cached_property
    def _times(self) -> list[float]:
        return list(self._picks.times.tolist())

    @cached_property
    def _names(self) -> list[str]:
        return node_names(self._view, self._request.articles.frequencies)

    @cached_property
    def _typed(self) -> list[str]:
        """For each pick, the name of the typed interest that it matches best, if any."""
        stances, names = self._request.reader.stances, ["", *self._history.descriptions]
        names = [name for name in names if stances.get(TYPED + name) != Stance.MUTED]
        scores = [interests.typed_cosines(self._request, self._picks, name) for name in names[1:]]
        least = np.full(len(self._picks), self._config.typed_cosine)
        return [names[best] for best in np.argmax([least, *scores], axis=0).tolist()]

    @cached_property
    def _nearest_interest(self) -> list[tuple[int, float]]:
        if not (held := interests.user_interests(self._request)):
            return [(0, 0.0)] * len(self._picks)
        cosines = interests.interest_cosines(self._request, self._picks)
        nodes = [held.nodes[best] for best in cosines.argmax(axis=1).tolist()]
        return list(zip(nodes, cosines.max(axis=1).tolist(), strict=True))

    @cached_property
    def _most_influential(self) -> list[tuple[Document | None, float]]:
        """For each pick, the nearest of the reads that raise scores, and its cosine to that."""
        model, reads = user_model(self._request), {r.document for r in self._history.reads}
        documents = model.examples.documents if model else []
        places = [i for i, each in enumerate(documents) if each in reads and each.title]
        if not model or not (places := [i for i in places if model.coefficients[i] > 0]):
            return [(None, 0.0)] * len(self._picks)
        topics = unit(candidate_topics(self._request, self._picks))
        cosines = topics @ unit(model.topics[places]).T
        nearest = [documents[places[best]] for best in cosines.argmax(axis=1).tolist()]
        return list(zip(nearest, cosines.max(axis=1).tolist(), strict=True))

    @cached_property
    def _sources(self) -> list[int]:
        return list(
            article_counts(self._request).story_sources(self._picks.index, self._picks.rows)
        )

    @cached_property
    def _has_quorum(self) -> dict[str, list[bool]]:
        """By half-life: whether a quorum has read each pick."""
        crowd = self._request.crowd
        counts = crowd.reads.at(self._picks.rows, self._request.now)
        return dict(zip(HALF_LIVES, (counts >= crowd.config.quorum).tolist(), strict=True))
