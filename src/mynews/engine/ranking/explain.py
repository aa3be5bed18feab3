"""Stage 5: the fact that put each pick in the list, from the theme that added most to its score.

A theme is skipped if none of its facts holds for the article. Age is the last resort.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from operator import attrgetter
from typing import TypeVar

import numpy as np

from mynews.domain import reasons as facts
from mynews.domain.categories import category_name, section_of
from mynews.domain.reasons import Fact
from mynews.engine.documents import Document, Floats
from mynews.engine.ranking import interests
from mynews.engine.ranking.counts import article_counts
from mynews.engine.ranking.features.feature import Theme
from mynews.engine.ranking.ranker import Candidates, Request
from mynews.engine.ranking.topics import typed_topics
from mynews.engine.ranking.user_model import example_cosines, user_model
from mynews.engine.state.popularity import HALF_LIVES

Thing = TypeVar("Thing")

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


def coverage(request: Request, top_stories: Candidates) -> list[Fact]:
    counts = article_counts(request).story_sources[top_stories.rows]
    return [facts.Coverage(count, is_top_story=True) for count in counts.tolist()]


def exploring(document: Document) -> Fact:
    return facts.Exploring(_subject(document))


def _subject(document: Document) -> str:
    return document.analysis.subject if document.analysis else ""


def _section(document: Document) -> str:
    section = section_of(document.analysis.category) if document.analysis else ""
    return section and category_name(section)


class _Facts:
    """Each method takes a place among the picks, and gives None if it finds no true fact."""

    def __init__(self, request: Request, picks: Candidates) -> None:
        self._request, self._picks, self._config = request, picks, request.config.explain
        self._documents, self._history = picks.documents, request.reader.history

    def subject(self, pick: int) -> Fact | None:
        """The most telling fact that holds."""
        config, (read, cosine) = self._config, self._nearest_read[pick]
        name, typed_cosine = self._nearest_typed[pick]
        if typed_cosine >= config.typed_cosine:
            return facts.TypedInterest(name)
        if read and cosine >= config.close_cosine:
            return self._similar_to(read, cosine)
        subject = _subject(self._documents[pick])
        if subject and len(reads := self._opened_by_subject[subject]) > 1:
            return facts.ReadsOnSubject(subject, reads)
        if typed_cosine >= max(cosine, config.related_cosine):
            return facts.NearTypedInterest(name)
        return self._similar_to(read, cosine) if read and cosine >= config.loose_cosine else None

    def boost(self, pick: int) -> Fact | None:
        request = self._request
        for interest in reversed(interests.boosted(request)):
            if interests.membership(request, self._picks, interest)[pick] >= 0.5:
                return facts.Boosted(interest, interests.interest_name(request, interest))
        return None

    def source(self, pick: int) -> Fact | None:
        source = self._documents[pick].source
        reads = self._opened_by_source[source]
        is_often = source and len(reads) >= self._config.often
        return facts.ReadsFromSource(source, reads) if is_often else None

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

    def _similar_to(self, read: Document, cosine: float) -> Fact:
        mark = self._history.mark_on(read.id)
        verb: facts.Verb = "starred" if mark.starred else "liked" if mark.rating > 0 else "read"
        return facts.SimilarTo(read.id, read.title, verb, cosine < self._config.similar_cosine)

    @cached_property
    def _times(self) -> list[float]:
        return list(self._picks.times.tolist())

    @cached_property
    def _opened_by_subject(self) -> dict[str, tuple[str, ...]]:
        return self._opened_by(_subject)

    @cached_property
    def _opened_by_source(self) -> dict[str, tuple[str, ...]]:
        return self._opened_by(attrgetter("source"))

    def _opened_by(self, label_of: Callable[[Document], str]) -> dict[str, tuple[str, ...]]:
        """For each label of a pick, the reads with it, less those only starred or liked."""
        found: dict[str, list[str]] = {label_of(document): [] for document in self._documents}
        for read in self._history.reads:
            ids = found.get(label_of(read.document))
            if ids is not None and self._history.mark_on(read.document.id).read:
                ids.append(read.document.id)
        return {label: tuple(ids) for label, ids in found.items()}

    @cached_property
    def _nearest_typed(self) -> list[tuple[str, float]]:
        """For each pick, the name of the nearest typed interest, and its cosine to that."""
        if not (typed := typed_topics(self._request)):
            return [("", 0.0)] * len(self._picks)
        cosines = interests.cosines(self._request, self._picks, np.array(list(typed.values())))
        return _nearest(list(typed), cosines)

    @cached_property
    def _nearest_read(self) -> Sequence[tuple[Document | None, float]]:
        """For each pick, the nearest of the reads that raise scores, and its cosine to that."""
        model = user_model(self._request)
        reads = {read.document for read in self._history.reads if read.document.title}
        documents = model.examples.documents if model else ()
        raising = np.flatnonzero(model.coefficients > 0).tolist() if model else []
        if not (places := [place for place in raising if documents[place] in reads]):
            return [(None, 0.0)] * len(self._picks)
        cosines = example_cosines(self._request, self._picks)[:, places]
        return _nearest([documents[place] for place in places], cosines)

    @cached_property
    def _sources(self) -> list[int]:
        counts = article_counts(self._request).story_sources[self._picks.rows]
        return list(counts.tolist())

    @cached_property
    def _has_quorum(self) -> dict[str, list[bool]]:
        """By half-life: whether a quorum has read each pick."""
        crowd = self._request.crowd
        counts = crowd.reads.at(self._picks.rows, self._request.now)
        return dict(zip(HALF_LIVES, (counts >= crowd.config.quorum).tolist(), strict=True))


def _nearest(things: Sequence[Thing], cosines: Floats) -> list[tuple[Thing, float]]:
    """For each row of cosines, the nearest of the things and the cosine to that."""
    nearest = [things[best] for best in cosines.argmax(axis=1).tolist()]
    return list(zip(nearest, cosines.max(axis=1).tolist(), strict=True))
