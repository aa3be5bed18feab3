"""Files articles under categories."""

from collections.abc import Sequence

import numpy as np

from mynews.domain.articles import Article
from mynews.engine.documents import Floats
from mynews.engine.stories.taxonomy import Taxonomy
from mynews.engine.text.encoder import Encoder
from mynews.engine.text.tokens import article_terms, terms


class Categoriser:
    def __init__(self, taxonomy: Taxonomy, encoder: Encoder | None) -> None:
        self._fallback = taxonomy.fallback
        self._leaves = [c for c in taxonomy.categories if c.examples]
        self._terms = [set(terms(" ".join((c.words, *c.examples))).tolist()) for c in self._leaves]
        if encoder:
            vectors = taxonomy.encode_examples(encoder, [e for c in self._leaves for e in c.examples])
            ends = np.cumsum([len(c.examples) for c in self._leaves])[:-1]
            centres = np.array([part.mean(axis=0) for part in np.split(vectors, ends)])
            self._centres = centres / np.linalg.norm(centres, axis=1, keepdims=True)

    def categorise(self, article: Article, vector: Floats | None) -> str:
        if vector is not None:
            return self._leaves[int(np.argmax(self._centres @ vector))].path
        found = set(article_terms(article).tolist())
        shared: Sequence[int] = [len(found & known) for known in self._terms]
        return self._leaves[int(np.argmax(shared))].path if any(shared) else self._fallback
