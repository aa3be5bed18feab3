"""Puts each new article in a story and a thread, and revises those that it shows to be wrong."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from mynews.domain.times import HOUR, Seconds
from mynews.engine.documents import Doubles
from mynews.engine.stories.evidence import Candidates, EvidenceConfig, Neighbours
from mynews.engine.stories.groups import Assignment, Level, Merge, Move, Regrouping
from mynews.engine.stories.weights import WITH_ENCODER, WORDS_ONLY, Model
from mynews.engine.stories.window import Report, Window

SeenBy = Callable[[str, Collection[str]], bool]
"""Whether an article can be seen by everyone who can see any of some others."""


@dataclass(frozen=True, slots=True)
class LevelConfig:
    join_odds: float
    """The log odds at which an article joins a group."""
    merge_odds: float
    """A second group with these log odds is merged with the first, if the two are alike."""


@dataclass(frozen=True, slots=True)
class ClusteringConfig:
    evidence: EvidenceConfig = field(default_factory=EvidenceConfig)
    with_encoder: Model = WITH_ENCODER
    words_only: Model = WORDS_ONLY
    story: LevelConfig = LevelConfig(join_odds=-0.6, merge_odds=-1.5)
    thread: LevelConfig = LevelConfig(join_odds=-0.9, merge_odds=-3.0)
    copy_overlap: float = 0.8
    """A near copy has at least this TF-IDF cosine, and a similar headline."""
    doubt: float = 4.0
    """The log odds lost by a story that `is_doubtful`."""
    burst_reports: int = 2
    burst_weight: float = 1.3
    burst_time: Seconds = 5 * HOUR
    """More than `burst_reports` count for a story within this time of them. Later they count
    against it, or a big story would absorb all that follows it."""
    usual_repeat_share: float = 0.3
    repeat_weight: float = 10.0
    repeat_time: Seconds = 72 * HOUR
    prior_articles: int = 100
    """Where more than the usual share of articles repeat a story, as with a hundred outlets, the
    next is likelier to. The gain falls to nothing over `repeat_time`."""
    review_margin: float = 0.5
    """A report that is like a new one moves to its story, if that has these log odds more."""


class _Scored(NamedTuple):
    candidates: Candidates
    odds: Doubles


class Clustering:
    def __init__(self, window: Window, config: ClusteringConfig) -> None:
        self._window, self._groups, self._config = window, window.groups, config

    def add(
        self, report: Report, unrelated: float, settled: Assignment | None, is_seen_by: SeenBy
    ) -> list[Regrouping]:
        """Returns the changes to other articles. A `settled` one can only gain a thread."""
        row = self._window.add(report, settled or Assignment.alone(report.id))
        if len(self._groups.fellows("thread", row)) > 1:
            return []
        if not (neighbours := self.neighbours(row, unrelated)):
            return []
        if settled:
            return self._find_thread(row, neighbours)
        if neighbours.copy_overlaps.max() >= self._config.copy_overlap:
            self._groups[row] = self._groups[neighbours.rows[neighbours.copy_overlaps.argmax()]]
            return []

        threads = self._scored(row, neighbours, "thread")
        if threads.odds.max() < self._config.thread.merge_odds and not self._excess_repeats():
            return []  # most articles end here, which saves scoring the stories
        stories = self._scored(row, neighbours, "story")
        if (other := self._best(stories, "story")) is not None:
            self._groups[row] = replace(self._groups[other], original=report.id)
        elif (other := self._best(threads, "thread")) is not None:
            self._groups[row] = replace(self._groups[row], thread=self._groups[other].thread)
        else:
            return []
        return [
            *self._merge_twin(row, threads, "thread", is_seen_by),
            *self._merge_twin(row, stories, "story", is_seen_by),
            *self._review_nearest(row, neighbours, unrelated, is_seen_by),
        ]

    def neighbours(self, row: int, unrelated: float) -> Neighbours | None:
        window, others = self._window, self._window.shortlist(row)
        nearest = (window.vectors[others] @ window.vectors[row]).max(initial=0)
        least = self._model(row).least_cosine * (1 - self._excess_repeats())
        if nearest - unrelated < least * (1 - unrelated):
            return None
        return Neighbours(window, row, others, unrelated, self._config.evidence)

    def _model(self, row: int) -> Model:
        return self._config.with_encoder if self._window.embedded[row] else self._config.words_only

    def _excess_repeats(self) -> float:
        share = self._groups.repeat_share(self._config.prior_articles)
        return max(share - self._config.usual_repeat_share, 0)

    def _scored(self, row: int, neighbours: Neighbours, level: Level) -> _Scored:
        candidates, config, model = neighbours.grouped(level), self._config, self._model(row)
        if level == "thread":
            return _Scored(candidates, candidates.log_odds(model.thread))
        evidence = candidates.evidence
        many = np.maximum(evidence.reports - np.log(config.burst_reports), 0)
        burst = config.burst_weight * many * (1 - candidates.apart / config.burst_time)
        recency = 1 - candidates.apart / config.repeat_time
        prior = config.repeat_weight * self._excess_repeats() * recency
        doubt = config.doubt * candidates.is_doubtful
        return _Scored(candidates, candidates.log_odds(model.story) + burst + prior - doubt)

    def _best(self, scored: _Scored, level: Level) -> int | None:
        """A row of the group to join."""
        best = scored.odds.argmax()
        is_enough = scored.odds[best] >= getattr(self._config, level).join_odds
        return int(scored.candidates.rows[best]) if is_enough else None

    def _find_thread(self, row: int, neighbours: Neighbours) -> list[Regrouping]:
        own = self._groups[row]
        other = self._best(self._scored(row, neighbours, "thread"), "thread")
        if other is None or own.thread != own.story:
            return []
        return [self._groups.apply(Merge("thread", own.thread, self._groups[other].thread))]

    def _merge_twin(
        self, row: int, scored: _Scored, level: Level, is_seen_by: SeenBy
    ) -> list[Regrouping]:
        """If the article fits a second group that is much like its own, the two are one."""
        config, codes = getattr(self._config, level), self._groups.codes[level]
        is_own = codes[scored.candidates.rows] == codes[row]
        is_near = scored.candidates.cosines[is_own.argmax()] >= self._model(row).alike_cosine
        odds = np.where(is_near & ~is_own, scored.odds, -np.inf)
        if not is_own.any() or odds.max() < config.merge_odds:
            return []
        other = int(scored.candidates.rows[odds.argmax()])
        return self._merge(row, other, level) if self._may(row, other, is_seen_by) else []

    def _review_nearest(
        self, row: int, neighbours: Neighbours, unrelated: float, is_seen_by: SeenBy
    ) -> list[Regrouping]:
        """The first report of a new turn is often taken for more of the same, until a second."""
        config, codes, groups = self._config, self._groups.codes["story"], self._groups
        nearest = int(neighbours.rows[neighbours.cosines.argmax()])
        if neighbours.cosines.max() < self._model(row).alike_cosine or codes[nearest] == codes[row]:
            return []
        if len(groups.fellows("story", nearest)) == 1 or groups.has_copies(nearest):
            return []
        if groups[nearest].thread != groups[row].thread:
            return []
        if not (theirs := self.neighbours(nearest, unrelated)):
            return []
        candidates, odds = self._scored(nearest, theirs, "story")
        new, old = (
            odds[codes[candidates.rows] == codes[each]].max(initial=-np.inf)
            for each in (row, nearest)
        )
        if new < max(old + config.review_margin, config.story.join_odds):
            return []
        move = Move(self._window.ids[nearest], groups[row].story)
        if not self._may(row, nearest, is_seen_by):
            return []
        groups[nearest] = move.applied(move.article, groups[nearest])
        return [move]

    def _may(self, row: int, other: int, is_seen_by: SeenBy) -> bool:
        """A change that a hidden article caused would tell a reader that the article exists."""
        rows = self._groups.fellows("thread", row) | self._groups.fellows("thread", other)
        return is_seen_by(self._window.ids[row], [self._window.ids[each] for each in rows])

    def _merge(self, row: int, other: int, level: Level) -> list[Regrouping]:
        """The larger keeps its id, or else the older. A story that names its thread always does."""
        groups = self._groups
        merges = self._merge(row, other, "thread") if level == "story" else []

        def seniority(each: int) -> tuple[bool, int, int]:
            fellows = list(groups.fellows(level, each))
            first = int(self._window.arrivals[fellows].min())
            return groups[each].at(level) == groups[each].thread, len(fellows), -first

        old, new = (groups[each].at(level) for each in sorted((row, other), key=seniority))
        return merges if old == new else [*merges, groups.apply(Merge(level, old, new))]
