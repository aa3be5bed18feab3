"""Each user's own model of what they open: kernel ridge regression on their reads and skips.

Reads are 1 and skips 0. The kernel is the product of two articles' topics, plus a little for each
label that they share. It decays with the number of examples between the two, so that later
evidence overrides earlier. The model is fitted when it is asked for, so undoing a read is exact.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from typing import Any

import numpy as np

from mynews.engine.documents import Document, Floats, Rows, Terms
from mynews.engine.ranking.config import ModelConfig
from mynews.engine.ranking.ranker import Candidates, Request, per_candidate, per_request
from mynews.engine.ranking.topics import (
    analysis_topics,
    candidate_topics,
    products,
    row_topics,
    typed_topics,
)
from mynews.engine.state.columns import Categorical, among
from mynews.engine.state.history import Read

LABELS: dict[str, Callable[[Document], str]] = {
    "sources": attrgetter("source"),
    "url_sections": attrgetter("analysis.url_section"),
    "categories": attrgetter("analysis.category"),
    "formats": attrgetter("analysis.format"),
}
"""The index's columns that the model learns from, and how to get each from a document."""
TERM_SLOTS = 2**17


@dataclass(frozen=True, slots=True, eq=False)
class Examples:
    """Parallel arrays, oldest first."""

    documents: list[Document]
    rows: Rows
    """-1 for an article that is not live, and for a typed description."""
    targets: Floats
    weights: Floats


@dataclass(frozen=True, slots=True, eq=False)
class UserModel:
    examples: Examples
    topics: Floats
    """(examples, topic dimensions)."""
    coefficients: Floats
    """For each example: how much it raises, or lowers, the articles that are like it."""
    direction: Floats
    """Their weighted sum. Its product with an article's topics is the prediction."""
    labels: dict[str, Floats]
    """For each of `LABELS`, by code: what that label adds to the prediction."""
    term_weights: Floats
    """What each term adds, at its place modulo `TERM_SLOTS`."""


@per_request
def user_model(request: Request) -> UserModel | None:
    """None for a user who has neither read nor skipped anything."""
    if not request.index.vectors.dimensions or (examples := _examples(request)) is None:
        return None
    key = (*examples.documents, examples.targets.tobytes(), examples.weights.tobytes())
    return request.index.cached((key, examples.rows.tobytes()), lambda: _fit(request, examples))


def prediction(request: Request, candidates: Candidates) -> Floats:
    """Roughly the chance that the user opens each."""
    model, index = user_model(request), request.index
    assert model is not None
    labels = (
        values[getattr(index, name).codes[candidates.rows]] for name, values in model.labels.items()
    )
    return np.asarray(sum(labels, candidate_topics(request, candidates) @ model.direction))


@per_candidate
def example_cosines(request: Request, candidates: Candidates) -> Floats:
    """(candidates, examples)."""
    model, topics = user_model(request), candidate_topics(request, candidates)
    assert model is not None
    own, theirs = (np.sqrt(np.vecdot(each, each)) + 1e-6 for each in (topics, model.topics))
    return np.asarray(topics @ model.topics.T / np.outer(own, theirs))


def word_vectors(request: Request, terms: Terms) -> Floats:
    """For rows of terms, padded with -1: each term's IDF, at unit length for the row."""
    weights = request.articles.frequencies.idf(terms) * (terms >= 0)
    return np.asarray(weights / (np.sqrt(np.vecdot(weights, weights))[:, None] + 1e-6))


def _examples(request: Request) -> Examples | None:
    reader, config, index = request.reader, request.config.model, request.index
    reads, skips = reader.history.reads, reader.impressions.skips
    if request.impression:  # The list that is being trained on is not yet evidence.
        skips = {id_: at for id_, at in skips.items() if id_ not in request.impression.positions}
    skipped = index.rows(skips)
    usable = (skipped >= 0) & request.live[skipped] & index.analysed[skipped]
    # Opening any report of a story means that it was not skipped.
    read_stories = request.read_codes(index.stories, Read.story)
    usable &= ~among(index.stories.codes[skipped], read_stories)
    typed = _typed_examples(request)
    if not (reads or usable.any() or typed):
        return None

    documents = [read.document for read in reads]
    documents += [index.documents[row] for row in skipped[usable].tolist()]
    read_targets = [config.sought_target if read.sought else 1.0 for read in reads]
    parts: list[tuple[Any, ...]] = [
        (request.read_rows, [r.at for r in reads], read_targets, [r.weight for r in reads]),
        (skipped[usable], np.fromiter(skips.values(), float)[usable], 0.0, config.skip_weight),
    ]
    for document, row, at, target, weight in typed:
        documents.append(document)
        parts.append((np.array([row]), [at], target, weight))
    rows, times, targets, weights = (
        np.concatenate([np.broadcast_to(part[field], len(part[0])) for part in parts])
        for field in range(4)
    )
    order = np.argsort(times, kind="stable")
    return Examples(
        [documents[place] for place in order.tolist()],
        rows[order],
        targets[order].astype(np.float32),
        weights[order].astype(np.float32),
    )


