"""Training the context map beside MiniSom: python -m benchmarks.som COLLECTION

Both get the same points, starting units, order and schedule, and must end with the same map.
"""

import math
import sys
import time
from pathlib import Path

import numpy as np
from minisom import MiniSom

from mynews.evaluation.map_paper.trials import Collection, name_of
from mynews.papers.ngram_map import REPAIRED, prepare
from mynews.papers.som_training import train

ROUNDS = 5


def minisom(start, points, schedule):
    side, steps = math.isqrt(len(start)), len(schedule.order)
    som = MiniSom(
        side,
        side,
        start.shape[1],
        sigma=schedule.sigmas[0],
        learning_rate=schedule.rates[0],
        decay_function=lambda _rate, step, _steps: schedule.rates[step],
    )
    # It takes only the names of its own schedules for σ.
    som._sigma_decay_function = lambda _sigma, step, _steps: schedule.sigmas[step]
    som.get_weights()[:] = start.reshape(side, side, -1)
    for step, row in enumerate(schedule.order):
        som.update(points[row], som.winner(points[row]), step, steps)
    return som.get_weights().reshape(start.shape)


def timed(work, *arguments):
    began = time.process_time()
    result = work(*arguments)
    return time.process_time() - began, result


def main(path: Path) -> None:
    collection = Collection(path)
    print("| Context | Words | Steps | MiniSom | Ours | Ratio | Largest difference |")
    for pair in collection.pairs():
        (trial,) = collection.trials(pair, seeds=[0])
        axes, start, points, schedule = prepare(trial.task.context, REPAIRED)
        # Units of one length are equally far from a new word, and rounding would break the tie.
        start += np.random.default_rng(0).random(start.shape) / 1000
        # The first round also loads the compiled code.
        ours = min(timed(train, start, points, schedule)[0] for _ in range(ROUNDS))
        theirs, units = timed(minisom, start, points.toarray(), schedule)
        gap = np.abs(units - train(start, points, schedule)).max()
        print(
            f"| {name_of(pair)} | {len(axes):,} | {len(schedule.order):,} | {theirs:.1f} s "
            f"| {1000 * ours:.1f} ms | {theirs / ours:,.0f} | {gap:.0e} |",
            flush=True,
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
