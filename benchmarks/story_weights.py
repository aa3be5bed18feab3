"""Fits the weights in `engine/stories/weights.py`: ``python -m benchmarks.story_weights STREAM…``.

Each article is compared with the earlier ones, grouped as their labels say. Articles of the
held-out threads are only ever neighbours. Threads are also fitted on the headlines alone, or short
texts would run together.
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.labelled import documents_of
from benchmarks.story_labels import Labelled, headlines_of, read_stream
from mynews.engine.documents import Doubles, Floats, Mask
from mynews.engine.stories.analyser import Analyser
from mynews.engine.stories.clustering import Clustering, ClusteringConfig
from mynews.engine.stories.evidence import Evidence
from mynews.engine.stories.groups import LEVELS, Assignment, Level
from mynews.engine.stories.window import Report, Window, WindowConfig
from mynews.engine.text.encoder import Encoder
from mynews.evaluation.vectors import CachedEncoder
from mynews.sources.models.encoders import DEFAULT, LEXICAL, load_encoder
from mynews.sources.models.taxonomy import load_taxonomy

PENALTY = 0.1

Examples = tuple[Level, Floats, Mask]


def examples(items: Sequence[Labelled], encoder: Encoder | None) -> Iterator[Examples]:
    """For each article, the evidence for each group near it, and whether that is its own."""
    articles, analyser = [item.article for item in items], Analyser(encoder, load_taxonomy())
    documents, encoded = documents_of(articles), analyser.encode(articles)
    analyses = analyser.analyse(articles, documents, encoded)
    window = Window(WindowConfig(), analyser.dimensions)
    clustering = Clustering(window, ClusteringConfig())
    for item, document, analysis, embedding in zip(
        items, documents, analyses, encoded.embeddings, strict=True
    ):
        truth = Assignment(item.story, item.thread, document.id)
        row = window.add(Report.of(document, analysis), truth)
        if item.is_held_out or (encoder and not embedding):
            continue
        if neighbours := clustering.neighbours(row, embedding.unrelated if embedding else 0):
            for level in LEVELS:
                groups, codes = neighbours.grouped(level), window.groups.codes[level]
                usable, is_own = ~groups.is_column, codes[groups.rows] == codes[row]
                yield level, np.array(groups.evidence).T[usable], is_own[usable]


def fitted(found: Sequence[Examples], level: Level) -> Evidence[float]:
    """Logistic regression, with a small penalty on every weight but the bias."""
    features = np.concatenate([x for at, x, _ in found if at == level], dtype=float)
    targets = np.concatenate([y for at, _, y in found if at == level])
    penalties = PENALTY * (np.arange(features.shape[1]) > 0)

    def loss(weights: Doubles) -> tuple[float, Doubles]:
        odds = features @ weights
        value = (np.logaddexp(0, odds) - targets * odds).sum() + penalties @ weights**2 / 2
        return value, features.T @ (expit(odds) - targets) + penalties * weights

    weights = minimize(loss, np.zeros(features.shape[1]), jac=True).x
    return Evidence(*weights.round(2).tolist())


if __name__ == "__main__":
    streams = [read_stream(Path(folder)) for folder in sys.argv[1:] or sys.exit(__doc__)]
    for name in (DEFAULT, LEXICAL):
        encoder = (loaded := load_encoder(name)) and CachedEncoder(loaded)
        whole = [each for items in streams for each in examples(items, encoder)]
        bare = [each for items in streams for each in examples(headlines_of(items), encoder)]
        print(name)
        print(f"story={fitted(whole, 'story')},")
        print(f"thread={fitted(whole + bare, 'thread')},")
