"""Gives each article its vector, subjects, category, story, thread, format and language."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mynews.domain.articles import Article
from mynews.domain.categories import section_of
from mynews.engine.documents import UNTAGGED, Analysis, Document, Floats, SubjectTags
from mynews.engine.stories.categories import Categoriser, CategoryConfig, Taxonomy
from mynews.engine.stories.clustering import Clustering, ClusteringConfig, SeenBy
from mynews.engine.stories.formats import FormatConfig, format_of, url_section
from mynews.engine.stories.groups import Assignment, Regrouping
from mynews.engine.stories.subjects import SubjectConfig, SubjectTagger, list_parts
from mynews.engine.stories.window import Report, Window, WindowConfig
from mynews.engine.text.encoder import Calibration, Embedding, Encoder
from mynews.engine.text.language import LanguageConfig, language_of
from mynews.engine.text.tfidf import hashed, sketch
from mynews.engine.text.tokens import article_text


@dataclass(frozen=True, slots=True)
class AnalyserConfig:
    categories: CategoryConfig = field(default_factory=CategoryConfig)
    window: WindowConfig = field(default_factory=WindowConfig)
    clustering: ClusteringConfig = field(default_factory=ClusteringConfig)
    formats: FormatConfig = field(default_factory=FormatConfig)
    language: LanguageConfig = field(default_factory=LanguageConfig)
    subjects: SubjectConfig = field(default_factory=SubjectConfig)
    sketch_dimensions: int = 384
    sketch_label_weight: float = 0.35
    """The length, beside 1 for its words, of an article's category and tags in its sketch."""


@dataclass(frozen=True, slots=True)
class Encoded:
    """What can be computed for each article without looking at any other."""

    embeddings: list[Embedding | None]
    """None where there is no encoder, or it does not know the language."""
    categories: list[str]
    formats: list[str]
    languages: list[str]


class Analysed(NamedTuple):
    analyses: list[Analysis]
    """With the stories and threads that they have at the end of the batch."""
    regroupings: list[Regrouping]
    """To be applied, in this order, to the articles of earlier batches."""


