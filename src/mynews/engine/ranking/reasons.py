"""One sentence for each pick, from whatever added most to its score.

A theme speaks only if its sentence is true of the article. Otherwise the next largest does.
Freshness speaks last, since nearly every pick is fresh and it sets none of them apart.
"""

from collections import Counter
from collections.abc import Callable
from functools import cached_property

import numpy as np

from mynews.domain.interests import Stance
from mynews.engine.documents import DAY, Document, Floats
from mynews.engine.interests.tree.outline import category_name
from mynews.engine.memory.crowd import HALF_LIVES, QUORUM
from mynews.engine.memory.history import Read
from mynews.engine.ranking.ranker import Candidates
from mynews.engine.ranking.signals import steering
from mynews.engine.ranking.signals.catalogue import SIGNALS, Theme
from mynews.engine.ranking.signals.gather import Evidence
from mynews.engine.ranking.wording import quoted, topic
from mynews.engine.text.labels import label

THEMES = list(Theme)
_IN_THEME = np.array([[s.theme == theme for s in SIGNALS] for theme in THEMES], np.float32)
_OWN_INTERESTS = (Theme.SUBJECT, Theme.REQUEST)

SIMILAR = 0.45
HABIT = 3
"""The reads that it takes to say "often"."""
QUIET = 3
TELLING = 0.1
"""The least contribution, in log odds, that counts as a reason."""

DRAWBACKS = {
    Theme.SUBJECT: "it is further from what you have been reading",
    Theme.CATEGORY: "you read less in its category",
    Theme.SOURCE: "you read less from its source",
    Theme.FRESHNESS: "it is older than the stories that were chosen",
    Theme.COVERAGE: "fewer sources carry the story",
    Theme.RARITY: "its source posts a great deal",
    Theme.POPULARITY: "it is less widely read",
    Theme.CO_READING: "it is less often read together with your reads",
    Theme.REQUEST: "it is not among the interests that you asked for",
    Theme.DISLIKE: "it is like something that you asked to see less of",
    Theme.FAMILIARITY: "you have been shown it before",
}


def drawback(contributions: Floats) -> str:
    """The theme that took most from one article's score."""
    by_theme = _IN_THEME @ contributions
    return DRAWBACKS[THEMES[by_theme.argmin()]] if by_theme.min() < 0 else ""


