"""Replaying a log of reads, beside implicit's ALS refitted every five minutes."""

import time
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

from benchmarks.speed.installs import Installs, Row
from mynews.domain.times import DAY
from mynews.engine.ranking.scorer import LinearScorer
from mynews.engine.stories.analyser import Analyser
from mynews.evaluation.comparison import compare
from mynews.evaluation.logs import read_log
from mynews.evaluation.timeline import Timeline, build_timeline
from mynews.sources.models.encoders import load_encoder
from mynews.sources.models.taxonomy import load_taxonomy
from mynews.sources.times import parse_time

TEST_FROM = parse_time("2014-03-14T16:00:00Z").timestamp()
REFIT_SECONDS, WINDOW = 300, 3 * DAY
FACTORS, REGULARISATION, ALPHA = 16, 10.0, 5.0


def measure(installs: Installs) -> Iterator[Row]:
    analyser = Analyser(load_encoder(), load_taxonomy(None))
    timeline = build_timeline(read_log(installs.data / "caixin"), analyser)
    with threadpool_limits(1, "blas"):  # as implicit asks; its own threads use both cores
        start = time.perf_counter()
        means = compare(timeline, {"default": LinearScorer()}, TEST_FROM).means()["default"]
        ours, start = time.perf_counter() - start, time.perf_counter()
        ranks = np.array(list(_als_ranks(timeline)))
        peer = time.perf_counter() - start
    yield Row(
        "Replay the Caixin log",
        f"{ours:.0f} s; HR@20 {means['hr@20']:.3f}, MRR@20 {means['mrr@20']:.3f}",
        f"implicit's ALS: {peer:.0f} s; {np.mean(ranks <= 20):.3f}, {np.mean(1 / ranks):.3f}",
        f"{peer / ours:.1f}× as fast",
    )


def _als_ranks(timeline: Timeline) -> Iterator[float]:
    """Fit on the last three days, and rank from the user's last read. A miss is infinite."""
    column = {id: number for number, id in enumerate(timeline.documents())}
    out = np.zeros(len(column), bool)
    users: dict[str, int] = {}
    read, reads, fitted = defaultdict[str, list[int]](list), [], 0.0
    for step in timeline.steps:
        out[[column[document.id] for document in step.documents]] = True
        if (trial := step.trial) and trial.at >= TEST_FROM:
            if trial.at - fitted >= REFIT_SECONDS:
                reads = [entry for entry in reads if entry[0] > trial.at - WINDOW]
                model, fitted = _fit(reads, len(column)), trial.at
            last = csr_matrix(([1.0], ([0], read[trial.user][-1:])), (1, len(column)), np.float32)
            scores = model.item_factors @ model.recalculate_user(0, last)
            scores[~out] = scores[read[trial.user]] = -np.inf
            (wanted,) = trial.wanted
            rank = np.sum(scores >= scores[column[wanted]]) if wanted in column else np.inf
            yield rank if rank <= 20 else np.inf
        for event in step.events:
            if event.article in column:
                user = users.setdefault(event.user, len(users))
                read[event.user].append(column[event.article])
                reads.append((step.at, user, column[event.article]))


def _fit(reads: list[tuple[float, int, int]], articles: int) -> AlternatingLeastSquares:
    _, users, columns = np.array(reads, np.int64).T
    rows = np.unique(users, return_inverse=True)[1]
    matrix = csr_matrix(
        (np.ones(len(rows), np.float32), (rows, columns)), (rows.max() + 1, articles)
    )
    model = AlternatingLeastSquares(
        factors=FACTORS, regularization=REGULARISATION, alpha=ALPHA, iterations=10, random_state=0
    )
    model.fit(matrix, show_progress=False)
    return model
