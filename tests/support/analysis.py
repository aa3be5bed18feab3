"""Articles put through a real analyser."""

from datetime import UTC, datetime, timedelta
from functools import cache

from mynews.domain.articles import Article
from mynews.engine.documents import Document
from mynews.engine.stories.analyser import Analyser, AnalyserConfig
from mynews.engine.stories.window import WindowConfig
from mynews.engine.text.tokens import article_terms
from mynews.sources.models.encoders import DEFAULT, LEXICAL, load_encoder
from mynews.sources.models.taxonomy import load_taxonomy

ENCODERS = [DEFAULT, LEXICAL]
START = datetime(2026, 3, 2, 6, tzinfo=UTC)

encoder = cache(load_encoder)
built_in = cache(load_taxonomy)


def analyser_for(name=DEFAULT, taxonomy=None, window=10_000):
    config = AnalyserConfig(window=WindowConfig(capacity=window))
    return Analyser(encoder(name), taxonomy or built_in(), config)


def article(title, summary="", *, hour=0, source=None, id=None, **fields):
    """Each comes from an outlet of its own, unless one is named."""
    id = id or f"{title}/{source}/{hour}"
    published = START + timedelta(hours=hour)
    source = id if source is None else source
    return Article(id, title, summary, source=source, published=published, **fields)


def document_of(article, **fields):
    time = article.published.timestamp()
    return Document(
        article.id, article.title, article.source, time, article_terms(article), **fields
    )


def analyse(analyser, *articles, **fields):
    documents = [document_of(article, **fields) for article in articles]
    return analyser.analyse(articles, documents, analyser.encode(articles))


def stories(analyses):
    """The stories, numbered in the order they appear."""
    return _numbered([analysis.story for analysis in analyses])


def threads(analyses):
    return _numbered([analysis.thread for analysis in analyses])


def _numbered(ids):
    distinct = list(dict.fromkeys(ids))
    return list(map(distinct.index, ids))