def _typed_examples(request: Request) -> list[tuple[Document, int, float, float, float]]:
    """Each typed description, and the live articles nearest to it, which count as reads."""
    config, index, examples = request.config.model, request.index, []
    for name, topic in typed_topics(request).items():
        texts = request.reader.history.descriptions[name]
        share = config.typed_weight / len(texts)
        examples += [(text.document, -1, text.at, config.typed_target, share) for text in texts]
        for row in _nearest_rows(request, topic).tolist():
            examples.append((index.documents[row], row, texts[-1].at, 1.0, 1.0))
    return examples


def _nearest_rows(request: Request, topic: Floats) -> Rows:
    config, visible = request.config.model, request.visible

    def search() -> Rows:
        pool = Candidates(request.index, np.flatnonzero(visible))
        similarities = products(request, pool, topic[None])[:, 0]
        best = pool.best(similarities, config.typed_neighbours)
        return pool.rows[best[similarities[best] >= config.typed_neighbour_similarity]]

    return request.index.cached((topic.tobytes(), np.packbits(visible).tobytes()), search)


def _fit(request: Request, examples: Examples) -> UserModel:
    index, config, rows = request.index, request.config.model, examples.rows
    topics, terms = row_topics(request, rows), index.terms[rows]
    codes = {name: getattr(index, name).codes[rows] for name in LABELS}
    if absent := np.flatnonzero(rows < 0).tolist():
        documents = [examples.documents[place] for place in absent]
        topics[absent] = analysis_topics(request, [d.analysis for d in documents if d.analysis])
        terms[absent] = -1
        for place, document in zip(absent, documents, strict=True):
            terms[place, : len(document.terms)] = document.terms[: terms.shape[1]]
        for name, label_of in LABELS.items():
            codes[name][absent] = getattr(index, name).codes_of(map(label_of, documents))

    kernel, count = topics @ topics.T, len(rows)
    for name, weight in config.label_weights:
        codes[name] = _known(getattr(index, name), codes[name])
        own = np.where(codes[name] < 0, -1 - np.arange(count), codes[name]).astype(np.int32)
        kernel += np.float32(weight) * (own[:, None] == own)
    decay = _decay(config, count)
    kernel *= decay[:count, :count]
    kernel[np.diag_indices(count)] += config.ridge / examples.weights
    coefficients = np.linalg.solve(kernel, examples.targets) * decay[count, :count]

    labels = {}
    for name, weight in config.label_weights:
        sums = np.bincount(codes[name] + 1, coefficients, len(getattr(index, name).values) + 1)
        labels[name] = (weight * sums[1:]).astype(np.float32)
    term_weights = np.zeros(TERM_SLOTS, np.float32)
    shares = coefficients[:, None] * word_vectors(request, terms)
    np.add.at(term_weights, terms.ravel() & (TERM_SLOTS - 1), shares.ravel())
    return UserModel(examples, topics, coefficients, coefficients @ topics, labels, term_weights)


def _known(column: Categorical[str], codes: Rows) -> Rows:
    """The codes, with -1 for the empty label, which tells nothing."""
    return np.where(codes == column.codes_of([""])[0], -1, codes)


def _decay(config: ModelConfig, count: int) -> Floats:
    """For each two of at least `count + 1` examples, how much one still says about the other."""
    return _decay_table(config.lasting_share, config.half_life, 128 * (count // 128 + 1))


@cache
def _decay_table(lasting_share: float, half_life: float, size: int) -> Floats:
    apart = np.abs(np.arange(size)[:, None] - np.arange(size))
    return np.asarray(lasting_share + (1 - lasting_share) * np.exp2(-apart / half_life), np.float32)
