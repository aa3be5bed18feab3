"""What each group of features adds to the default ranker, and what variety costs.

    python -m benchmarks.ablation LOG --test-from TIME [--every N]

Each row is a ranker with some features left out, and all of them learn from one replay.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

from mynews.domain.queries import Query
from mynews.domain.times import Seconds
from mynews.engine.engine import Engine
from mynews.engine.ranking.features import (
    FEATURES,
    co_reading,
    content,
    features_in,
    feeds,
    popularity,
)
from mynews.engine.ranking.scorer import LinearScorer
from mynews.engine.stories.analyser import Analyser
from mynews.evaluation.intervals import bootstrap
from mynews.evaluation.logs import read_log
from mynews.evaluation.metrics import Ranking
from mynews.evaluation.replay import Replay
from mynews.evaluation.timeline import Timeline, build_timeline
from mynews.evaluation.trials import Trial
from mynews.evaluation.vectors import CachedEncoder
from mynews.papers.collaborative import pbcf
from mynews.sources.models.encoders import DEFAULT, load_encoder
from mynews.sources.models.taxonomy import load_taxonomy
from mynews.sources.times import parse_time

GROUPS = {
    "content": set(features_in(content)) - {content.interest},
    "the tree": {content.interest},
    "feeds": set(features_in(feeds)),
    "popularity": set(features_in(popularity)),
    "co-reading": set(features_in(co_reading)),
    "any crowd feature": set(features_in(popularity, co_reading)),
}
ROWS = {
    "default": FEATURES,
    **{f"without {name}": [f for f in FEATURES if f not in left] for name, left in GROUPS.items()},
    "with PBCF": [*FEATURES, pbcf],
}


def timeline_of(log: Path) -> Timeline:
    encoder = load_encoder(DEFAULT)
    analyser = Analyser(encoder and CachedEncoder(encoder), load_taxonomy(None))
    return build_timeline(read_log(log), analyser)


def measures(trial: Trial, ranking: Ranking) -> dict[str, float]:
    if trial.candidates:
        return {"AUC": ranking.auc(), "nDCG@10": ranking.ndcg(10)}
    return {"HR@20": ranking.hit_rate(20), "MRR@20": ranking.reciprocal_rank(20)}


def by_relevance(engine: Engine, trial: Trial, name: str) -> Ranking:
    size = None if trial.candidates else 20
    ids, scores = engine.scores(trial.user, trial.candidates, trial.at, name, size)
    relevant = [article in trial.wanted for article in ids]
    return Ranking.by_score(scores, relevant, missing=len(trial.wanted) - sum(relevant))


def editions(engine: Engine, trial: Trial) -> dict[str, Ranking]:
    picks = engine.recommend(trial.user, trial.at, Query(repeats=True))
    found = {
        "varied list, leads only": [pick.id in trial.wanted for pick in picks],
        "varied list, with other coverage": [bool(trial.wanted & {p.id, *p.also}) for p in picks],
    }
    return {name: Ranking.in_order(hits, missing=not any(hits)) for name, hits in found.items()}


def report(timeline: Timeline, test_from: Seconds, every: int) -> None:
    replay = Replay(timeline, {name: LinearScorer(features) for name, features in ROWS.items()})
    users, results = [], defaultdict(list)
    for number, trial in enumerate(trial for trial in replay if trial.at >= test_from):
        if number % every:
            continue
        rankings = {name: by_relevance(replay.engine, trial, name) for name in ROWS}
        if not trial.candidates:
            rankings |= editions(replay.engine, trial)
        users.append(trial.user)
        for name, ranking in rankings.items():
            results[name].append(measures(trial, ranking))

    first, second = results["default"][0]
    print(f"{timeline.name}, {len(users):,} trials\n")
    print(f"| Features | {first} | Change (95% interval) | {second} |\n|---|---|---|---|")
    usual = np.array([result[first] for result in results["default"]])
    for name, row in results.items():
        main, other = (np.array([result[key] for result in row]) for key in (first, second))
        change = bootstrap(main - usual, groups=users)
        print(
            f"| {name} | {main.mean():.3f} | {change.mean:+.3f}"
            f" ({change.low:+.3f} to {change.high:+.3f}) | {other.mean():.3f} |"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Ablate the default ranker on a click log.")
    parser.add_argument("log", type=Path)
    parser.add_argument("--test-from", type=parse_time, required=True)
    parser.add_argument("--every", type=int, default=1, help="measure one trial in so many")
    options = parser.parse_args()
    report(timeline_of(options.log), options.test_from.timestamp(), options.every)