class Reasons:
    def __init__(self, evidence: Evidence, picks: Candidates) -> None:
        self._evidence, self._request, self._picks = evidence, evidence.request, picks
        self._reads = evidence.taste.reads
        self._names: dict[tuple[str, ...], str] = {}

    def give(self, contributions: Floats, exploring: list[bool]) -> list[str]:
        """`contributions` is (signals, picks): what each added, beyond its usual share."""
        speakers: dict[Theme, Callable[[int, Document], str | None]] = {
            Theme.SUBJECT: self._subject,
            Theme.CATEGORY: self._category,
            Theme.SOURCE: self._source,
            Theme.COVERAGE: self._coverage,
            Theme.RARITY: self._rarity,
            Theme.POPULARITY: self._popularity,
            Theme.CO_READING: self._co_reading,
            Theme.REQUEST: self._request_made,
        }
        in_order = [speakers.get(theme) for theme in THEMES]
        by_theme = (_IN_THEME @ contributions).T
        orders = np.argsort(-by_theme, axis=1, kind="stable").tolist()
        helping = (by_theme > TELLING).sum(axis=1).tolist()
        reasons = []
        for place, document in enumerate(self._picks.documents):
            themes, otherwise = orders[place][: helping[place]], None
            if exploring[place] and (otherwise := self._novelty(document)):
                themes = [theme for theme in themes if THEMES[theme] in _OWN_INTERESTS]
            for theme in themes:
                if (speak := in_order[theme]) and (reason := speak(place, document)):
                    break
            else:
                reason = otherwise or self._coverage(place, document) or self._news(document)
            reasons.append(reason)
        return reasons

    def _subject(self, place: int, document: Document) -> str | None:
        if not self._reads or not document.analysis:
            return None
        story = self._stories.get(document.analysis.story, [])
        if len(story) > 1 and document.id not in self._request.reader.separated:
            name = self._name(story) or "this story"
            return f"You read {len(story)} reports on {name}{self._lately(story)}."
        nearest, cosine = self._nearest[place]
        read = self._reads[nearest]
        if cosine < SIMILAR or not read.document.title:
            return self._category(place, document)
        if read.document.id == document.id:
            return "You have read this."
        mark = self._request.reader.history.marks.get(read.document.id)
        verb = "starred" if mark and mark.starred else "liked" if mark and mark.rating else "read"
        return f"Because you {verb} {quoted(read.document.title)}."

    def _category(self, place: int, document: Document) -> str | None:
        path = document.analysis.category if document.analysis else ""
        for category in (path, path.partition("/")[0]):
            if (
                category
                and not category.endswith("/general")
                and (count := self._categories[category]) > 1
            ):
                return f"You have read {count} articles in {category_name(category)}."
        return None

    def _source(self, place: int, document: Document) -> str | None:
        if document.source and self._sources[document.source] >= HABIT:
            return f"You often read {document.source}."
        return None

    def _novelty(self, document: Document) -> str | None:
        section = document.analysis.category.partition("/")[0] if document.analysis else ""
        if section and self._reads and not self._categories[section]:
            return f"Something different: {topic(section)}."
        return None

    def _news(self, document: Document) -> str:
        category = document.analysis.category if document.analysis else ""
        where = f" in {_section(category)}" if category else ""
        if self._request.now - document.time < DAY:
            return f"New today{where}."
        return (
            f"Among the latest{where}." if self._is_late(document) else f"From the archive{where}."
        )

    def _is_late(self, document: Document) -> bool:
        return self._evidence.supply.newest - document.time < 3 * DAY

    def _coverage(self, place: int, document: Document) -> str | None:
        story = self._picks.index.stories.codes[self._picks.rows[place]]
        outlets = int(self._evidence.supply.outlets[story])
        return f"Covered by {outlets} sources." if outlets > 1 else None

    def _rarity(self, place: int, document: Document) -> str | None:
        counts = self._evidence.supply.sources
        own = counts[self._picks.index.sources.codes[self._picks.rows[place]]]
        if document.source and own <= QUIET and counts.max() >= 10 * own:
            return f"From {document.source}, which seldom posts."
        return None

    def _popularity(self, place: int, document: Document) -> str | None:
        counts = self._read_counts[place]
        spans = {"hour": "right now", "day": "today", "week": "this week"}
        when = next((when for span, when in spans.items() if counts[span] >= QUORUM), None)
        return when and f"Popular with readers {when}."

    def _co_reading(self, place: int, document: Document) -> str | None:
        if self._read_counts[place]["week"] >= QUORUM:
            return "Read by people who read the same articles as you."
        return None

    def _request_made(self, place: int, document: Document) -> str | None:
        interest = self._wanted[place]
        if interest.startswith(steering.DESCRIBED):
            return f"Matches your interest in {quoted(interest.removeprefix(steering.DESCRIBED))}."
        if "//" not in interest:
            return f"You asked for more about {topic(interest)}."
        view = self._evidence.taste.tree
        titles = [read.title for read in view.documents(view.layout.index[interest])]
        return f"You asked for more on {self._label(titles) or 'this subject'}."

    def _name(self, reads: list[Read]) -> str:
        return self._label([read.document.title for read in reads[::-1]])

    def _label(self, titles: list[str]) -> str:
        key = tuple(titles[:4])
        if key not in self._names:
            self._names[key] = label(key, self._request.articles.frequencies)
        return self._names[key] and quoted(self._names[key])

    def _lately(self, reads: list[Read]) -> str:
        return " this week" if self._request.now - reads[0].at < 7 * DAY else ""

    @cached_property
    def _nearest(self) -> list[tuple[int, float]]:
        cosines = self._picks.dot(self._evidence.taste.vectors)
        return list(zip(cosines.argmax(axis=1).tolist(), cosines.max(axis=1).tolist(), strict=True))

    @cached_property
    def _stories(self) -> dict[str, list[Read]]:
        stories: dict[str, list[Read]] = {}
        for read in self._reads:
            stories.setdefault(read.analysis.story, []).append(read)
        return stories

    @cached_property
    def _categories(self) -> Counter[str]:
        counts = Counter(read.analysis.category for read in self._reads)
        for path, count in list(counts.items()):
            if "/" in path:
                counts[path.partition("/")[0]] += count
        return counts

    @cached_property
    def _sources(self) -> Counter[str]:
        return Counter(read.document.source for read in self._reads)

    @cached_property
    def _read_counts(self) -> list[dict[str, float]]:
        counts = self._request.articles.crowd.reads.at(self._picks.rows, self._request.now)
        return [dict(zip(HALF_LIVES, row, strict=True)) for row in counts.T.tolist()]

    @cached_property
    def _wanted(self) -> list[str]:
        interests = steering.interests_with(self._request, Stance.BOOSTED)
        members = steering.membership(self._request, interests, self._picks)
        return [interests[best] for best in members.argmax(axis=0).tolist()]


def _section(category: str) -> str:
    return category_name(category.partition("/")[0])
