"""Gives each article its vector, its category and its story."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mynews.domain.articles import Article
from mynews.engine.documents import Analysis, Document, Floats
from mynews.engine.stories.categories import Categoriser
from mynews.engine.stories.clustering import new_story, place
from mynews.engine.stories.likeness import Meaning
from mynews.engine.stories.report import Report
from mynews.engine.stories.taxonomy import Taxonomy
from mynews.engine.stories.window import Placement, Window
from mynews.engine.text.encoder import Encoder, unrelated_cosine
from mynews.engine.text.sketch import hashed, sketch
from mynews.engine.text.tokens import article_text

WINDOW = 10_000
"""A new article is compared with this many of the latest."""

_SKETCH_DIMENSIONS = 384
_FILING_WEIGHT = 0.35
"""The length, beside 1 for its words, of an article's category and tags in its sketch."""


@dataclass(frozen=True, slots=True)
class Encoded:
    """What can be worked out about each article without looking at any other."""

    meanings: list[Meaning | None]
    """None where there is no encoder, or it does not know the language."""
    categories: list[str]


class Analyser:
    """The results are the same however the articles are batched."""

    def __init__(self, encoder: Encoder | None, taxonomy: Taxonomy) -> None:
        self.dimensions = encoder.dimensions if encoder else _SKETCH_DIMENSIONS
        self._encoder = encoder
        self._fallback = taxonomy.fallback
        self._categoriser = Categoriser(taxonomy, encoder)
        self._window = Window(WINDOW, self.dimensions)

    def encode(self, articles: Sequence[Article]) -> Encoded:
        """The slow part. It learns nothing, so it needs no lock."""
        texts = [article_text(article) for article in articles]
        understood = self._meanings(texts)
        meanings = [understood.get(text) for text in texts]
        vectors = [meaning.vector if meaning else None for meaning in meanings]
        categories = [
            article.category or self._categoriser.categorise(article, vector)
            for article, vector in zip(articles, vectors, strict=True)
        ]
        return Encoded(meanings, categories)

    def analyse(
        self, articles: Sequence[Article], documents: Sequence[Document], encoded: Encoded
    ) -> list[Analysis]:
        """Analyse in the order given, and remember. The documents are of the same articles."""
        each = zip(articles, documents, encoded.meanings, encoded.categories, strict=True)
        return [self._analyse(*one) for one in each]

    def remember(self, documents: Iterable[Document]) -> None:
        """Take in documents that were analysed earlier or elsewhere, oldest first."""
        for document in documents:
            if (analysis := document.analysis) and not _is_private(document):
                placement = Placement(analysis.story, analysis.original)
                self._window.add(document.id, Report.of(document), analysis.vector, placement)

    def forget(self, ids: Iterable[str]) -> None:
        for article_id in ids:
            self._window.remove(article_id)

    def _meanings(self, texts: Sequence[str]) -> dict[str, Meaning]:
        if self._encoder is None:
            return {}
        worded = (text for text in dict.fromkeys(texts) if any(map(str.isalpha, text)))
        known = list(filter(self._encoder.knows, worded))
        vectors = self._encoder.encode(known) if known else ()
        return {t: Meaning(v, self._unrelated) for t, v in zip(known, vectors, strict=True)}

    def _analyse(
        self, article: Article, document: Document, meaning: Meaning | None, category: str
    ) -> Analysis:
        vector = meaning.vector if meaning else self._sketch(article, document, category)
        if _is_private(document):
            placement = new_story(document.id)
        else:
            report = Report.of(document)
            before_edit = self._window.placement(document.id)
            placement = before_edit or place(self._window, document.id, report, meaning)
            self._window.add(document.id, report, vector, placement)
        return Analysis(vector, category, placement.story, placement.original)

    def _sketch(self, article: Article, document: Document, category: str) -> Floats:
        """Words alone miss that two articles share a subject, so how they are filed counts too."""
        ids, weights = self._window.frequencies.weigh(document.terms)
        filing = {tag.casefold() for tag in article.tags}
        if category != self._fallback:
            filing |= {category, category.partition("/")[0]}
        if not filing and not len(ids):
            filing = {document.id}  # like nothing else
        shares = np.full(len(filing), _FILING_WEIGHT / max(len(filing), 1) ** 0.5, np.float32)
        ids = np.concatenate([ids, hashed(sorted(filing))])
        return sketch(ids, np.concatenate([weights, shares]), self.dimensions)

    @cached_property
    def _unrelated(self) -> float:
        return unrelated_cosine(self._encoder) if self._encoder else 0.0


def _is_private(document: Document) -> bool:
    """Whether it is a reader's own text, which joins no story and attracts none."""
    return document.feeds == frozenset()
