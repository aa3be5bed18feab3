"""Gives each article its vector, category and story."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mynews.domain.articles import Article
from mynews.engine.documents import DAY, Analysis, Document, Floats
from mynews.engine.stories.categories import Categoriser
from mynews.engine.stories.taxonomy import Taxonomy
from mynews.engine.stories.window import Window
from mynews.engine.text.encoder import Encoder
from mynews.engine.text.sketch import sketch
from mynews.engine.text.tokens import article_text

WINDOW = 10_000
SKETCH_DIMENSIONS = 384


@dataclass(frozen=True, slots=True)
class Encoded:
    vectors: list[Floats | None]
    categories: list[str]


class Analyser:
    def __init__(self, encoder: Encoder | None, taxonomy: Taxonomy) -> None:
        self.dimensions = encoder.dimensions if encoder else SKETCH_DIMENSIONS
        self._encoder = encoder
        self._taxonomy = taxonomy
        self._window = Window(WINDOW)

    def encode(self, articles: Sequence[Article]) -> Encoded:
        texts = [article_text(article) for article in articles]
        known: dict[str, Floats] = {}
        if self._encoder:
            understood = [text for text in dict.fromkeys(texts) if self._encoder.knows(text)]
            known = dict(zip(understood, self._encoder.encode(understood), strict=True))
        vectors = [known.get(text) for text in texts]
        categories = [
            article.category or self._categoriser.categorise(article, vector)
            for article, vector in zip(articles, vectors, strict=True)
        ]
        return Encoded(vectors, categories)

    def analyse(
        self, articles: Sequence[Article], documents: Sequence[Document], encoded: Encoded
    ) -> list[Analysis]:
        found = []
        window = self._window
        for document, vector, category in zip(
            documents, encoded.vectors, encoded.categories, strict=True
        ):
            story = hashlib.blake2b(document.id.encode(), digest_size=6).hexdigest()
            original = document.id
            terms = document.terms if len(document.terms) else np.array([0], np.int32)
            ids, weights = window.frequencies.weigh(terms)
            if vector is None:
                vector = sketch(ids, weights, self.dimensions)
            rare = sorted((window.postings.get(t, {}) for t in ids.tolist()), key=len)
            near = Counter(i for posting in rare if len(posting) < 200 for i in posting)
            best = 0.6
            for i, _ in near.most_common(10):
                other = window.documents[i]
                assert other.analysis
                if document.feeds == frozenset() or abs(other.time - document.time) > 5 * DAY:
                    continue
                if (cosine := float(other.analysis.vector @ vector)) > best:
                    best, story = cosine, other.analysis.story
                    original = other.analysis.original if cosine > 0.95 else document.id
            if (earlier := window.documents.get(document.id)) and earlier.analysis:
                story, original = earlier.analysis.story, earlier.analysis.original
            found.append(Analysis(vector, category, story, original))
            self.remember([replace(document, analysis=found[-1])])
        return found

    def remember(self, documents: Iterable[Document]) -> None:
        for document in documents:
            if document.analysis and document.feeds != frozenset():
                self._window.add(document)

    def forget(self, ids: Iterable[str]) -> None:
        for article_id in ids:
            self._window.remove(article_id)

    @cached_property
    def _categoriser(self) -> Categoriser:
        return Categoriser(self._taxonomy, self._encoder)
