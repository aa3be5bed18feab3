"""An experiment's results, from its stored counts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from mynews import limits
from mynews.domain.experiments import Experiment
from mynews.domain.times import iso
from mynews.service.experiments import lifecycle
from mynews.service.experiments.analysis import Results, analyse
from mynews.service.experiments.statistics import Histogram
from mynews.service.install import Install
from mynews.service.records import Record
from mynews.store import experiment_counts


def of(install: Install, name: str) -> tuple[Experiment, Results]:
    placed = defaultdict[str, list[Sequence[int]]](list)
    with install.database.snapshot() as db:
        experiment = lifecycle.named(db, name)
        overall = experiment_counts.overall(db, experiment.key)
        for row in experiment_counts.by_placement(db, experiment.key):
            placed[row[0]].append(row[1:])

    def by_variant(rows: Sequence[Sequence[int]]) -> list[Histogram]:
        table = np.array(rows, np.int64).reshape(-1, 4)
        return [table[table[:, 0] == index, 1:] for index in range(len(experiment.variants))]

    most_users = sorted(placed, key=lambda each: (-sum(row[-1] for row in placed[each]), each))
    placements = {p: by_variant(placed[p]) for p in most_users[: limits.PLACEMENTS_IN_RESULTS]}
    return experiment, analyse(experiment.variants, by_variant(overall), placements)


def experiment_record(experiment: Experiment) -> Record:
    return {
        "name": experiment.name,
        "variants": list(map(asdict, experiment.variants)),
        "started": iso(experiment.started),
        "stopped": iso(experiment.stopped) if experiment.stopped else None,
    }


def results_record(experiment: Experiment, results: Results) -> Record:
    return experiment_record(experiment) | asdict(results)
