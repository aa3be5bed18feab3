"""What each group of signals adds to the default ranker, and what variety costs.

    python -m benchmarks.ablation LOG --test-from TIME [--every N]

One replay serves every row: each row has a blend of its own, which learns from the same choices
as the others but with some signals set to zero.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from mynews.domain.queries import Query
from mynews.domain.times import Seconds
from mynews.engine.documents import Floats
from mynews.engine.engine import Engine
from mynews.engine.memory.reader import Reader
from mynews.engine.ranking.blend import Blend, Choice
from mynews.engine.ranking.default import DefaultRanker, measure
from mynews.engine.ranking.ranker import Candidates, Request, Scores
from mynews.engine.ranking.signals.catalogue import SIGNALS
from mynews.engine.ranking.signals.gather import Evidence
from mynews.engine.stories.analyser import Analyser
from mynews.engine.tuning import ALONE, Group, Tuning
from mynews.evaluation.intervals import bootstrap
from mynews.evaluation.logs import read_log
from mynews.evaluation.metrics import Ranking
from mynews.evaluation.replay import Replay
from mynews.evaluation.timeline import Timeline, build_timeline
from mynews.evaluation.trials import Trial
from mynews.evaluation.vectors import CachedEncoder
from mynews.sources.models.encoders import DEFAULT, load_encoder
from mynews.sources.models.taxonomy import load_taxonomy
from mynews.sources.times import parse_time

USUAL = Tuning().groups
ROWS = {
    "Default": USUAL,
    **{f"Without {group}": USUAL - {group} for group in Group if group in USUAL},
    "Without any crowd signal": ALONE,
    "With PBCF": USUAL | {Group.PBCF},
}


class Variant:
    """A blend that sees only some groups of signals."""

    def __init__(self, groups: frozenset[Group]) -> None:
        self._seen = np.array([s.group is None or s.group in groups for s in SIGNALS], np.float32)
        self._blend = Blend()
        self._readers: defaultdict[str | None, Reader] = defaultdict(lambda: Reader(None))

    def learn(self, user: str | None, choice: Choice) -> None:
        signals = choice.signals * self._seen[:, None]
        self._blend.learn(self._readers[user], replace(choice, signals=signals))

    def weights(self, user: str | None, *, visiting: bool) -> Floats:
        return self._blend.weights(self._readers[user], visiting=visiting) * self._seen


class Variants(Blend):
    """Stands in for the engine's blend. It is the first row's, and teaches the others too."""

    def __init__(self) -> None:
        self.rows = {name: Variant(groups) for name, groups in ROWS.items()}

    def learn(self, reader: Reader, choice: Choice) -> None:
        for variant in self.rows.values():
            variant.learn(reader.user, choice)

    def weights(self, reader: Reader, *, visiting: bool) -> Floats:
        return self.rows["Default"].weights(reader.user, visiting=visiting)


class Probe:
    """A ranker that keeps every row's scores, from one working out of the signals."""

    reason = ""

    def __init__(self, variants: Variants) -> None:
        self._variants = variants
        self.ids: list[str] = []
        self.scores: dict[str, Scores] = {}

    def score(self, request: Request, candidates: Candidates) -> Scores:
        evidence = Evidence(request, frozenset(Group))
        _, signals, _ = measure(evidence, np.zeros(len(SIGNALS), np.float32), candidates, None)
        self.ids = [document.id for document in candidates.documents]
        self.scores = {
            name: variant.weights(request.reader.user, visiting=evidence.taste.is_visiting)
            @ signals
            for name, variant in self._variants.rows.items()
        }
        return self.scores["Default"]


def measures(trial: Trial, ranking: Ranking) -> dict[str, float]:
    if trial.candidates:
        return {"AUC": ranking.auc(), "nDCG@10": ranking.ndcg(10)}
    return {"HR@20": ranking.hit_rate(20), "MRR@20": ranking.reciprocal_rank(20)}


def editions(engine: Engine, trial: Trial) -> dict[str, Ranking]:
    picks = engine.recommend(trial.user, trial.at, Query())
    found = {
        "Edition, leads only": [pick.id in trial.wanted for pick in picks],
        "Edition, with other coverage": [bool(trial.wanted & {p.id, *p.also}) for p in picks],
    }
    return {name: Ranking.in_order(hits, missing=not any(hits)) for name, hits in found.items()}


def report(timeline: Timeline, test_from: Seconds, every: int) -> None:
    replay, variants = Replay(timeline, Tuning(groups=frozenset(Group))), Variants()
    default, probe = replay.engine.rankers["default"], Probe(variants)
    assert isinstance(default, DefaultRanker)
    default.blend, replay.engine.rankers["probe"] = variants, probe

    users, results = [], defaultdict(list)
    for number, trial in enumerate(trial for trial in replay if trial.at >= test_from):
        if number % every:
            continue
        replay.engine.scores(trial.user, trial.candidates, trial.at, "probe")
        relevant = [article in trial.wanted for article in probe.ids]
        missing = len(trial.wanted) - sum(relevant)
        rankings = {
            name: Ranking.by_score(s, relevant, missing) for name, s in probe.scores.items()
        }
        if not trial.candidates:
            rankings |= editions(replay.engine, trial)
        users.append(trial.user)
        for name, ranking in rankings.items():
            results[name].append(measures(trial, ranking))

    first, second = results["Default"][0]
    print(f"{timeline.name}, {len(users):,} trials\n")
    print(f"| Signals | {first} | Change (95% interval) | {second} |\n|---|---|---|---|")
    usual = np.array([result[first] for result in results["Default"]])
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
    encoder = load_encoder(DEFAULT)
    analyser = Analyser(encoder and CachedEncoder(encoder), load_taxonomy(None))
    timeline = build_timeline(read_log(options.log), analyser)
    report(timeline, options.test_from.timestamp(), options.every)
