"""Each user's own model of what they open: kernel ridge regression on their reads and skips.

Reads are 1 and skips 0. The kernel is the product of two articles' topics, plus a little for each
label that they share. It decays with the number of examples between the two, so that later
evidence overrides earlier. The model is fitted when it is asked for, so undoing a read is exact.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import compress
from operator import attrgetter, itemgetter

import numpy as np

from mynews.domain.times import Seconds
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
from mynews.engine.state.columns import among
from mynews.engine.state.history import Read

LABELS: dict[str, Callable[[Document], str]] = {
    "sources": attrgetter("source"),
    "url_sections": attrgetter("analysis.url_section"),
    "categories": attrgetter("analysis.category"),
    "formats": attrgetter("analysis.format"),
}
"""The index's columns that the model learns from, and how to get each from a document."""
TERM_SLOTS = 2**17

_Example = tuple[Document, int, Seconds, float, float]
"""An article, its row, the time, the target and the weight."""


@dataclass(frozen=True, slots=True, eq=False)
class Examples:
    """Parallel arrays, oldest first."""

    documents: tuple[Document, ...]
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
    term_slots: Terms
    term_shares: Floats
    """For each term of each example: its id modulo `TERM_SLOTS`, and what it adds."""
    lengths: Floats
    """Of the topics."""


@per_request
def user_model(request: Request) -> UserModel | None:
    """None for a user who has neither read nor skipped anything."""
    if not request.index.vectors.dimensions or (examples := _examples(request)) is None:
        return None
    key = (examples.documents, examples.targets.tobytes(), examples.weights.tobytes())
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
    cosines: Floats = topics @ model.topics.T
    cosines *= 1 / (model.lengths + 1e-6)
    cosines *= 1 / (np.sqrt(np.vecdot(topics, topics)) + 1e-6)[:, None]
    return cosines


def word_scores(request: Request, candidates: Candidates) -> Floats:
    """What the terms of each add to the prediction."""
    model, terms = user_model(request), candidates.index.terms[candidates.rows]
    assert model is not None
    # The table is not kept with the model, since it is quick to fill and many times its size.
    table = np.zeros(TERM_SLOTS, np.float32)
    np.add.at(table, model.term_slots, model.term_shares)
    return np.asarray(
        np.vecdot(table.take(terms & (TERM_SLOTS - 1)), _word_vectors(request, terms))
    )


def _word_vectors(request: Request, terms: Terms) -> Floats:
    """For rows of terms, padded with -1: each term's IDF, at unit length for the row."""
    weights = request.articles.frequencies.idf(terms) * (terms >= 0)
    return np.asarray(weights / (np.sqrt(np.vecdot(weights, weights))[:, None] + 1e-6))


def _examples(request: Request) -> Examples | None:
    config, reads = request.config.model, request.reader.history.reads
    examples = [
        (read.document, row, read.at, config.sought_target if read.sought else 1.0, read.weight)
        for read, row in zip(reads, request.read_rows.tolist(), strict=True)
    ]
    examples += _skipped_examples(request) + _typed_examples(request)
    if not examples:
        return None
    documents, rows, _, targets, weights = zip(*sorted(examples, key=itemgetter(2)), strict=True)
    return Examples(
        documents, np.array(rows), np.array(targets, np.float32), np.array(weights, np.float32)
    )


def _skipped_examples(request: Request) -> list[_Example]:
    index, skips = request.index, request.reader.impressions.skips
    if request.impression:  # The list that is being trained on is not yet evidence.
        skips = {id_: at for id_, at in skips.items() if id_ not in request.impression.positions}
    if not skips:
        return []
    rows, weight = index.rows(skips), request.config.model.skip_weight
    usable = (rows >= 0) & request.live[rows] & index.analysed[rows]
    # Opening any report of a story means that it was not skipped.
    usable &= ~among(index.stories.codes[rows], request.read_codes(index.stories, Read.story))
    skipped = compress(zip(rows.tolist(), skips.values(), strict=True), usable.tolist())
    return [(index.documents[row], row, at, 0.0, weight) for row, at in skipped]


def _typed_examples(request: Request) -> list[_Example]:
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
    topics, terms = row_topics(request, rows, index.vectors[rows]), index.terms[rows]
    columns = {name: getattr(index, name) for name, _ in config.label_weights}
    codes = np.array([column.codes[rows] for column in columns.values()], np.int32)
    if absent := (rows < 0).nonzero()[0].tolist():
        documents = [examples.documents[place] for place in absent]
        topics[absent] = analysis_topics(request, [d.analysis for d in documents if d.analysis])
        terms[absent] = -1
        for place, document in zip(absent, documents, strict=True):
            terms[place, : len(document.terms)] = document.terms[: terms.shape[1]]
        codes[:, absent] = [each.codes_of(map(LABELS[n], documents)) for n, each in columns.items()]
    # The empty label tells nothing, so it counts as unknown.
    codes[codes == [column.codes_of([""]) for column in columns.values()]] = -1

    kernel, count = topics @ topics.T, len(rows)
    lengths = np.sqrt(kernel.diagonal())
    distinct = np.where(codes < 0, np.arange(-count, 0, dtype=np.int32), codes)
    for (_, weight), own in zip(config.label_weights, distinct, strict=True):
        kernel += np.float32(weight) * (own[:, None] == own)
    decay = _decay(config, count)
    kernel *= decay[:count, :count]
    kernel.flat[:: count + 1] += config.ridge / examples.weights
    coefficients = np.linalg.solve(kernel, examples.targets) * decay[count, :count]

    labels = {}
    for (name, weight), bins in zip(config.label_weights, codes + 1, strict=True):
        sums = np.bincount(bins, coefficients, len(columns[name].values) + 1)
        labels[name] = (weight * sums[1:]).astype(np.float32)
    shares = (coefficients[:, None] * _word_vectors(request, terms)).ravel()
    slots, direction = terms.ravel() & (TERM_SLOTS - 1), coefficients @ topics
    return UserModel(examples, topics, coefficients, direction, labels, slots, shares, lengths)


def _decay(config: ModelConfig, count: int) -> Floats:
    """For each two of at least `count + 1` examples, how much one still says about the other."""
    return _decay_table(config.lasting_share, config.half_life, 128 * (count // 128 + 1))


@cache
def _decay_table(lasting_share: float, half_life: float, size: int) -> Floats:
    apart = np.abs(np.arange(size)[:, None] - np.arange(size))
    return np.asarray(lasting_share + (1 - lasting_share) * np.exp2(-apart / half_life), np.float32)
