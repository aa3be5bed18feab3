"""Turns reads into training examples for the rankers that learn."""

import numpy as np

from mynews.domain.times import Seconds
from mynews.engine.archive import State
from mynews.engine.documents import Floats, Rows
from mynews.engine.ranking.config import RankingConfig, TrainingConfig
from mynews.engine.ranking.ranker import Candidates, Ranker, Request, Scores, TrainingExample
from mynews.engine.ranking.registry import Rankers
from mynews.engine.ranking.scoring import estimate
from mynews.engine.state.articles import Articles
from mynews.engine.state.impressions import Impression
from mynews.engine.state.user import UserState
from mynews.engine.state.user_cache import OnError, UserCache


class Trainer:
    def __init__(
        self,
        rankers: Rankers,
        articles: Articles,
        readers: UserCache,
        config: RankingConfig,
        on_error: OnError | None,
    ) -> None:
        self._rankers, self._articles, self._readers = rankers, articles, readers
        self._config, self._on_error = config, on_error
        self.budget = TrainingBudget(config.training)

    def train(
        self, reader: UserState, row: int, at: Seconds, shown: Impression | None, *, shared: bool
    ) -> None:
        """Train on a read of `row` that the crowd has not yet counted.

        Unless it is `shared`, only an account's own copies of the rankers learn from it.
        """
        articles, reads = self._articles, reader.history.reads
        is_account = articles.archive.has_account(reader.user or "")
        published = (articles.index.stated_times if is_account else articles.index.times)[row]
        # An imported read, or one of an unpublished article, was not chosen from the live news.
        if not shown and (at <= published or (reads and at <= reads[-1].at)):
            return
        # The budget depends on everyone's events, so it must not limit an account's training.
        if not (is_account or (shared and self.budget.spend(shown=shown is not None))):
            return
        read = Request(
            reader, at, articles, self._readers, self._config, is_account, impression=shown
        )
        for name, ranker, request in self._rankers.for_training(read):
            try:
                if example := training_example(ranker, request, row):
                    ranker.learn(request, example)
            except Exception as error:
                if self._on_error is None:
                    raise
                self._on_error(f"The ranker {name}", error)


def training_example(ranker: Ranker, request: Request, row: int) -> TrainingExample | None:
    """The read of `row` as it looked just before it was made; None if there was no alternative."""
    unread = request.visible.copy()
    unread[request.marked] = False
    if not request.impression:
        others = np.flatnonzero(unread)
        return _with_sampled_negatives(ranker, request, row, others) if len(others) else None
    shown = request.index.live_rows(request.impression.seen())
    candidates = Candidates(request.index, np.append(row, shown[unread[shown]]))
    counts = np.ones(len(candidates), np.float32)
    return TrainingExample(candidates, counts) if len(candidates) > 1 else None


def _with_sampled_negatives(
    ranker: Ranker, request: Request, row: int, others: Rows
) -> TrainingExample:
    """For a sampled softmax: a weighted sample stands for everything unread."""
    index, config = request.index, request.config.training
    random = np.random.default_rng([int(index.hashes[row]), abs(int(request.now))])
    activity = index.stated_times[others]
    if not request.k_anonymous:
        activity = np.maximum(activity, index.last_read[others])
    places, counts = _sample(Candidates(index, others), activity, config.pool, random)

    pool = Candidates(index, np.append(row, others[places]))
    negatives, scores = Candidates(index, pool.rows[1:]), estimate(ranker, request, pool)[1:]
    kept, kept_counts = _sample(negatives, scores, config.negatives, random)
    counts = np.append(np.float32(1), counts[kept] * kept_counts)
    return TrainingExample(pool[np.append(0, kept + 1)], counts)


def _sample(
    candidates: Candidates, scores: Scores, count: int, random: np.random.Generator
) -> tuple[Rows, Floats]:
    """The places of the best `count` and of `count` others, and how many each stands for."""
    if len(candidates) <= 2 * count:
        return np.arange(len(candidates)), np.ones(len(candidates), np.float32)
    best = candidates.best(scores, count)
    rest = np.delete(np.arange(len(candidates)), best)
    drawn = rest[random.choice(len(rest), count, replace=False)]
    return np.append(best, drawn), np.repeat(np.array([1, len(rest) / count], np.float32), count)


class TrainingBudget:
    """An example costs as much as hundreds of events, so a busy install trains on only some reads.

    A new install trains on every read, and so does a quiet one.
    """

    def __init__(self, config: TrainingConfig) -> None:
        self._config = config
        self._credit, self._events = 0.0, 0
        self._latest: Seconds = 0.0
        self._previous: Seconds = 0.0
        self._time_credit = config.most_credit
        """A second limit, by time alone, so that training takes a bounded share of a core."""

    def earn(self, at: Seconds) -> None:
        config = self._config
        self._events += 1
        early, usual = config.head_start / self._events, 1 / config.events_per_example
        # The latest time may be wrong, so before it, measure idle time from the previous event.
        idle = max(at - (self._latest if at >= self._latest else self._previous), 0)
        self._latest, self._previous = max(self._latest, at), at
        earned = max(early, usual) + idle / config.idle_per_example
        self._credit = min(self._credit + earned, config.most_credit)
        in_time = config.most_credit if early > usual else idle / config.least_gap
        self._time_credit = min(self._time_credit + in_time, config.most_credit)

    def allows(self, *, shown: bool) -> bool:
        """Half of the credit is kept for choices from impressions, which are better evidence."""
        least = 1 if shown else self._config.most_credit / 2
        return self._credit >= least and self._time_credit >= least

    def spend(self, *, shown: bool) -> bool:
        if allowed := self.allows(shown=shown):
            self._credit -= 1
            self._time_credit -= 1
        return allowed

    def state(self) -> State:
        counts = [self._credit, self._time_credit, self._events]
        return {"counts": counts, "times": [self._latest, self._previous]}

    def load(self, state: State) -> None:
        self._credit, self._time_credit, self._events = state["counts"]
        self._latest, self._previous = state["times"]
