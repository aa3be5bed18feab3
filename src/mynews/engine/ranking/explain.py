"""Stage 5: one sentence for each pick, from the theme that added most to its score.

A theme is skipped if its sentence would not be true of the article. Freshness is used last, since
nearly every pick is fresh.
"""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from mynews.domain.categories import category_name, section_of
from mynews.domain.interests import Stance
from mynews.domain.times import DAY
from mynews.engine.documents import Floats
from mynews.engine.interests.nodes import TYPED, is_category
from mynews.engine.ranking.features import steering, user
from mynews.engine.ranking.features.feature import Theme
from mynews.engine.ranking.ranker import Candidates, Request
from mynews.engine.state.columns import Categorical
from mynews.engine.state.history import Read
from mynews.engine.state.popularity import HALF_LIVES
from mynews.engine.text.labels import label, quote_title

_DRAWBACKS = {
    Theme.SUBJECT: "it is further from what you have been reading",
    Theme.CATEGORY: "you read less in its category",
    Theme.SOURCE: "you read less from its source",
    Theme.FRESHNESS: "it is older than the stories that were chosen",
    Theme.COVERAGE: "fewer sources carry the story",
    Theme.RARITY: "its source posts a great deal",
    Theme.POPULARITY: "it is less widely read",
    Theme.CO_READING: "it is less often read together with your reads",
    Theme.BOOST: "it is not among the interests that you asked for",
    Theme.DISLIKE: "it is like something that you asked to see less of",
    Theme.SHOWN_BEFORE: "you have been shown it before",
}


def reasons(
    request: Request, picks: Candidates, by_theme: Floats, exploring: Sequence[bool]
) -> list[str]:
    """`by_theme` is (picks, themes): what each theme added to each score."""
    sentences = _Sentences(request, picks)
    personal = {Theme.SUBJECT: sentences.subject, Theme.BOOST: sentences.boost}
    every = personal | {
        Theme.CATEGORY: sentences.category,
        Theme.SOURCE: sentences.source,
        Theme.COVERAGE: sentences.coverage,
        Theme.RARITY: sentences.rarity,
        Theme.POPULARITY: sentences.popularity,
        Theme.CO_READING: sentences.co_reading,
    }
    personal_writers, all_writers = ([table.get(t) for t in Theme] for table in (personal, every))
    orders: list[list[int]] = np.argsort(-by_theme, axis=1, kind="stable").tolist()
    counts = (by_theme > request.config.explain.least_contribution).sum(axis=1).tolist()

    def reason(pick: int) -> str:
        novelty = sentences.novelty(pick) if exploring[pick] else None
        writers = personal_writers if novelty else all_writers
        for theme in orders[pick][: counts[pick]]:
            if (write := writers[theme]) and (sentence := write(pick)):
                return sentence
        return novelty or sentences.coverage(pick) or sentences.freshness(pick)

    return list(map(reason, range(len(picks))))


def drawback(by_theme: Floats) -> str:
    """A phrase for the theme that took most from one article's score, if any did."""
    return _DRAWBACKS[list(Theme)[int(by_theme.argmin())]] if by_theme.min() < 0 else ""