class Analyser:
    """The results are the same however the articles are batched."""

    def __init__(
        self, encoder: Encoder | None, taxonomy: Taxonomy, config: AnalyserConfig | None = None
    ) -> None:
        self._config = config = config or AnalyserConfig()
        self.dimensions = encoder.dimensions if encoder else config.sketch_dimensions
        self.capacity = config.window.capacity
        """How many of the latest articles it remembers."""
        self._encoder, self._taxonomy = encoder, taxonomy
        self._categoriser = Categoriser(taxonomy, encoder, config.categories)
        self._window = Window(config.window, self.dimensions)
        self._clustering = Clustering(self._window, config.clustering)

    def encode(self, articles: Sequence[Article]) -> Encoded:
        """The slow part. It changes no state, so it needs no lock."""
        vectors = self._vectors(articles)
        if any(vector is not None for vector in vectors):
            _ = self._tagger  # On first use it encodes the subjects, which is slow.
        categories = [
            article.category or self._categoriser.categorise(article, vector)
            for article, vector in zip(articles, vectors, strict=True)
        ]
        return Encoded(
            self._calibrated(vectors),
            categories,
            [format_of(article, self._config.formats) for article in articles],
            [language_of(article, self._config.language) for article in articles],
        )

    def embeddings(self, articles: Sequence[Article]) -> list[Embedding | None]:
        """The embeddings that `encode` gives, without the rest of its work."""
        return self._calibrated(self._vectors(articles))

    def analyse(
        self, articles: Sequence[Article], documents: Sequence[Document], encoded: Encoded
    ) -> list[Analysis]:
        """`analyse_and_regroup`, for a caller that keeps nothing of earlier batches up to date."""
        return self.analyse_and_regroup(articles, documents, encoded, {}, lambda *_: True).analyses

    def analyse_and_regroup(
        self,
        articles: Sequence[Article],
        documents: Sequence[Document],
        encoded: Encoded,
        settled: Mapping[str, Assignment],
        is_seen_by: SeenBy,
    ) -> Analysed:
        """Analyse in the order given, and remember. The documents are of the same articles.

        An article that it remembers, or that is in `settled`, keeps its story.
        """
        assignments, analyses, regroupings = dict(settled), [], []
        for place, (article, document) in enumerate(zip(articles, documents, strict=True)):
            analyses.append(analysis := self._unclustered(article, document, encoded, place))
            if document.is_private:
                assignments.setdefault(document.id, Assignment.alone(document.id))
                continue
            embedding = encoded.embeddings[place]
            changes = self._clustering.add(
                Report.of(document, analysis),
                embedding.unrelated if embedding else 0.0,
                assignments.get(document.id) or self._window.assignment(document.id),
                is_seen_by,
            )
            for change in changes:
                assignments = {id: change.applied(id, each) for id, each in assignments.items()}
            assignments[document.id] = self._window.groups[self._window.rows[document.id]]
            regroupings += changes
        grouped = [assignments[d.id].given_to(a) for d, a in zip(documents, analyses, strict=True)]
        return Analysed(grouped, regroupings)

    def remember(self, documents: Iterable[Document]) -> None:
        """Add documents that were analysed earlier or by another process, oldest first."""
        for document in documents:
            if (analysis := document.analysis) and not document.is_private:
                self._window.add(Report.of(document, analysis), Assignment.of(analysis))

    def regroup(self, assignments: Mapping[str, Assignment]) -> None:
        """Take over the changes that another process made to articles that it remembers."""
        for article_id in assignments.keys() & self._window.rows.keys():
            self._window.groups[self._window.rows[article_id]] = assignments[article_id]

    def forget(self, ids: Iterable[str]) -> None:
        for article_id in ids:
            self._window.remove(article_id)

    def _vectors(self, articles: Sequence[Article]) -> list[Floats | None]:
        """None for those that the encoder does not understand."""
        if self._encoder is None:
            return [None] * len(articles)
        texts = [article_text(article) for article in articles]
        worded = (text for text in dict.fromkeys(texts) if any(map(str.isalpha, text)))
        known = list(filter(self._encoder.knows, worded))
        by_text = dict(zip(known, self._encoder.encode(known) if known else (), strict=True))
        return list(map(by_text.get, texts))

    def _calibrated(self, vectors: Sequence[Floats | None]) -> list[Embedding | None]:
        return [None if v is None else self._calibration.embed(v) for v in vectors]

    @cached_property
    def _calibration(self) -> Calibration:
        assert self._encoder is not None
        return Calibration(self._encoder)

    @cached_property
    def _tagger(self) -> SubjectTagger:
        def encode(texts: Sequence[str]) -> Floats:
            assert self._encoder is not None
            vectors = self._taxonomy.encode_examples(self._encoder, texts)
            return np.array([self._calibration.embed(vector).vector for vector in vectors])

        return SubjectTagger(encode, self._config.subjects)

    def _subjects(self, article: Article, document: Document, vector: Floats) -> SubjectTags:
        if not document.is_private:
            section = document.source, url_section(article.url)
            return self._tagger.tag_in_section(vector, *self._window.sections.offset(section))
        is_typed = not (article.url or article.summary or article.body)
        parts = [Article("", part) for part in list_parts(article.title) if is_typed]
        vectors = [each.vector for each in self.embeddings(parts) if each]
        return self._tagger.tag_list(vector, vectors or [vector])

    def _unclustered(
        self, article: Article, document: Document, encoded: Encoded, place: int
    ) -> Analysis:
        embedding, category = encoded.embeddings[place], encoded.categories[place]
        return Analysis(
            embedding.vector if embedding else self._sketch(article, document, category),
            category,
            story="",
            original="",
            format=encoded.formats[place],
            language=encoded.languages[place],
            url_section=url_section(article.url),
            subjects=self._subjects(article, document, embedding.vector) if embedding else UNTAGGED,
        )

    def _sketch(self, article: Article, document: Document, category: str) -> Floats:
        """A vector from words, plus the category and tags, since words miss a shared subject."""
        ids, weights = self._window.frequencies.weigh(document.terms)
        labels = {tag.casefold() for tag in article.tags}
        if category != self._taxonomy.fallback:
            labels |= {category, section_of(category)}
        if not labels and not len(ids):
            labels = {document.id}  # so that it is similar to nothing
        share = self._config.sketch_label_weight / max(len(labels), 1) ** 0.5
        ids = np.concatenate([ids, hashed(sorted(labels))])
        weights = np.concatenate([weights, np.full(len(labels), share, np.float32)])
        return sketch(ids, weights, self.dimensions)
