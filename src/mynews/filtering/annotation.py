"""Sentence vectors, categories and stories for the few articles that need them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mynews.domain.articles import Article
from mynews.domain.times import Seconds
from mynews.engine.documents import Document, Floats
from mynews.engine.stories.analyser import Analyser
from mynews.engine.stories.categories import Taxonomy
from mynews.engine.text.encoder import Calibration, Encoder
from mynews.engine.text.tokens import article_terms, article_text


class Annotator:
    def __init__(self, encoder: Encoder | None, taxonomy: Taxonomy) -> None:
        self._encoder = _MemoisedEncoder(encoder) if encoder else None
        self._taxonomy = taxonomy

    def embeddings(self, articles: Sequence[Article]) -> Floats:
        """Sentence vectors, with zeros where the encoder does not know the language."""
        if self._encoder is None:
            return np.zeros((len(articles), 0), np.float32)
        texts = [article_text(article) for article in articles]
        known = [row for row, text in enumerate(texts) if self._encoder.knows(text)]
        vectors = np.zeros((len(texts), self._encoder.dimensions), np.float32)
        calibration = Calibration(self._encoder)
        for row, vector in zip(known, self._encoder.encode([texts[r] for r in known]), strict=True):
            vectors[row] = calibration.embed(vector).vector
        return vectors

    def annotate(self, articles: Sequence[Article], now: Seconds) -> list[Article]:
        """The articles with category and story filled. Stories are found among those given."""
        documents = [
            Document(
                article.id,
                article.title,
                article.source,
                article.published.timestamp() if article.published else now,
                article_terms(article),
            )
            for article in articles
        ]
        order = sorted(range(len(articles)), key=lambda row: documents[row].time)
        in_time = [articles[row] for row in order]
        analyser = Analyser(self._encoder, self._taxonomy)
        found = analyser.analyse(in_time, [documents[r] for r in order], analyser.encode(in_time))
        analyses = dict(zip(order, found, strict=True))
        return [
            replace(
                article,
                category=analyses[row].category,
                story=analyses[row].story,
                thread=analyses[row].thread,
            )
            for row, article in enumerate(articles)
        ]


class _MemoisedEncoder:
    """An encoder that encodes no text twice, since both the map and the analyser ask for it."""

    def __init__(self, encoder: Encoder) -> None:
        self.name, self.dimensions, self.knows = encoder.name, encoder.dimensions, encoder.knows
        self._encoder = encoder
        self._vectors: dict[str, Floats] = {}

    def encode(self, texts: Sequence[str]) -> Floats:
        if new := [text for text in dict.fromkeys(texts) if text not in self._vectors]:
            self._vectors.update(zip(new, self._encoder.encode(new), strict=True))
        vectors = [self._vectors[text] for text in texts]
        return np.array(vectors, np.float32).reshape(len(texts), self.dimensions)