class _Sentences:
    """Each method takes a place among the picks, and gives None if it has nothing true to say."""

    def __init__(self, request: Request, picks: Candidates) -> None:
        self._request, self._picks, self._config = request, picks, request.config.explain
        self._index, self._documents = picks.index, picks.documents
        self._reads = request.reader.history.reads

    def subject(self, pick: int) -> str | None:
        if not self._reads:
            return None
        reader, document = self._request.reader, self._documents[pick]
        if self._story_reads[pick] > 1 and document.id not in reader.separated:
            return self._running_story(pick)
        nearest, cosine = self._nearest[pick]
        if (
            cosine < self._config.similar_cosine
            or not (read := self._reads[nearest].document).title
        ):
            return self.category(pick)
        mark = reader.history.marks.get(read.id)
        verb = "starred" if mark and mark.starred else "liked" if mark and mark.rating else "read"
        return f"Because you {verb} {quote_title(read.title)}."

    def category(self, pick: int) -> str | None:
        path, count = self._category_of(pick), self._category_reads[pick]
        if count < 2 or path.endswith("/general"):
            path, count = section_of(path), self._section_reads[pick]
        articles = "an article" if count == 1 else f"{count} articles"
        return f"You have read {articles} in {category_name(path)}." if path and count else None

    def source(self, pick: int) -> str | None:
        source, count = self._documents[pick].source, self._source_reads[pick]
        return f"You often read {source}." if source and count >= self._config.often else None

    def coverage(self, pick: int) -> str | None:
        sources = self._story_sources[pick]
        return f"Covered by {sources:.0f} sources." if sources > 1 else None

    def rarity(self, pick: int) -> str | None:
        counts, source = user.article_counts(self._request).by_source, self._documents[pick].source
        own = counts[self._index.sources.codes[self._picks.rows[pick]]]
        if source and own <= self._config.seldom and counts.max() >= 10 * own:
            return f"From {source}, which seldom posts."
        return None

    def popularity(self, pick: int) -> str | None:
        for span, when in (("hour", "right now"), ("day", "today"), ("week", "this week")):
            if self._has_quorum[span][pick]:
                return f"Popular with readers {when}."
        return None

    def co_reading(self, pick: int) -> str | None:
        return "Read by people who read like you." if self._has_quorum["week"][pick] else None

    def boost(self, pick: int) -> str | None:
        interest = self._boosted_interests[pick]
        if interest.startswith(TYPED):
            return f"Matches your interest in {quote_title(interest.removeprefix(TYPED))}."
        if is_category(interest):
            return f"You asked for more about {_in_sentence(interest)}."
        view = self._request.reader.tree.view(self._request.now)
        titles = [read.title for read in view.documents(view.layout.index[interest])]
        return f"You asked for more on {self._name(titles) or 'this subject'}."

    def novelty(self, pick: int) -> str | None:
        section = section_of(self._category_of(pick))
        is_new = section and self._reads and not self._section_reads[pick]
        return f"Something different: {_in_sentence(section)}." if is_new else None

    def freshness(self, pick: int) -> str:
        section, time = section_of(self._category_of(pick)), self._picks.times[pick]
        where = f" in {category_name(section)}" if section else ""
        if self._request.now - time < DAY:
            return f"New today{where}."
        is_recent = user.article_counts(self._request).newest - time < 3 * DAY
        return f"Among the latest{where}." if is_recent else f"From the archive{where}."

    def _running_story(self, pick: int) -> str:
        analysis = self._documents[pick].analysis
        reads = [read for read in self._reads if analysis and read.story() == analysis.story]
        name = self._name([read.document.title for read in reversed(reads)]) or "this story"
        when = " this week" if self._request.now - reads[0].at < 7 * DAY else ""
        return f"You read {len(reads)} reports on {name}{when}."

    def _name(self, titles: list[str]) -> str:
        name = label(titles[:4], self._request.articles.frequencies)
        return name and quote_title(name)

    def _category_of(self, pick: int) -> str:
        analysis = self._documents[pick].analysis
        return analysis.category if analysis else ""

    def _reads_sharing(
        self, column: Categorical[str], value_of: Callable[[Read], str]
    ) -> list[int]:
        """For each pick, how many of the reads have its value in a column."""
        read = self._request.read_codes(column, value_of)
        counts = np.bincount(read + 1, minlength=len(column.values) + 1)
        return list(counts[column.codes[self._picks.rows] + 1].tolist())

    @cached_property
    def _story_reads(self) -> list[int]:
        return self._reads_sharing(self._index.stories, Read.story)

    @cached_property
    def _category_reads(self) -> list[int]:
        return self._reads_sharing(self._index.categories, Read.category)

    @cached_property
    def _section_reads(self) -> list[int]:
        return self._reads_sharing(self._index.sections, Read.section)

    @cached_property
    def _source_reads(self) -> list[int]:
        return self._reads_sharing(self._index.sources, Read.source)

    @cached_property
    def _story_sources(self) -> list[float]:
        stories = self._index.stories.codes[self._picks.rows]
        return list(user.article_counts(self._request).sources_by_story[stories].tolist())

    @cached_property
    def _nearest(self) -> list[tuple[int, float]]:
        cosines = user.read_cosines(self._request, self._picks)
        return list(zip(cosines.argmax(axis=1).tolist(), cosines.max(axis=1).tolist(), strict=True))

    @cached_property
    def _has_quorum(self) -> dict[str, list[bool]]:
        """By half-life: whether a quorum has read each pick."""
        crowd = self._request.crowd
        counts = crowd.reads.at(self._picks.rows, self._request.now)
        return dict(zip(HALF_LIVES, (counts >= crowd.config.quorum).tolist(), strict=True))

    @cached_property
    def _boosted_interests(self) -> list[str]:
        interests = steering.interests_with(self._request, Stance.BOOSTED)
        members = steering.membership(self._request, interests, self._picks)
        return [interests[best] for best in members.argmax(axis=0).tolist()]


def _in_sentence(category: str) -> str:
    """
    >>> _in_sentence("sport/motor-racing"), _in_sentence("technology/ai")
    ('motor racing', 'AI')
    """
    name = category_name(category)
    return name if name.isupper() else name[0].lower() + name[1:]
