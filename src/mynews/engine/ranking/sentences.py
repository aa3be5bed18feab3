"""What each theme can truthfully say about a pick, or None if it can say nothing."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from mynews.domain.interests import Stance
from mynews.domain.times import DAY
from mynews.engine.documents import Floats
from mynews.engine.memory.columns import Labels, Rows
from mynews.engine.memory.crowd import HALF_LIVES, QUORUM
from mynews.engine.memory.history import Read
from mynews.engine.ranking.ranker import Candidates
from mynews.engine.ranking.signals import steering
from mynews.engine.ranking.signals.gather import Evidence
from mynews.engine.ranking.wording import heading, quoted, topic
from mynews.engine.text.labels import label

SIMILAR = 0.45
HABIT = 3
"""The reads that it takes to say "often"."""
SELDOM = 3
NAMING_TITLES = 4

_LATELY = {"hour": "right now", "day": "today", "week": "this week"}


class Sentences:
    """Each method takes a place among the picks."""

    def __init__(self, evidence: Evidence, shortlist: Candidates, places: Rows) -> None:
        self._shortlist, self._places, picks = shortlist, places, shortlist[places]
        self._evidence, self._request, self._picks = evidence, evidence.request, picks
        self._index, self._documents = picks.index, picks.documents
        self._reads = evidence.taste.reads

    def subject(self, pick: int) -> str | None:
        if not self._reads:
            return None
        reader, document = self._request.reader, self._documents[pick]
        if self._story_reads[pick] > 1 and document.id not in reader.separated:
            return self._running_story(pick)
        nearest, cosine = self._nearest[pick]
        if cosine < SIMILAR or not (read := self._reads[nearest].document).title:
            return self.category(pick)
        mark = reader.history.marks.get(read.id)
        verb = "starred" if mark and mark.starred else "liked" if mark and mark.rating else "read"
        return f"Because you {verb} {quoted(read.title)}."

    def category(self, pick: int) -> str | None:
        path, count = self._category_of(pick), self._category_reads[pick]
        if count < 2 or path.endswith("/general"):
            path, count = path.partition("/")[0], self._section_reads[pick]
        articles = "an article" if count == 1 else f"{count} articles"
        return f"You have read {articles} in {heading(path)}." if path and count else None

    def source(self, pick: int) -> str | None:
        source = self._documents[pick].source
        return f"You often read {source}." if source and self._source_reads[pick] >= HABIT else None

    def coverage(self, pick: int) -> str | None:
        outlets = self._outlets[pick]
        return f"Covered by {outlets:.0f} sources." if outlets > 1 else None

    def rarity(self, pick: int) -> str | None:
        counts, source = self._evidence.supply.sources, self._documents[pick].source
        own = counts[self._index.sources.codes[self._picks.rows[pick]]]
        if source and own <= SELDOM and counts.max() >= 10 * own:
            return f"From {source}, which seldom posts."
        return None

    def popularity(self, pick: int) -> str | None:
        for span, when in _LATELY.items():
            if self._has_quorum[span][pick]:
                return f"Popular with readers {when}."
        return None

    def co_reading(self, pick: int) -> str | None:
        return "Read by people who read like you." if self._has_quorum["week"][pick] else None

    def asked_for(self, pick: int) -> str | None:
        interest = self._wanted[pick]
        if interest.startswith(steering.DESCRIBED):
            return f"Matches your interest in {quoted(interest.removeprefix(steering.DESCRIBED))}."
        if "//" not in interest:
            return f"You asked for more about {topic(interest)}."
        view = self._evidence.taste.tree
        titles = [read.title for read in view.documents(view.layout.index[interest])]
        return f"You asked for more on {self._name(titles) or 'this subject'}."

    def novelty(self, pick: int) -> str | None:
        section = self._category_of(pick).partition("/")[0]
        is_new = section and self._reads and not self._section_reads[pick]
        return f"Something different: {topic(section)}." if is_new else None

    def news(self, pick: int) -> str:
        section, time = self._category_of(pick).partition("/")[0], self._picks.times[pick]
        where = f" in {heading(section)}" if section else ""
        if self._request.now - time < DAY:
            return f"New today{where}."
        is_recent = self._evidence.supply.newest - time < 3 * DAY
        return f"Among the latest{where}." if is_recent else f"From the archive{where}."

    def _running_story(self, pick: int) -> str:
        story = self._index.stories.codes[self._picks.rows[pick]]
        reads = [self._reads[place] for place in np.flatnonzero(self._read_stories == story)]
        name = self._name([read.document.title for read in reversed(reads)]) or "this story"
        when = " this week" if self._request.now - reads[0].at < 7 * DAY else ""
        return f"You read {len(reads)} reports on {name}{when}."

    def _name(self, titles: list[str]) -> str:
        name = label(titles[:NAMING_TITLES], self._request.articles.frequencies)
        return name and quoted(name)

    def _category_of(self, pick: int) -> str:
        analysis = self._documents[pick].analysis
        return analysis.category if analysis else ""

    def _sharing(self, labels: Labels[str], label_of: Callable[[Read], str]) -> list[int]:
        """For each pick, how many of the reads have its label."""
        read = self._request.read_codes(labels, label_of)
        counts = np.bincount(read + 1, minlength=len(labels.values) + 1)
        return list(counts[labels.codes[self._picks.rows] + 1].tolist())

    @cached_property
    def _read_stories(self) -> Rows:
        return self._request.read_codes(self._index.stories, Read.story)

    @cached_property
    def _story_reads(self) -> list[int]:
        return self._sharing(self._index.stories, Read.story)

    @cached_property
    def _category_reads(self) -> list[int]:
        return self._sharing(self._index.categories, Read.category)

    @cached_property
    def _section_reads(self) -> list[int]:
        return self._sharing(self._index.sections, Read.section)

    @cached_property
    def _source_reads(self) -> list[int]:
        return self._sharing(self._index.sources, Read.source)

    @cached_property
    def _outlets(self) -> Floats:
        return self._evidence.supply.outlets[self._index.stories.codes[self._picks.rows]]

    @cached_property
    def _nearest(self) -> list[tuple[int, float]]:
        cosines = self._evidence.taste.cosines(self._shortlist)[self._places]
        return list(zip(cosines.argmax(axis=1).tolist(), cosines.max(axis=1).tolist(), strict=True))

    @cached_property
    def _has_quorum(self) -> dict[str, list[bool]]:
        """By half-life: whether so many have read it that no one of them can be told."""
        counts = self._request.crowd.reads.at(self._picks.rows, self._request.now)
        return dict(zip(HALF_LIVES, (counts >= QUORUM).tolist(), strict=True))

    @cached_property
    def _wanted(self) -> list[str]:
        interests = steering.interests_with(self._request, Stance.BOOSTED)
        members = steering.membership(self._request, interests, self._picks)
        return [interests[best] for best in members.argmax(axis=0).tolist()]
