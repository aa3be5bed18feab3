"""The sensitivity sweep of section 6.3, by which the tree's settings are chosen."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from mynews.domain.times import Seconds
from mynews.engine.documents import Analysis, Document
from mynews.evaluation.metrics import Ranking
from mynews.evaluation.timeline import Timeline
from mynews.evaluation.trials import is_read
from mynews.papers.trees import PersonalViewTree, TreeVariant, assign, predict

VALUES: dict[str, Sequence[Any]] = {
    "softness": [0.0, 0.1, 0.25, 1.0],
    "content_decay": [0.3, 0.8, 0.97],
    "energy_decay": [0.5, 0.8, 0.9, 0.99],
    "threshold": [0.05, 0.1, 0.2, 0.35, 0.5],
    "split_energy": [1.0, 2.0, 8.0],
    "split_diversity": [0.3, 0.6, 0.9],
    "merge_energy": [0.2, 0.7, 2],
    "merge_age": [1, 3, 7],
}


class Period(NamedTuple):
    """What a user has read since their last list, and then the next list."""

    reads: list[tuple[Document, Seconds]]
    at: Seconds
    candidates: list[Analysis]
    relevant: list[bool]


Mapper = Callable[[Callable[[TreeVariant], float], Sequence[TreeVariant]], Iterable[float]]
"""The built-in `map`, or that of an executor."""


def periods(timeline: Timeline) -> list[list[Period]]:
    """For each user, all that a tree is taught and asked. A tree needs nobody else's reads.

    Articles keep the stories that they were first given.
    """
    documents = timeline.documents()
    reads: dict[str, list[tuple[Document, Seconds]]] = defaultdict(list)
    by_user: dict[str, list[Period]] = defaultdict(list)
    for step in timeline.steps:
        for user, history in step.histories.items():
            reads[user] += [
                (documents[a], timeline.history_time) for a in history if a in documents
            ]
        if (trial := step.trial) and trial.candidates:
            analyses = [analysis for a in trial.candidates if (analysis := documents[a].analysis)]
            relevant = [article in trial.wanted for article in trial.candidates]
            period = Period(reads.pop(trial.user, []), trial.at, analyses, relevant)
            by_user[trial.user].append(period)
        for event in filter(is_read, step.events):
            if event.article in documents:
                reads[event.user].append((documents[event.article], event.at.timestamp()))
    return list(by_user.values())


class Scored(NamedTuple):
    ranking: Ranking
    by_events: float
    """The share of the candidates that figure 2 assigns to an event node."""
    reads_by_events: float
    """The same, of those that were then read."""


def scored(users: list[list[Period]], variant: TreeVariant) -> Iterator[Scored]:
    """Each user's lists in turn, ranked by a tree of their earlier reads."""
    for user in users:
        tree = variant.new()
        for period in user:
            for document, at in period.reads:
                tree.learn(document, at)
            view = tree.view(period.at)
            vectors = np.array([candidate.vector for candidate in period.candidates])
            cosines = vectors @ view.vectors.reshape(-1, vectors.shape[1]).T
            paths = [candidate.category for candidate in period.candidates]
            codes = np.arange(len(paths))
            scores = predict(view, cosines, codes, paths)
            events = np.zeros(len(paths), bool)
            if any(layers := view.layout.layers):
                events = np.array(layers)[assign(view.layout, cosines, codes, paths)] > 0
            ranking = Ranking.by_score(scores, period.relevant)
            yield Scored(ranking, events.mean(), events[period.relevant].mean())


def event_shares(users: list[list[Period]], variant: TreeVariant, start: Seconds) -> list[float]:
    """The means of `by_events` and `reads_by_events` over the lists from `start` on."""
    lists = zip(chain.from_iterable(users), scored(users, variant), strict=True)
    shares = [(each.by_events, each.reads_by_events) for p, each in lists if p.at >= start]
    return list(map(float, np.mean(shares, axis=0)))


def mean_auc(users: list[list[Period]], variant: TreeVariant) -> float:
    """The paper sweeps by precision, but with few reads a day that is mostly noise."""
    return float(np.mean([each.ranking.auc() for each in scored(users, variant)]))


def sweep(
    users: list[list[Period]], base: TreeVariant, mapper: Mapper = map
) -> dict[str, dict[str, float]]:
    """The AUC for each of the `VALUES`, with the other settings as in `base`."""
    tried = {
        name: {str(value): base.with_settings(**{name: value}) for value in values}
        for name, values in VALUES.items()
    }
    tried["split_by"] = {
        "category": TreeVariant(base.config, PersonalViewTree),
        "k-means": base.with_settings(split_stories=False),
        "story": TreeVariant(base.config).with_settings(split_stories=True),
    }
    distinct = list(dict.fromkeys(each for row in tried.values() for each in row.values()))
    found = dict(zip(distinct, mapper(partial(mean_auc, users), distinct), strict=True))
    return {
        name: {value: found[each] for value, each in row.items()} for name, row in tried.items()
    }
