"""A fixed two-level hierarchy for a log that lacks one."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from mynews.domain.times import Seconds
from mynews.engine.documents import Analysis, Floats
from mynews.evaluation.timeline import Timeline

TOP_LEVELS = 8
SUBCATEGORIES = 4
ROUNDS = 15


def with_hierarchy(timeline: Timeline, given: Mapping[str, str], before: Seconds) -> Timeline:
    """Cluster the levels that the `given` categories lack, from articles that came `before`."""
    if any("/" in category for category in given.values()):
        return timeline
    analyses = {d.id: d.analysis for d in timeline.documents().values() if d.analysis}
    early = {d.id for step in timeline.steps if step.at < before for d in step.documents}
    paths = {article: given.get(article) or "topics" for article in analyses}
    if not any(given.values()):
        tops = _deepened(paths, analyses, early, TOP_LEVELS)
        paths = {article: path.replace("/", " ") for article, path in tops.items()}
    paths = _deepened(paths, analyses, early, SUBCATEGORIES)

    placed = {id_: replace(analysis, category=paths[id_]) for id_, analysis in analyses.items()}
    return timeline.with_documents(
        {id_: replace(d, analysis=placed[id_]) for id_, d in timeline.documents().items()}
    )


def _deepened(
    paths: dict[str, str], analyses: dict[str, Analysis], early: set[str], count: int
) -> dict[str, str]:
    groups: dict[str, list[str]] = defaultdict(list)
    for article, path in paths.items():
        groups[path].append(article)
    deeper = {}
    for path, articles in groups.items():
        vectors = np.array([analyses[article].vector for article in articles])
        centres = _centres(vectors[[article in early for article in articles]], count)
        for article, cluster in zip(articles, (vectors @ centres.T).argmax(axis=1), strict=True):
            deeper[article] = f"{path}/{cluster + 1}"
    return deeper


def _centres(vectors: Floats, count: int) -> Floats:
    """Spherical k-means."""
    if len(vectors) <= count:
        return np.zeros((1, vectors.shape[1]), np.float32)
    centres = np.random.default_rng(0).choice(vectors, count, replace=False)
    for _ in range(ROUNDS):
        members = (vectors @ centres.T).argmax(axis=1) == np.arange(count)[:, None]
        centres = members @ vectors
        centres /= np.maximum(np.linalg.norm(centres, axis=1, keepdims=True), 1e-9)
    return centres
