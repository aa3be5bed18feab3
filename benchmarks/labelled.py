"""Labelled articles, and the analysis that the story and category benchmarks score."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mynews.domain.articles import Article
from mynews.engine.documents import Document
from mynews.engine.text.tokens import article_terms
from mynews.sources.records import article_from


def read_labelled(path: Path, answer: str) -> tuple[list[Article], list[str]]:
    """The articles with their answers removed, and the answers."""
    records = [json.loads(line) for line in path.read_bytes().splitlines()]
    articles = [replace(article_from(record), category="", story="") for record in records]
    return articles, [record[answer] for record in records]


def documents_of(articles: Sequence[Article]) -> list[Document]:
    return [
        Document(
            a.id, a.title, a.source, a.published.timestamp() if a.published else 0, article_terms(a)
        )
        for a in articles
    ]
