"""Finding articles by their words or by their meaning."""

from collections.abc import Sequence

import numpy as np

from mynews.domain.articles import Article
from mynews.domain.times import now
from mynews.engine.documents import Floats
from mynews.errors import LimitError
from mynews.service.install import Install
from mynews.store import articles, listings, search

LONGEST_QUERY = 1_000
LEAST_CANDIDATES = 400
"""How many articles to shortlist by their vectors' sign bits, before comparing whole vectors."""
LEAST_SIMILARITY = 0.3
"""On a scale from the encoder's cosine for unrelated texts, at 0, to the same text, at 1."""


def by_words(
    install: Install, user: str, text: str, size: int = 50, start: int = 0
) -> list[Article]:
    """The articles that have every word, best first. Quotation marks make a phrase."""
    return _matching(install, user, _checked(text), size, start, every=True)


def by_meaning(
    install: Install, user: str, text: str, size: int = 50, start: int = 0
) -> list[Article]:
    """The articles nearest in meaning, or with any word if the encoder lacks the language."""
    if not _checked(text):
        return []
    embedding = install.analysis.embedding_of(text)
    if embedding is None:
        return _matching(install, user, text, size, start, every=False)
    candidates = _candidates(
        install, user, embedding.vector, max(2 * (start + size), LEAST_CANDIDATES)
    )
    similarity = {id: float(embedding.similarities(vector)) for id, vector in candidates.items()}
    best = sorted(similarity, key=similarity.__getitem__, reverse=True)[start : start + size]
    return _articles(install, user, [id for id in best if similarity[id] >= LEAST_SIMILARITY])


def _candidates(install: Install, user: str, embedding: Floats, count: int) -> dict[str, Floats]:
    """The vectors of the nearest articles that the user may see.

    Most neighbours may be other readers' articles, so the search widens until it has enough.
    """
    numbers = install.neighbours.nearest(embedding)
    found: dict[str, Floats] = {}
    start, step = 0, count
    with install.database.read() as db:
        if (theirs := listings.numbers_if_few(db, user, len(numbers) // 10)) is not None:
            numbers = numbers[np.isin(numbers, theirs)]
        while start < len(numbers) and len(found) < count // 2:
            part = numbers[start : start + step].tolist()
            found |= search.vectors(db, user, part, now().timestamp())
            start, step = start + step, min(2 * step, 8 * count)
    return {id: vector for id, vector in found.items() if vector.shape == embedding.shape}


def _matching(
    install: Install, user: str, text: str, size: int, start: int, every: bool
) -> list[Article]:
    install.analysis.index_words()
    with install.database.read() as db:
        ids = search.matching(db, user, text, now().timestamp(), start + size, every=every)
    return _articles(install, user, ids[start:])


def _articles(install: Install, user: str, ids: Sequence[str]) -> list[Article]:
    with install.database.read() as db:
        found = articles.find_visible(db, user, ids)
    return [found[id] for id in ids if id in found]


def _checked(text: str) -> str:
    if len(text) > LONGEST_QUERY:
        raise LimitError(f"A search has at most {LONGEST_QUERY:,} characters.")
    return text.strip()
